package fromcrd

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/jsonval"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/naming"
)

const (
	// deepestInline is how many objects may nest in one declaration before a sizeable one gets a name.
	deepestInline = 3
	sizeable      = 4
	// longPattern is the length from which a repeated pattern is worth a named type.
	longPattern = 24
)

// plan says which shapes of one group and version are named types.
type plan struct {
	library *library
	byShape map[*shape]*entry
	// entries is in order of first use.
	entries []*entry
}

// entry is a shape that could be a named type, or the root of a kind.
type entry struct {
	*shape
	sites []site
	// label is what its places call it, and name is empty while it stays inline.
	label, name string
	isNamed     bool
	// shared holds the keywords of its uses that the type states once.
	shared jsonval.Object
}

// site is a place where a shape is used.
type site struct {
	use
	parent    *entry
	label     string
	isElement bool
	required  bool
}

// newPlan plans a version. What the previous version, which may be nil, has named keeps its name.
func newPlan(version *groupVersion, library *library, previous *plan) *plan {
	p := &plan{library: library, byShape: map[*shape]*entry{}}
	for _, kind := range version.kinds {
		root := &entry{shape: kind.root.shape, label: naming.TypeName(kind.name()), isNamed: true}
		for _, f := range root.fields {
			if !isObjectHeader(f.name) {
				p.visit(site{use: f.use, parent: root, label: naming.Exported(f.name), required: f.required})
			}
		}
	}
	for _, e := range p.entries {
		e.label, _ = commonLabel(e.labels())
		if previous != nil && previous.byShape[e.shape] != nil {
			e.name = previous.byShape[e.shape].name
		}
		e.isNamed = e.name != "" || len(e.sites) > 1 || e.isStruct() && e.sites[0].isElement && e.documentedName() != ""
	}
	p.nameDeepShapes()
	p.assignNames(version)
	for _, e := range p.entries {
		if e.isNamed {
			e.shared = e.sharedKeywords()
		}
	}
	return p
}

// isObjectHeader reports whether a root property is one that every kind has.
func isObjectHeader(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}

// visit records a use. It looks inside a shape that could be named only once, because its content is then written once.
func (p *plan) visit(at site) {
	if p.library.identical(at.use, at.label) != nil {
		return
	}
	parent := at.parent
	if isWorthAName(at.shape) {
		if known := p.byShape[at.shape]; known != nil {
			known.sites = append(known.sites, at)
			return
		}
		e := &entry{shape: at.shape, sites: []site{at}}
		p.byShape[at.shape], p.entries = e, append(p.entries, e)
		if at.isStruct() {
			parent = e
		}
	}
	for _, f := range at.fields {
		p.visit(site{use: f.use, parent: parent, label: naming.Exported(f.name), required: f.required})
	}
	if at.element != nil {
		p.visit(site{use: *at.element, parent: parent, label: singular(at.label), isElement: true})
	}
}

// isWorthAName reports whether writing a shape twice is worse than naming it.
func isWorthAName(s *shape) bool {
	if name, rest := builtin(s.keywords); name != "" && len(rest) == 0 {
		return false
	}
	return s.isStruct() || len(jsonval.Get[[]any](s.keywords, "enum")) > 1 || len(jsonval.Get[string](s.keywords, "pattern")) >= longPattern ||
		s.keywords[model.Validations] != nil || s.keywords[model.IntOrString] != nil
}

// nameDeepShapes keeps indentation, and the Go names of inline types, within bounds. A parent comes before its children.
func (p *plan) nameDeepShapes() {
	depths := map[*entry]int{}
	for _, e := range p.entries {
		depth := depths[e.sites[0].parent] + 1
		if e.isStruct() && depth > deepestInline && e.size >= sizeable {
			e.isNamed = true
		}
		if depths[e] = depth; e.isNamed {
			depths[e] = 1
		}
	}
}

func (p *plan) isNamed(s *shape) bool { return p.byShape[s] != nil && p.byShape[s].isNamed }

func (e *entry) labels() []string {
	labels := make([]string, len(e.sites))
	for i, at := range e.sites {
		labels[i] = at.label
	}
	return labels
}

// sharedKeywords returns what all uses agree on. A default and nullable are about a field, so they stay there.
func (e *entry) sharedKeywords() jsonval.Object {
	shared := merged(e.sites[0].own)
	maps.DeleteFunc(shared, func(keyword string, value any) bool {
		return keyword == "default" || keyword == "nullable" ||
			slices.ContainsFunc(e.sites, func(at site) bool { return !jsonval.Equal(at.own[keyword], value) })
	})
	if rules := e.sharedRules(); len(rules) > 0 {
		shared[model.Validations] = rules
	}
	if description := e.sharedDescription(); description != "" {
		shared["description"] = description
	}
	return shared
}

// sharedRules returns the rules that all uses end with, since those of a type follow those of its use.
func (e *entry) sharedRules() []any {
	rules := jsonval.Get[[]any](e.sites[0].own, model.Validations)
	for _, at := range e.sites {
		for _, ok := rulesBefore(at.own, rules); !ok; _, ok = rulesBefore(at.own, rules) {
			rules = rules[1:]
		}
	}
	return rules
}

// rulesBefore returns the rules of a use that precede last, and false if its rules do not end with those.
func rulesBefore(own jsonval.Object, last []any) ([]any, bool) {
	rules := jsonval.Get[[]any](own, model.Validations)
	cut := len(rules) - len(last)
	if cut < 0 || !slices.EqualFunc(rules[cut:], last, jsonval.Equal) {
		return nil, false
	}
	return rules[:cut], true
}

// sharedDescription prefers the text that is about the type, then one that several uses have.
// It returns none if a use has none, which would then have to take it back.
func (e *entry) sharedDescription() string {
	counts, best := map[string]int{}, ""
	for _, at := range e.sites {
		text := at.description()
		if text == "" {
			return ""
		}
		if counts[text]++; at.isElement || commentSubject(text) == e.name {
			counts[text] += len(e.sites)
		}
		if counts[text] > max(counts[best], 1) {
			best = text
		}
	}
	return best
}
