package lower

import (
	"cmp"
	"fmt"
	"slices"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// checkImmutable reports the immutable values that no CEL rule can protect.
func checkImmutable(api *model.API, diags *diag.List) {
	errorsBefore := diags.Errors()
	for _, pkg := range api.Packages {
		for _, kind := range pkg.Kinds {
			if kind.Type.Schema.IsImmutable() {
				diags.Errorf(kind.Pos, diag.Immutable,
					"a whole kind cannot be immutable: its metadata and status have to change").
					WithHint("mark its spec")
			}
			check := immutableCheck{diags, map[immutableVisit]bool{}, kind.HasStatusSubresource()}
			check.visit(kind.Type.Schema, route{})
			kind.Broken = kind.Broken || diags.Errors() > errorsBefore
		}
	}
}

// obstacle is why no rule can protect a value.
type obstacle struct {
	reason string
	// ancestor is the value to mark as immutable instead.
	ancestor openapi.Path
}

// route is the way from the root of a kind to a value.
type route struct {
	path openapi.Path
	// blocked is the first obstacle to any rule.
	// unnamed is the first name that a presence rule needs and CEL cannot write.
	blocked, unnamed *obstacle
	// optional is set if the value, or an object around it within its list item, may be absent.
	optional bool
}

func (r route) inStatus() bool { return r.path.HasPrefix(openapi.Path{"status"}) }

func (r route) intoElement(collection *model.Schema) route {
	inner := route{path: r.path.Child(openapi.Each), blocked: r.blocked}
	if r.blocked == nil && collection.Underlying().Shape == model.List && collection.Text(openapi.ListType) != "map" {
		reason := fmt.Sprintf("the server cannot pair the old and new items of %s, which has no listMapKeys", r.path)
		inner.blocked = &obstacle{reason, r.path}
	}
	return inner
}

func (r route) intoField(object *model.Schema, field *model.Field) route {
	inner := r
	inner.path, inner.optional = r.path.Child(field.Name), r.optional || field.MayBeAbsent()
	_, escapes := apiservercel.Escape(field.Name)
	switch {
	case r.blocked != nil:
	case !visibleToCEL(field.Schema):
		inner.blocked = &obstacle{fmt.Sprintf("CEL cannot see %s, which may hold any value", inner.path), r.path}
	case field.Schema.Underlying() == object.Underlying():
		inner.blocked = &obstacle{fmt.Sprintf("no rule can follow the recursion of %s", inner.path), r.path}
	case !escapes && inner.optional && r.unnamed == nil:
		inner.unnamed = &obstacle{fmt.Sprintf("CEL cannot refer to the name %q", field.Name), r.path}
	}
	return inner
}

// immutableVisit is all that the result for a schema depends on.
type immutableVisit struct {
	schema                               *model.Schema
	blocked, unnamed, optional, inStatus bool
}

// immutableCheck walks one kind.
type immutableCheck struct {
	diags             *diag.List
	seen              map[immutableVisit]bool
	statusSubresource bool
}

func (c immutableCheck) visit(s *model.Schema, at route) {
	key := immutableVisit{s, at.blocked != nil, at.unnamed != nil, at.optional, at.inStatus()}
	if c.seen[key] {
		return
	}
	c.seen[key] = true
	if s.IsImmutable() && len(at.path) > 0 {
		c.report(s, at)
	}
	if element := s.Element(); element != nil {
		c.visit(element, at.intoElement(s))
	}
	for _, property := range s.Properties() {
		c.visit(property.Schema, at.intoField(s, property.Field))
	}
}

func (c immutableCheck) report(s *model.Schema, at route) {
	switch found := cmp.Or(at.blocked, at.unnamed); {
	case found != nil:
		d := c.diags.Errorf(s.Pos, diag.Immutable, "%s cannot be immutable: %s", at.path, found.reason).
			WithHint("move it into an object, and mark that")
		if len(found.ancestor) > 0 {
			d.WithHint("put `immutable: true` on %s instead", found.ancestor)
		}
	case at.inStatus() && c.statusSubresource && !slices.Contains(at.path, openapi.Each):
		c.diags.Warnf(s.Pos, diag.ImmutableStatus,
			"%s is immutable, and status is empty when an object is created", at.path).
			WithHint("write `validations: [self == oldSelf]`, which holds once the field is set")
	}
}
