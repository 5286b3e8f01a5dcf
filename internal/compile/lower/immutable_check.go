package lower

import (
	"cmp"
	"fmt"
	"slices"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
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
			check := immutableCheck{diags, map[immutableVisit]bool{}}
			check.visit(kind.Type.Schema, route{guarded: api.Guards})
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
	// covered is set inside an immutable value, and guarded where guards hold.
	covered, guarded bool
}

func (r route) intoElement(collection *model.Schema) route {
	inner := route{path: r.path.Child(openapi.Each), blocked: r.blocked, covered: r.covered, guarded: r.guarded}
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
	schema                                       *model.Schema
	blocked, unnamed, optional, covered, guarded bool
}

// immutableCheck walks one kind.
type immutableCheck struct {
	diags *diag.List
	seen  map[immutableVisit]bool
}

func (c immutableCheck) visit(s *model.Schema, at route) {
	key := immutableVisit{s, at.blocked != nil, at.unnamed != nil, at.optional, at.covered, at.guarded}
	if c.seen[key] {
		return
	}
	c.seen[key] = true
	at.guarded = s.Guarded(at.guarded)
	if s.IsImmutable() && len(at.path) > 0 {
		c.report(s, at)
		at.covered = true
	}
	if !at.covered {
		c.checkEmbedded(s)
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
	case at.covered:
	case at.path[len(at.path)-1] == openapi.Each && s.Flag("nullable"):
		c.diags.Errorf(s.Pos, diag.Immutable, "%s cannot be immutable: no rule runs on an entry that is null", at.path).
			WithHint("remove `nullable`")
	default:
		if part := (blindSpots{}).find(s, at.path, at.guarded, false); part != nil {
			c.diags.Errorf(s.Pos, diag.Immutable,
				"%s cannot be immutable: in %s, CEL does not notice when one undeclared field replaces another", at.path, part).
				WithHint("mark the declared fields one by one, or hold free content in a field of the type `any`, which CEL " +
					"compares exactly as part of its object; `validations: [self == oldSelf]` refuses most changes")
		}
	}
}

// checkEmbedded reports an immutable type that is embedded, where it has no value of its own for a rule to stand on.
func (c immutableCheck) checkEmbedded(s *model.Schema) {
	for _, field := range s.Underlying().Fields {
		if !field.Inline() {
			continue
		}
		if field.Schema.IsImmutable() {
			c.diags.Errorf(field.Schema.Pos, diag.Immutable, "an embedded type cannot be immutable: it is no value of its own").
				WithHint("mark its fields one by one, or the object that embeds it")
		}
		c.checkEmbedded(field.Schema)
	}
}

// blindSpots finds the objects with fields that the server's == does not see: it compares the number of an object's
// undeclared fields, and the values of those that both sides have. It holds the schemas that have been searched.
type blindSpots map[*model.Schema]bool

// find returns the path of such an object at or below s, or nil. isOpen is set in a list that preserves unknown fields.
func (b blindSpots) find(s *model.Schema, path openapi.Path, guarded, isOpen bool) openapi.Path {
	// The server compares a value without a type as JSON.
	if b[s] || s.Text("type") == "" {
		return nil
	}
	b[s], guarded, isOpen = true, s.Guarded(guarded), isOpen || s.Flag(openapi.PreserveUnknown)
	isPreserved := func(typ *model.Schema) bool {
		return typ.BelowMaxDepth == "preserve" || typ.BelowMaxDepth == "" && !guarded
	}
	isMisread := func(name string) bool {
		read, _ := apiservercel.Unescape(name)
		return read != name
	}
	switch isObject := s.Text("type") == "object" && s.Element() == nil; {
	case isObject && (isOpen || s.Value("additionalProperties") == true), s.Flag(openapi.EmbeddedResource),
		slices.ContainsFunc(expand.BoundedTypes(s, nil), isPreserved), slices.ContainsFunc(s.PropertyNames(), isMisread):
		return path
	case s.Element() != nil:
		return b.find(s.Element(), path.Child(openapi.Each), guarded, isOpen && s.Text("type") == "array")
	}
	for _, property := range s.Properties() {
		if found := b.find(property.Schema, path.Child(property.Name), guarded, false); found != nil {
			return found
		}
	}
	return nil
}
