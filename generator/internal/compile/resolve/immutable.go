package resolve

import (
	"fmt"
	"slices"
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
)

const immutableOrigin = "immutable"

// maxImmutablePaths bounds the presence rules of one type, which types that repeat each other would multiply.
const maxImmutablePaths = 1000

// expandImmutable gives each immutable value a rule against changes, and its optional ancestors rules against setting and unsetting it.
func (r *resolver) expandImmutable() {
	if !slices.ContainsFunc(r.sources, func(s source) bool { return isSet(s.schema.Immutable) }) {
		return
	}
	errorsBefore := r.diags.Errors()
	for kind := range r.kinds {
		if kind.Type.Schema.IsImmutable() {
			r.diags.Errorf(kind.Pos, diag.Immutable, "a whole kind cannot be immutable: its metadata and status have to change").WithHint("mark its spec")
		}
	}
	for _, u := range r.units {
		for _, kind := range u.Kinds {
			(&immutableCheck{r, map[immutableVisit]bool{}, kind.HasStatusSubresource()}).visit(kind.Type.Schema, reach{})
			kind.Broken = kind.Broken || r.diags.Errors() > errorsBefore
		}
	}
	paths := immutablePaths{r, map[*model.Schema][][]*model.Field{}}
	for _, source := range r.sources {
		s := source.schema
		if s.Elem != nil && s.Elem.IsImmutable() && (s.Elem.Type != nil || s.Elem.Shape != model.Ref || isSet(s.Elem.Immutable)) {
			r.forbidChange(s.Elem, "the entry")
		}
		for _, field := range s.Fields {
			switch {
			case field.Inline():
				continue
			case field.Schema.IsImmutable():
				r.forbidChange(field.Schema, field.Name)
			}
			if mayBeAbsent(field) {
				for _, path := range paths.from(field) {
					s.Rules = append(s.Rules, presenceRule(path))
				}
			}
		}
	}
}

func mayBeAbsent(field *model.Field) bool {
	return !field.Required && field.Schema.Value("default") == nil || field.Schema.Flag("nullable")
}

func (r *resolver) forbidChange(s *model.Schema, subject string) {
	rule := shorthand.ImmutableRule(subject)
	if respelled(s, map[*model.Schema]bool{}) {
		if byValue, ok := equalByValue(s, "self", "oldSelf", 0); ok && !r.Refused[s.Pos] {
			rule.Rule = byValue
		} else if s.Pos.File != "" {
			r.diags.Warnf(s.Pos, diag.Canonical, "%s holds durations or quantities that CEL can compare only as text, and Go may respell them", subject).
				WithHint("bound its lists and maps with maxItems and maxProperties, or mark its fields one by one")
		}
	}
	s.Rules = append(s.Rules, model.Rule{Pos: s.Pos, Origin: immutableOrigin, ValidationRule: rule})
}

func presenceRule(path []*model.Field) model.Rule {
	var names, escaped, tests []string
	for _, field := range path {
		name, _ := celName(field)
		if names, escaped = append(names, field.Name), append(escaped, name); mayBeAbsent(field) {
			tests = append(tests, "has(%[1]s."+strings.Join(escaped, ".")+")")
		}
	}
	present := strings.Join(tests, " && ")
	if len(tests) > 1 {
		present = "(" + present + ")"
	}
	return model.Rule{Pos: path[len(path)-1].Pos, Origin: immutableOrigin, ValidationRule: openapi.Rule{
		Rule:    fmt.Sprintf(present, "self") + " == " + fmt.Sprintf(present, "oldSelf"),
		Message: strings.Join(names, ".") + " is immutable: it cannot be set or unset after creation",
	}}
}

// immutablePaths finds the ways through objects, and not through lists or maps, to immutable fields.
type immutablePaths struct {
	*resolver
	below map[*model.Schema][][]*model.Field
}

