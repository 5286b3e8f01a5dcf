package spec

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Entry is a key of a section with a value of the right form, or null.
type Entry struct {
	Key *Key
	// Written is the key as it was written, and Pos its position.
	Written string
	Pos     diag.Pos
	Node    *yamldoc.Node
	// Value is the value as JSON. Schemas, and values that a schema types, are left out: read those from Node.
	Value any
}

// Block is a mapping that was checked against its section.
type Block []Entry

// Get returns the entry with a key's short name. Its Node is nil if it is absent or null.
func (b Block) Get(name string) Entry {
	for _, entry := range b {
		if entry.Key.Name == name && !entry.Node.IsNull() {
			return entry
		}
	}
	return Entry{}
}

// Has reports whether a key is set.
func (b Block) Has(name string) bool { return b.Get(name).Node != nil }

// Text returns a key's text, or "".
func (b Block) Text(name string) string { return jsonval.Get[string](b.Get(name).Value) }

// Flag returns a key's boolean, or nil.
func (b Block) Flag(name string) *bool {
	if value, ok := b.Get(name).Value.(bool); ok {
		return &value
	}
	return nil
}

// Block returns the nested block under a key, which has been checked already.
func (b Block) Block(name string) Block {
	entry := b.Get(name)
	if entry.Node == nil {
		return nil
	}
	return Read(entry.Node, entry.Key.Value.Section, new(diag.List))
}

// Read checks a mapping against a section, and returns the entries that are in order.
func Read(node *yamldoc.Node, section *Section, diags *diag.List) Block {
	block := make(Block, 0, len(node.Pairs))
	for _, pair := range node.Pairs {
		key := section.Key(pair.Key)
		if key == nil {
			unknownKey(pair, section, diags)
			continue
		}
		if slices.ContainsFunc(block, func(entry Entry) bool { return entry.Key == key }) {
			diags.Errorf(pair.Pos, diag.DuplicateKey, "%q and %q are the same key", key.Name, key.Long).WithHint("remove one")
			continue
		}
		entry, ok := Entry{Key: key, Written: pair.Key, Pos: pair.Pos, Node: pair.Value}, true
		if !pair.Value.IsNull() {
			entry.Value, ok = decoder{pair.Key, diags}.value(pair.Value, key.Value)
		}
		if ok {
			block = append(block, entry)
		}
	}
	for _, key := range section.Keys {
		if key.Needed && node.Get(key.Name).IsNull() && diag.Closest(key.Name, node.Keys()) == "" {
			diags.Errorf(node.Pos, diag.MissingKey, "a %s needs %q", section.Name, key.Name).WithHint("%s", key.Doc)
		}
	}
	return block
}

// foreignKeys are keys of JSON Schema and OpenAPI that no CRD allows, with what to write instead.
var foreignKeys = map[string]string{
	"$ref":              "CRDs have no references: declare the type under `types` and use its name",
	"definitions":       "declare named types under `types`",
	"const":             "use an enum with one value",
	"patternProperties": "use a map, with a CEL rule over its keys",
	"dependencies":      "use a CEL rule, such as `!has(self.a) || has(self.b)`",
	"readOnly":          "use `immutable: true`, or put the field under status",
	"optional":          "properties are optional unless they say `required: true`",
	"fields":            `did you mean "properties"?`,
}

func unknownKey(pair yamldoc.Pair, section *Section, diags *diag.List) {
	d := diags.Errorf(pair.Pos, diag.UnknownKey, "unknown key %q in %s", pair.Key, article(section.Name))
	isSchema := section == Schema || section == Kind
	match := diag.Closest(pair.Key, section.Names())
	switch {
	case strings.EqualFold(match, pair.Key) && match != "":
		d.WithHint("did you mean %q? Keys are case-sensitive", match)
	case isSchema && foreignKeys[pair.Key] != "":
		d.WithHint("%s", foreignKeys[pair.Key])
	case match != "":
		d.WithHint("did you mean %q?", match)
	case pair.Value.IsNull() && strings.Contains(pair.Key, " "):
		d.WithHint("inside {…}, a comma ends the value: quote text that holds one")
	case isSchema:
		d.WithHint("if this is a field, put it under `properties`")
	case len(section.Keys) > 0:
		d.WithHint("the keys here are %s", strings.Join(section.Names(), ", "))
	}
}

func article(noun string) string {
	if strings.ContainsRune("aeiou", rune(noun[0])) || strings.HasSuffix(noun, "s") {
		return "`" + noun + "`"
	}
	return "a " + noun
}

// decoder checks the value of one key.
type decoder struct {
	key   string
	diags *diag.List
}

