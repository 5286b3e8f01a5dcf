package markers

import (
	"maps"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// TypeRemainder returns the marker, if one is needed, from which `import go` restores what a type's markers
// cannot say. The keywords of any type but a kind are restored at its uses, which may override them.
func (p *Plan) TypeRemainder(t *model.Type) []string {
	keys := jsonval.Object{}
	if b := p.types[t].built; t.Kind != nil && b != nil && !t.Package.Internal {
		keys = difference(b, t.Schema)
		addKindKeys(keys, t.Kind)
		if p.api.Target != 0 && !p.api.Guards {
			keys["guards"] = false
		}
	}
	addSettings(keys, t.Schema)
	return remainderMarker(keys)
}

// FieldRemainder is TypeRemainder for a field.
func (p *Plan) FieldRemainder(field *model.Field) []string {
	s, schema := p.fields[field], field.Schema
	if s.built == nil {
		return nil
	}
	keys := difference(s.built, schema)
	if s.withCycle != nil {
		if keys = difference(s.withCycle, schema); keys != nil {
			keys[kubebuilder.RemainderSchemaless] = false
			addSettings(keys, schema)
		}
	} else if keys != nil && !s.schemaless {
		addSettings(keys, schema)
	}
	if keys == nil {
		keys = maps.Clone(p.asInCRD(schema).JSON())
		keys[kubebuilder.RemainderSchemaless] = true
	}
	if description := keys["description"]; description != nil && description == s.built.keywords["description"] {
		delete(keys, "description")
	}
	return remainderMarker(keys)
}

// asInCRD expands the schema of a field. Guards are part of it, because no Go type brings back the cut at maxDepth.
func (p *Plan) asInCRD(s *model.Schema) *openapi.Schema {
	e := expand.New(p.api)
	for _, resource := range p.api.Resources() {
		for _, kind := range resource.Versions {
			e.Kind(kind)
		}
	}
	return e.Part(s)
}

func remainderMarker(keys jsonval.Object) []string {
	if len(keys) == 0 {
		return nil
	}
	return []string{kubebuilder.RemainderMarker + JSON(keys)}
}

// difference returns the spec keys that turn b into s, or nil if they differ in more than keywords.
func difference(b *built, s *model.Schema) jsonval.Object {
	want := wanted(s)
	if b.keywords["type"] != want["type"] || !sameStructure(b, s) {
		return nil
	}
	keys := jsonval.Object{}
	for name := range b.keywords {
		if want[name] == nil {
			keys[name] = nil
		}
	}
	for name, value := range want {
		if !jsonval.Equal(b.keywords[name], value) {
			keys[name] = value
		}
	}
	// A use's rules are added to its type's.
	if rules := b.missing(want)[openapi.Validations]; rules != nil {
		keys[openapi.Validations] = rules
	}
	if b.elem != nil {
		inner := difference(b.elem, s.Element())
		if inner == nil {
			return nil
		}
		if addSettings(inner, s.Element()); len(inner) > 0 {
			keys[elementKey(want)] = inner
		}
	}
	return keys
}

// addSettings adds the keys that shape a CRD and do not stand in it. An alias passes them on to its uses.
func addSettings(keys jsonval.Object, s *model.Schema) {
	if s.Type != nil && s.Type.IsAlias() {
		addSettings(keys, s.Base)
	}
	if s.MaxDepth > 0 {
		keys["maxDepth"] = int64(s.MaxDepth)
	}
	if s.BelowMaxDepth != "" {
		keys["belowMaxDepth"] = s.BelowMaxDepth
	}
	if s.Guards != nil {
		keys["guards"] = *s.Guards
	}
	if s.Descriptions != nil {
		keys["descriptions"] = *s.Descriptions
	}
}

func addKindKeys(keys jsonval.Object, kind *model.Kind) {
	resource := kind.Resource
	if resource.Kind != kind.Type.Name {
		keys["kind"] = resource.Kind
	}
	if resource.ListKind != resource.Kind+"List" {
		keys["listKind"] = resource.ListKind
	}
	if resource.Conversion != nil {
		keys["conversion"] = resource.Conversion
	}
	addConversionKeys(keys, kind)
	properties := jsonval.Object{}
	for name, schema := range kind.Meta {
		properties[name] = expand.Schema(schema).JSON()
	}
	if len(properties) > 0 {
		keys["properties"] = properties
	}
}

// addConversionKeys adds what the conversions are generated from. An imported spec has no `extends`, so its
// neighbours follow the order of versions. Where that changes them, the ejected conversions stay the user's.
func addConversionKeys(keys jsonval.Object, kind *model.Kind) {
	resource := kind.Resource
	inOrder := true
	for i, version := range resource.Versions[1:] {
		inOrder = inOrder && version.Neighbour == resource.Versions[i]
	}
	couldConvert := resource.Internal != nil || resource.Conversion["strategy"] == "Webhook" && len(resource.Versions) > 1
	if couldConvert && (!resource.Converts || !inOrder) {
		keys["go"] = jsonval.Object{"conversion": false}
	}
	if !inOrder {
		return
	}
	moved := movesAsJSON(kind.Moved)
	for _, path := range kind.Unpaired {
		moved[path.Value] = nil
	}
	if len(moved) > 0 {
		keys["moved"] = moved
	}
	joined := jsonval.Object{}
	for _, step := range kind.Joined {
		joined[step.Versions[model.Before]+">"+step.Versions[model.After]] = movesAsJSON(step.Moved)
		keys["joined"] = joined
	}
	for _, path := range kind.Computed {
		keys["computed"] = append(jsonval.Get[[]any](keys["computed"]), path.Value)
	}
}

func movesAsJSON(moves []model.Move) jsonval.Object {
	object := jsonval.Object{}
	for _, move := range moves {
		object[move.From.Value] = move.JSON()
	}
	return object
}

// PackageRemainder is TypeRemainder for a package: the target, and the version that the internal types are made from.
// `import go` turns guards off for code that names neither a target nor guards.
func (p *Plan) PackageRemainder(pkg *model.Package) []string {
	keys := jsonval.Object{}
	for _, kind := range pkg.Kinds {
		if internal := kind.Resource.Internal; internal != nil && internal.Neighbour == kind {
			keys["internal"] = true
		}
		if p.api.Target != 0 {
			keys["kubernetes"] = p.api.Target.String()
		} else if p.api.Guards {
			keys["guards"] = true
		}
	}
	return remainderMarker(keys)
}
