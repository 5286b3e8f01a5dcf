package fromcrd

import (
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const (
	// deepestInline is how many objects may nest in one declaration before a sizeable one gets a name.
	deepestInline = 3
	sizeable      = 4
	// often is the number of uses from which a scalar gets a name, even if no name suits them all.
	often = 5
	// longPattern is the length from which a repeated pattern is worth a named type.
	longPattern = 24
	// longRules is the same for CEL rules, as JSON. Short ones such as self == oldSelf are on fields that have nothing
	// else in common.
	longRules = 160
)

// plan says which shapes of one group and version are named types.
type plan struct {
	library *library
	version string
	// typesFrom, if not nil, is another version whose types this one uses.
	typesFrom *plan
	byShape   map[*shape]*entry
	// entries is in order of first use.
	entries []*entry
}

// entry is a shape that could be a named type, or the root of a kind.
type entry struct {
	*shape
	occurrences []occurrence
	// label is what its places call it, and name is empty while it stays inline.
	label, name string
	isNamed     bool
	// shared holds the keywords of its uses that the type states once.
	shared *openapi.Schema
}

// occurrence is a place where a shape is used.
type occurrence struct {
	use
	parent    *entry
	label     string
	isElement bool
}

// newPlan plans a version. What previous, which may be nil, has named keeps its name.
func newPlan(version *groupVersion, library *library, previous, typesFrom *plan) *plan {
	p := &plan{library: library, version: version.version, typesFrom: typesFrom, byShape: map[*shape]*entry{}}
	for _, kind := range version.kinds {
		root := &entry{shape: kind.root.shape, label: naming.TypeName(kind.name()), isNamed: true}
		for _, f := range root.fields {
			if !isObjectHeader(f.name) {
				p.visit(occurrence{use: f.use, parent: root, label: naming.Exported(f.name)})
			}
		}
	}
	for _, e := range p.entries {
		e.label, _ = commonLabel(e.labels())
		if before := previous.named(e.shape); before != nil {
			e.name = before.name
		}
		e.isNamed = e.name != "" || e.deservesName()
	}
	p.nameDeepShapes()
	p.assignNames(version)
	for _, e := range p.entries {
		if e.isNamed {
			e.shared = e.sharedKeywords(previous.named(e.shape))
		}
	}
	return p
}

// isObjectHeader reports whether a root property is one that every kind has.
func isObjectHeader(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}

// visit records a use. It looks inside a shape that could be named only once, because its content is then written once.
func (p *plan) visit(at occurrence) {
	if p.library.identical(at.use, at.label) != nil || p.inOtherVersion(at.use) != nil {
		return
	}
	parent := at.parent
	if isWorthAName(at.shape) {
		if known := p.byShape[at.shape]; known != nil {
			known.occurrences = append(known.occurrences, at)
			return
		}
		e := &entry{shape: at.shape, occurrences: []occurrence{at}}
		p.byShape[at.shape], p.entries = e, append(p.entries, e)
		if at.isStruct() {
			parent = e
		}
	}
	for _, f := range at.fields {
		p.visit(occurrence{use: f.use, parent: parent, label: naming.Exported(f.name)})
	}
	if at.element != nil {
		p.visit(occurrence{use: *at.element, parent: parent, label: singular(at.label), isElement: true})
	}
}

// isWorthAName reports whether writing a shape twice is worse than naming it.
func isWorthAName(s *shape) bool {
	if name, rest := builtin(s.keywords.JSON()); name != "" && len(rest) == 0 {
		return false
	}
	return s.isStruct() || len(s.keywords.Enum) > 1 || len(s.keywords.Pattern) >= longPattern ||
		len(jsonval.Text(s.keywords.Keyword(openapi.Validations))) >= longRules || s.keywords.IntOrString
}

// deservesName reports whether an entry is repeated, or reads better with a name that it is known by.
func (e *entry) deservesName() bool {
	switch {
	case e.isStruct():
		return len(e.occurrences) > 1 || e.occurrences[0].isElement && e.documentedName() != ""
	case e.element != nil:
		return len(e.occurrences) > 1
	case e.keywords.IntOrString && wellKnownScalar(e.shape) != "":
		return true
	}
	// Two scalars with different names may be equal by chance, and either name would mislead at the other's place.
	_, agreeing := commonLabel(e.labels())
	return agreeing > 1 || len(e.occurrences) > 2 && contentName(e.shape)+dnsName(e.shape) != "" ||
		len(e.occurrences) > 1 && wellKnownScalar(e.shape) != "" || len(e.occurrences) >= often
}

// nameDeepShapes keeps indentation, and the Go names of inline types, within bounds. A parent comes before its
// children.
func (p *plan) nameDeepShapes() {
	depths := map[*entry]int{}
	for _, e := range p.entries {
		depth := depths[e.occurrences[0].parent] + 1
		if e.isStruct() && depth > deepestInline && e.size >= sizeable {
			e.isNamed = true
		}
		depths[e] = depth
		if e.isNamed {
			depths[e] = 1
		}
	}
}

// named returns the named type with a shape, or nil. p may be nil.
func (p *plan) named(s *shape) *entry {
	if p == nil || p.byShape[s] == nil || !p.byShape[s].isNamed {
		return nil
	}
	return p.byShape[s]
}

// inOtherVersion returns the other version's type that u can refer to, or nil.
func (p *plan) inOtherVersion(u use) *entry {
	if e := p.typesFrom.named(u.shape); e != nil && u.endsWithRules(e.shared.Rules) &&
		(e.shared.Rules == nil || !u.ofUse.Changes("validations")) {
		return e
	}
	return nil
}

func (e *entry) labels() []string {
	labels := make([]string, len(e.occurrences))
	for i, at := range e.occurrences {
		labels[i] = at.label
	}
	return labels
}
