package compile

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// goAgreement reports what `with` has changed in a set of CRDs, and cannot change in Go, which is one for all sets.
type goAgreement struct {
	diags *diag.List
	seen  map[[2]*model.Schema]bool
}

// checkGoAgrees compares the API that some gates give with p's, from which the Go code is made.
func (p *Project) checkGoAgrees(gated *Project) {
	if p.Failed() {
		return
	}
	c, inGo := goAgreement{p.Diags, map[[2]*model.Schema]bool{}}, p.API.Resources()
	for _, resource := range gated.API.Resources() {
		isSame := func(other *model.Resource) bool { return other.Group == resource.Group && other.Kind == resource.Kind }
		c.resource(resource, inGo[slices.IndexFunc(inGo, isSame)])
	}
}

func (c goAgreement) resource(gated, inGo *model.Resource) {
	for key, differs := range map[string]bool{
		"scope": gated.Scope != inGo.Scope, "plural": gated.Plural != inGo.Plural,
		"singular": gated.Singular != inGo.Singular, "listKind": gated.ListKind != inGo.ListKind,
		"conversion": gated.Conversion["strategy"] != inGo.Conversion["strategy"],
	} {
		if differs {
			c.report(gated.Pos(key), key, "state it beside `with`, for every set")
		}
	}
	for _, kind := range gated.Versions {
		i := slices.IndexFunc(inGo.Versions, func(other *model.Kind) bool { return other.Version() == kind.Version() })
		c.schema(kind.Type.Schema, inGo.Versions[i].Type.Schema)
	}
}

func (c goAgreement) schema(gated, inGo *model.Schema) {
	if c.seen[[2]*model.Schema{gated, inGo}] {
		return
	}
	c.seen[[2]*model.Schema{gated, inGo}] = true
	const newProperty = "add another property, with a `gate`"
	switch {
	case inGo == nil || !holds(inGo, gated):
		c.report(gated.Keyword("format").Pos.Or(gated.Pos), "Go type", newProperty)
		return
	case !jsonval.Equal(gated.Value("default"), inGo.Value("default")):
		c.report(gated.Keyword("default").Pos.Or(gated.Pos), "default",
			"give every set the same default; a field with a `gate` may have a default of its own")
	case gated.MaxDepth != inGo.MaxDepth:
		c.report(gated.Pos, "maxDepth", "state it beside `with`, for every set")
	}
	if element := gated.Element(); element != nil {
		c.schema(element, inGo.Element())
	}
	for _, property := range gated.Properties() {
		c.schema(property.Schema, inGo.At(openapi.Path{property.Name}))
	}
	if gated.Base != nil && inGo.Base != nil && gated.Base.MaxDepth != inGo.Base.MaxDepth {
		c.schema(gated.Base, inGo.Base)
	}
}

// holds reports whether the Go type of a schema can hold each value of its gated form, apart from the values inside.
func holds(inGo, gated *model.Schema) bool {
	for _, keyword := range []string{"nullable", openapi.PreserveUnknown, openapi.EmbeddedResource} {
		if gated.Flag(keyword) && !inGo.Flag(keyword) {
			return false
		}
	}
	if gated.Value("additionalProperties") == true && inGo.Value("additionalProperties") != true {
		return false
	}
	held, wanted := inGo.GoStructure(), gated.GoStructure()
	switch {
	case held == nil:
		isWide := inGo.GoID() == model.RawExtension || inGo.GoNamed().Name == model.WideIntOrString
		return isWide || inGo.GoID() == gated.GoID()
	case gated.Text("type") != inGo.Text("type"):
		return false
	case slices.Contains([]string{"string", "int64", "float64"}, held.Basic):
		return true
	case wanted == nil:
		return held.Shape == model.Struct && inGo.Flag(openapi.PreserveUnknown)
	}
	return held.Shape == wanted.Shape && held.Basic == wanted.Basic
}

func (c goAgreement) report(pos diag.Pos, what, hint string) {
	c.diags.Errorf(pos, diag.Gate, "`with` cannot change the %s: the same Go code serves every set of CRDs", what).
		WithHint("%s", hint)
}