func (p immutablePaths) from(field *model.Field) [][]*model.Field {
	if field.Schema.IsImmutable() {
		return [][]*model.Field{{field}}
	}
	object := field.Schema.Underlying()
	below, known := p.below[object]
	if !known {
		p.below[object] = nil
		for _, property := range object.Properties() {
			below = append(below, p.from(property.Field)...)
		}
		if len(below) > maxImmutablePaths {
			p.diags.Errorf(object.Pos, diag.Limit, "the object is past the limit of %d immutable fields", maxImmutablePaths).WithHint("mark the object itself")
			below = nil
		}
		p.below[object] = below
	}
	paths := make([][]*model.Field, len(below))
	for i, path := range below {
		paths[i] = append([]*model.Field{field}, path...)
	}
	return paths
}

// reach is how a value is reached from the root.
type reach struct {
	path string
	// obstacle says why no rule can hold here, and ancestor is the path to mark instead.
	obstacle, ancestor string
	// unnamed is an optional ancestor, or a property below one, whose name no presence rule can spell.
	unnamed  *reach
	optional bool
	inStatus bool
}

type immutableVisit struct {
	schema                               *model.Schema
	blocked, unnamed, optional, inStatus bool
}

// immutableCheck reports the immutable values of a kind that CEL cannot guard.
type immutableCheck struct {
	*resolver
	seen        map[immutableVisit]bool
	statusApart bool
}

func (c *immutableCheck) visit(s *model.Schema, at reach) {
	key := immutableVisit{s, at.obstacle != "", at.unnamed != nil, at.optional, at.inStatus}
	if c.seen[key] {
		return
	}
	c.seen[key] = true
	if s.IsImmutable() && at.path != "" {
		c.report(s, at)
	}
	if element := s.Element(); element != nil {
		inner := reach{path: at.path + "[*]", obstacle: at.obstacle, ancestor: at.ancestor, inStatus: at.inStatus}
		if s.Underlying().Shape == model.List && s.Text(openapi.ListType) != "map" && at.obstacle == "" {
			inner.obstacle, inner.ancestor = "the server cannot pair the old and new items of "+at.path+", which has no listMapKeys", at.path
		}
		c.visit(element, inner)
	}
	for _, property := range s.Properties() {
		c.visit(property.Schema, at.into(s, property.Field))
	}
}

func (at reach) into(object *model.Schema, field *model.Field) reach {
	inner := at
	inner.path, inner.optional = strings.TrimPrefix(at.path+"."+field.Name, "."), at.optional || mayBeAbsent(field)
	inner.inStatus = at.inStatus || inner.path == "status"
	_, escapes := apiservercel.Escape(field.Name)
	switch {
	case at.obstacle != "":
	case !visibleToCEL(field.Schema):
		inner.obstacle, inner.ancestor = "CEL cannot see "+inner.path+", which may hold any value", at.path
	case field.Schema.Underlying() == object.Underlying():
		inner.obstacle, inner.ancestor = "no rule can follow the recursion of "+inner.path, at.path
	case !escapes && inner.optional && at.unnamed == nil:
		inner.unnamed = &reach{obstacle: fmt.Sprintf("CEL cannot spell the name %q", field.Name), ancestor: at.path}
	}
	return inner
}

func (c *immutableCheck) report(s *model.Schema, at reach) {
	if at.obstacle == "" && at.unnamed != nil {
		at.obstacle, at.ancestor = at.unnamed.obstacle, at.unnamed.ancestor
	}
	switch {
	case at.obstacle != "" && at.ancestor == "":
		c.diags.Errorf(s.Pos, diag.Immutable, "%s cannot be immutable: %s", at.path, at.obstacle).WithHint("move it into an object, and mark that")
	case at.obstacle != "":
		c.diags.Errorf(s.Pos, diag.Immutable, "%s cannot be immutable: %s", at.path, at.obstacle).WithHint("put `immutable: true` on %s instead", at.ancestor)
	case at.inStatus && c.statusApart && !strings.Contains(at.path, "[*]"):
		c.diags.Warnf(s.Pos, diag.ImmutableStatus, "%s is immutable, and status is empty when an object is created", at.path).
			WithHint("write `validations: [self == oldSelf]`, which holds once the field is set")
	}
}
