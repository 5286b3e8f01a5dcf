package sample

// variant is the kind of sample: how much of a schema it fills.
type variant int

const (
	minimal variant = iota
	full
)

// maxCollectionSize bounds the JSON of a list or map that has to be long, as minItems can nest.
const maxCollectionSize = 1 << 18

// value finds a valid value. There is a full one whenever there is a minimal one.
func (n *node) value(v variant) *result {
	if n.found[v] == nil {
		n.found[v] = n.find(v)
	}
	return n.found[v]
}

func (n *node) find(v variant) *result {
	if v == full && (!n.value(minimal).ok() || !n.isList() && !n.isObject()) {
		return n.value(minimal)
	}
	if example := n.schema.Example; example != nil {
		problems := n.validate(example)
		if len(problems) == 0 {
			return &result{value: example}
		}
		n.reportExample(problems[0])
	}
	if merged := n.fromParts(v); merged != nil {
		return merged
	}
	var built *result
	switch {
	case n.isList():
		built = n.list(v)
	case n.isObject() && v == minimal:
		built = n.minimalObject()
	case n.isObject():
		return n.fullObject()
	default:
		return n.scalar()
	}
	if built.ok() {
		return built
	}
	for _, value := range append([]any{n.schema.Default}, n.schema.Enum...) {
		if value != nil && n.accepts(value) {
			return &result{value: value}
		}
	}
	if v == full {
		return n.value(minimal)
	}
	return built
}

// repair takes a list or an object whose parts are valid, and returns the nearest value that is valid as a whole.
func (n *node) repair(value any) *result { return n.search(value, searchBudget, nil) }