func (d decoder) value(node *yamldoc.Node, want Value) (any, bool) {
	if want.Nullable && node.IsNull() {
		return nil, true
	}
	if !want.fits(node) {
		problem := d.diags.Errorf(node.Pos, diag.InvalidValue,
			"%q takes %s here, not %s", d.key, want.Describe(), node.Describe())
		switch {
		case want.Form == ListForm && node.Kind == yamldoc.Scalar:
			problem.WithHint("write [%s]", node.Describe())
		case node.Kind == yamldoc.Sequence && (want.Form == SchemaForm || want.Form == TypeForm):
			problem.WithHint("a list type is written list<T>")
		case want.Form == TextForm && node.Kind != yamldoc.Scalar:
			problem.WithHint("quote text that starts with [ or {, or holds ': '")
		case node.Quoted && want.fits(unquoted(node)):
			problem.WithHint("remove the quotes")
		default:
			problem.Suggest(node.Text, want.Choices)
		}
		return nil, false
	}
	switch want.Form {
	case TextForm, TypeForm:
		return node.Text, true
	case FlagForm:
		return node.Bool()
	case CountForm, IntegerForm:
		return Integer(node)
	case NumberForm:
		return node.Value, true
	case EitherForm:
		return d.value(node, want.Of[slices.IndexFunc(want.Of, func(v Value) bool { return v.fits(node) })])
	case ObjectForm:
		return d.object(node, want.Section)
	case ListForm:
		list, allValid := make([]any, len(node.Items)), true
		for i, item := range node.Items {
			value, valid := d.value(item, want.Of[0])
			list[i], allValid = value, allValid && valid
		}
		return list, allValid
	case MapForm:
		return d.entries(node, want.Of[0])
	}
	return nil, true
}

// unquoted returns the number or boolean that a text stands for, or else the text.
func unquoted(node *yamldoc.Node) *yamldoc.Node {
	if integer, err := strconv.ParseInt(node.Text, 10, 64); err == nil {
		return yamldoc.FromJSON(integer)
	}
	if number, err := strconv.ParseFloat(node.Text, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
		return yamldoc.FromJSON(number)
	}
	if node.Text == "true" || node.Text == "false" {
		return yamldoc.FromJSON(node.Text == "true")
	}
	return node
}

func (d decoder) object(node *yamldoc.Node, section *Section) (any, bool) {
	object := jsonval.Object{}
	for _, entry := range Read(node, section, d.diags) {
		if entry.Value != nil {
			object[entry.Key.Name] = entry.Value
		}
	}
	return object, true
}

func (d decoder) entries(node *yamldoc.Node, element Value) (any, bool) {
	if element.Form == SchemaForm || element.Form == KindForm {
		// Whoever reads these reports on each, so that one bad entry does not hide the rest.
		return nil, true
	}
	object, allValid := jsonval.Object{}, true
	for _, pair := range node.Pairs {
		value, valid := decoder{pair.Key, d.diags}.value(pair.Value, element)
		object[pair.Key], allValid = value, allValid && valid
	}
	return object, allValid
}

// Integer reads a whole number exactly. 1e3 and 2.0 count, as long as float64 held them without loss.
func Integer(node *yamldoc.Node) (int64, bool) {
	const exactFloats = 1 << 53
	if number, ok := node.Value.(float64); ok && number == math.Trunc(number) && math.Abs(number) < exactFloats {
		return int64(number), true
	}
	number, ok := node.Value.(int64)
	return number, ok
}

func (v Value) fits(node *yamldoc.Node) bool {
	isScalar := node.Kind == yamldoc.Scalar && !node.IsNull()
	switch v.Form {
	case TextForm, TypeForm, ScalarForm:
		return isScalar && (v.Choices == nil || slices.Contains(v.Choices, node.Text))
	case FlagForm:
		_, ok := node.Bool()
		return ok
	case CountForm:
		number, ok := Integer(node)
		return ok && number >= 0
	case IntegerForm:
		number, ok := Integer(node)
		return ok && number >= math.MinInt32 && number <= math.MaxInt32
	case NumberForm:
		_, ok := jsonval.Number(node.Value)
		return ok
	case SchemaForm:
		return isScalar || node.Kind == yamldoc.Mapping
	case ObjectForm, MapForm, KindForm:
		return node.Kind == yamldoc.Mapping
	case ListForm:
		return node.Kind == yamldoc.Sequence
	case EitherForm:
		return slices.ContainsFunc(v.Of, func(alternative Value) bool { return alternative.fits(node) })
	}
	return true
}

var formNames = map[Form]string{
	TextForm: "text", FlagForm: "true or false", CountForm: "a whole number from 0", IntegerForm: "a 32-bit integer",
	NumberForm: "a number", ScalarForm: "a scalar", JSONForm: "any value", TypeForm: "a type",
	SchemaForm: "a type or a schema",
	KindForm:   "a mapping", ObjectForm: "a mapping", ListForm: "a list", MapForm: "a mapping",
}

// Describe says in words what v takes.
func (v Value) Describe() string {
	if v.Choices != nil {
		return strings.Join(v.Choices, " or ")
	}
	if v.Form != EitherForm {
		return formNames[v.Form]
	}
	var names []string
	for _, alternative := range v.Of {
		names = append(names, alternative.Describe())
	}
	return strings.Join(names, ", or ")
}
