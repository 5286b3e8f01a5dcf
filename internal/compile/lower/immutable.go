package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
)

const immutableOrigin = "immutable"

// maxImmutablePaths bounds the presence rules of one type, which types that repeat each other would multiply.
const maxImmutablePaths = 1000

func saysImmutable(s *model.Schema) bool { return s.Immutable != nil && *s.Immutable }

// immutableRules writes the rules of immutable values.
type immutableRules struct {
	Options
	target release.Release
	diags  *diag.List
	// written is the text of all the CEL rules that the spec's author wrote.
	written string
	// shown has the schemas that showBytesAsText has visited.
	shown map[*model.Schema]bool
	// below caches the paths from an object to its immutable fields.
	below  map[*model.Schema][][]*model.Field
	status statusUse
}

// lowerImmutable gives each immutable value a rule against changes. That rule runs only while the value is set,
// so the objects around an optional one get rules against setting and unsetting it.
func lowerImmutable(api *model.API, schemas []*model.Schema, options Options, diags *diag.List) {
	r := immutableRules{
		Options: options, target: api.Target, diags: diags, written: writtenRules(schemas), status: findStatusUse(api),
		below: map[*model.Schema][][]*model.Field{}, shown: map[*model.Schema]bool{},
	}
	for _, s := range schemas {
		if s.Elem != nil && s.Elem.IsImmutable() &&
			(s.Elem.Type != nil || s.Elem.Shape != model.Ref || saysImmutable(s.Elem)) {
			r.forbidChange(heldAsWritten(s.Elem), "the entry")
		}
		for _, field := range s.Fields {
			switch {
			case field.Inline():
				continue
			case field.Schema.IsImmutable():
				r.forbidChange(heldField(field), field.Name)
			}
			if field.MayBeAbsent() {
				for _, path := range r.pathsFrom(field) {
					s.AddLoweredRule(r.presenceRule(path))
				}
			}
		}
	}
}

func writtenRules(schemas []*model.Schema) string {
	var all strings.Builder
	for _, s := range schemas {
		for _, rule := range s.Rules {
			if rule.Origin == "" {
				all.WriteString(rule.Rule + " " + rule.MessageExpression + " ")
			}
		}
	}
	return all.String()
}

func (r immutableRules) forbidChange(h held, subject string) {
	r.showBytesAsText(h.Schema, subject, false)
	rule := shorthand.ImmutableRule(subject)
	if hasNullableField(h.Schema) {
		rule.Rule = equalAsLists(h.Schema, "self", "oldSelf")
	}
	if h.isRewritten() {
		byValue, exact := r.compare(h, variable("self"), variable("oldSelf"))
		rule.Rule = cmp.Or(byValue, rule.Rule)
		if !exact && h.Pos.File != "" {
			r.diags.Warnf(h.Pos, diag.Canonical,
				"%s holds values that CEL can compare only as text, and Go may write them back in another form", subject).
				WithHint("%s", r.inexactHint())
		}
	}
	h.AddLoweredRule(model.Rule{Pos: h.Pos, Origin: immutableOrigin, ValidationRule: rule})
}

func (r immutableRules) inexactHint() string {
	hint := "bound its lists and maps with maxItems and maxProperties, or mark its fields one by one"
	if !r.target.Has(release.IntOrStringLength) {
		hint += fmt.Sprintf("; before %s, a rule can compare at most 15 quantities", release.IntOrStringLength.Since())
	}
	return hint
}

// compare returns the first form of a comparison that the server has not rejected, or "" if only == is left.
func (r immutableRules) compare(h held, a, b operand) (rule string, exact bool) {
	rejected, previous := r.Rejected[h.Pos], ""
	for f := range plainEquality {
		c := &comparison{form: f, target: r.target, levels: map[*model.Schema]int{}}
		if rule = c.equal(h, a, b); c.tooLong(max(c.length, len(rule))) || rule == previous {
			continue
		}
		if previous, rejected = rule, rejected-1; rejected < 0 {
			for _, needed := range c.bounds {
				needed.schema.SetLoweredKeyword(needed.keyword, model.Located[any]{Value: needed.value, Pos: h.Pos})
			}
			return rule, !c.inexact
		}
	}
	return "", false
}

// presenceRule forbids setting or unsetting the field at the end of a path. In a status, it only forbids unsetting.
func (r immutableRules) presenceRule(path []*model.Field) model.Rule {
	var names, escaped, tests []string
	current, old := variable("self"), variable("oldSelf")
	for _, field := range path {
		name, _ := celName(field)
		names, escaped = append(names, field.Name), append(escaped, name)
		current, old = current.field(name, field.MayBeAbsent()), old.field(name, field.MayBeAbsent())
		if field.MayBeAbsent() {
			tests = append(tests, "has(%[1]s."+strings.Join(escaped, ".")+")")
		}
	}
	present := strings.Join(tests, " && ")
	if len(tests) > 1 {
		present = "(" + present + ")"
	}
	rule := fmt.Sprintf(present, "self") + " == " + fmt.Sprintf(present, "oldSelf")
	last, subject, forbidden := heldField(path[len(path)-1]), strings.Join(names, "."), "set or unset after creation"
	switch inStatus := r.status.inside[path[0]]; {
	case inStatus && !r.status.outside[path[0]]:
		rule, forbidden = "!"+fmt.Sprintf(present, "oldSelf")+" || "+fmt.Sprintf(present, "self"), "unset"
	case inStatus && last.Pos.File != "":
		r.diags.Warnf(last.Pos, diag.ImmutableStatus,
			"%s is immutable in a type that the status shares, so only the write that adds its object can set it", subject).
			WithHint("give the status a type of its own, in which an immutable field can be set once at any time")
	}
	if mayComeAndGo(path) {
		if byValue, _ := r.compare(last, current, old); byValue != "" {
			rule += " || " + byValue
		}
	}
	return model.Rule{Pos: last.Pos, Origin: immutableOrigin, ValidationRule: openapi.Rule{
		Rule: rule, Message: subject + " is immutable: it cannot be " + forbidden,
	}}
}

// mayComeAndGo reports whether a round trip through Go can set or unset the field at the end of a path.
func mayComeAndGo(path []*model.Field) bool {
	for _, field := range slices.Backward(path) {
		if field.MayBeAbsent() {
			return heldField(field).zeroMeansAbsent()
		}
	}
	return false
}

// pathsFrom lists the ways through objects, and not through lists or maps, to immutable fields.
func (r immutableRules) pathsFrom(field *model.Field) [][]*model.Field {
	if field.Schema.IsImmutable() {
		return [][]*model.Field{{field}}
	}
	object := field.Schema.Underlying()
	below, known := r.below[object]
	if !known {
		r.below[object] = nil
		for _, property := range object.Properties() {
			below = append(below, r.pathsFrom(property.Field)...)
		}
		if len(below) > maxImmutablePaths {
			r.diags.Errorf(object.Pos, diag.Limit, "the object is past the limit of %d immutable fields", maxImmutablePaths).
				WithHint("mark the object itself")
			below = nil
		}
		r.below[object] = below
	}
	paths := make([][]*model.Field, len(below))
	for i, path := range below {
		paths[i] = append([]*model.Field{field}, path...)
	}
	return paths
}
