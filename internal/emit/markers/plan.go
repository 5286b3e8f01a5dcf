package markers

import (
	"maps"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Comment is what stands above a type or a field.
type Comment struct {
	// Doc is the text of the doc comment. No line of it reads as a marker or a Go directive.
	Doc string
	// Grouped asks for `type ( … )`, in which gofmt leaves Doc as it is.
	Grouped bool
	Markers []string
}

// declaration is a type or a field, with what controller-gen builds from it.
type declaration struct {
	Comment
	built      *built
	schemaless bool
	// withCycle is what the Go type gives, for a field that is Schemaless only to keep controller-gen out of a cycle.
	withCycle *built
}

// Plan has the comments of an API's types and fields. It is read-only.
type Plan struct {
	api    *model.API
	types  map[*model.Type]*declaration
	fields map[*model.Field]*declaration
	// uses has the keywords that each use of a type wants.
	uses map[*model.Type][]jsonval.Object
	// describedByDoc has the types whose doc comment is the only place for a description: kinds and elements.
	describedByDoc map[*model.Type]bool
	// recursive has the schemas below one with maxDepth, among which are all that are part of a cycle.
	recursive map[*model.Schema]bool
}

// New plans the comments of every generated type.
func New(api *model.API) *Plan {
	p := &Plan{
		api:   api,
		types: map[*model.Type]*declaration{}, fields: map[*model.Field]*declaration{},
		uses: map[*model.Type][]jsonval.Object{}, describedByDoc: map[*model.Type]bool{}, recursive: map[*model.Schema]bool{},
	}
	var types []*model.Type
	for _, pkg := range api.Packages {
		types = append(types, pkg.Types...)
	}
	for _, t := range types {
		p.collect(t)
	}
	for _, t := range types {
		p.planType(t)
		for _, field := range goFields(t) {
			p.fields[field] = p.planField(t, field)
		}
	}
	return p
}

// Type returns the comment of a type.
func (p *Plan) Type(t *model.Type) Comment { return p.types[t].Comment }

// Field returns the comment of a field.
func (p *Plan) Field(field *model.Field) Comment { return p.fields[field].Comment }

// goFields lists the fields that a type's declaration has.
func goFields(t *model.Type) []*model.Field {
	if t.Opaque {
		return nil
	}
	return t.Schema.Go().Fields
}

// collect records the uses of other types in a declaration.
func (p *Plan) collect(t *model.Type) {
	p.describedByDoc[t] = p.describedByDoc[t] || t.Kind != nil
	t.Schema.Walk(func(s *model.Schema) {
		if s.Base != nil && s.Base.MaxDepth > 0 {
			s.Base.Reach(p.recursive, func(*model.Schema) {})
		}
	})
	p.collectElements(t.Schema)
	for _, field := range goFields(t) {
		switch named := field.Schema.GoNamed(); {
		case named == nil:
			p.collectElements(field.Schema)
		case named.Package.External:
		case field.Inline():
			embedder, own := wanted(t.Schema), wanted(field.Schema)
			maps.DeleteFunc(embedder, func(name string, _ any) bool { return model.IsAnnotation(name) })
			maps.Copy(own, embedder)
			p.uses[named] = append(p.uses[named], own)
		default:
			p.uses[named] = append(p.uses[named], wanted(field.Schema))
		}
	}
}

func (p *Plan) collectElements(s *model.Schema) {
	for held := s.Go(); held.Shape != model.Ref && held.Elem != nil && s.Element() != nil; held = held.Elem.Go() {
		s = s.Element()
		if named := held.Elem.GoNamed(); named != nil {
			p.uses[named], p.describedByDoc[named] = append(p.uses[named], wanted(s)), true
		}
	}
}

// planType plans a type's declaration. It returns nil for one that is being planned: a collection of itself.
func (p *Plan) planType(t *model.Type) *declaration {
	if planned, started := p.types[t]; started {
		return planned
	}
	p.types[t] = nil
	s, want := &declaration{}, wanted(t.Schema)
	if _, own := t.Schema.Keywords["description"]; own {
		s.Doc, s.Grouped = typeDoc(t.Schema.Text("description"), p.describedByDoc[t])
	}
	if !t.Opaque {
		s.built = p.declared(t)
	}
	if t.Kind != nil {
		s.Markers = kindMarkers(t.Kind)
		if !p.api.Output.CodeGenerator && !t.Package.Internal {
			s.Markers = append(clientMarkers(t.Kind), s.Markers...)
		}
		if client := p.api.Output.Client; client != nil && client.Clientset {
			s.Markers = append(s.Markers, scaleMethods(t.Kind)...)
		}
	}
	if s.built != nil {
		s.built.describe(s.Doc)
		// controller-gen reads the markers of an alias at some of its uses and not at others.
		if !t.IsAlias() {
			p.leaveToUses(t, want)
			s.express(want, t.Schema, onType)
		}
	}
	p.types[t] = s
	return s
}

// leaveToUses takes out of a type's keywords those that its uses have to say for themselves. Where a type and a use
// both have a keyword, controller-gen wants both to hold, but in a spec the use replaces the type's.
func (p *Plan) leaveToUses(t *model.Type, want jsonval.Object) {
	for name, value := range want {
		if name == "type" || name == openapi.Validations {
			continue
		}
		for _, use := range p.uses[t] {
			if other, has := use[name]; !has || !isReplaced(name) && !jsonval.Equal(value, other) {
				delete(want, name)
			}
		}
	}
	if t.KeepsUnknown {
		// controller-gen first tries the markers of a type with JSON methods on an empty schema, which these two refuse.
		delete(want, "minProperties")
		delete(want, "maxProperties")
	}
}

func (p *Plan) planField(parent *model.Type, field *model.Field) *declaration {
	s := &declaration{}
	if field.Inline() {
		return s
	}
	s.Markers = []string{"+optional"}
	if field.Required {
		s.Markers = []string{"+required"}
	}
	if parent.Kind != nil && field.Name == "metadata" {
		return s
	}
	want := wanted(field.Schema)
	if s.built = p.fromGoType(field.Schema, parent.Package); p.closesCycle(parent, field) {
		s.built, s.withCycle = nil, s.built
	}
	description := jsonval.Get[string](want["description"])
	expressed := want
	if !fits(s.built, field.Schema) {
		s.schemaless, s.built = true, &built{keywords: jsonval.Object{}, open: true}
		expressed = withoutStructure(want, field.Schema)
		s.Markers = append(s.Markers, validation+"Schemaless")
	}
	if _, own := field.Schema.Keywords["description"]; own || s.built.keywords["description"] != description {
		s.Doc = gofile.CommentText(description)
		s.built.describe(s.Doc)
	}
	s.express(expressed, field.Schema, onField)
	return s
}

func (p *Plan) closesCycle(parent *model.Type, field *model.Field) bool {
	if !p.recursive[field.Schema] {
		return false
	}
	seen := map[*model.Schema]bool{}
	field.Schema.Reach(seen, func(*model.Schema) {})
	return seen[parent.Schema]
}

// withoutStructure returns the keywords of a Schemaless field. Its fields or elements are lost,
// so it preserves them unchecked, and the CRD still installs.
func withoutStructure(want jsonval.Object, s *model.Schema) jsonval.Object {
	if s.Element() == nil && len(s.Underlying().Fields) == 0 {
		return want
	}
	return jsonval.Object{openapi.PreserveUnknown: true}
}

// wanted returns a schema's own keywords as they stand in a CRD, without those that change nothing.
func wanted(s *model.Schema) jsonval.Object {
	keywords := s.Effective()
	maps.DeleteFunc(keywords, func(name string, value any) bool {
		list, isList := value.([]any)
		isEmpty := value == false || value == "" || isList && len(list) == 0
		return isEmpty && name != "default" && name != "example" && name != "additionalProperties"
	})
	var rules []any
	for _, rule := range s.AllRules() {
		rules = append(rules, openapi.EncodeRule(rule.ValidationRule))
	}
	if rules != nil {
		keywords[openapi.Validations] = rules
	}
	if names := s.RequiredNames(); len(names) > 0 {
		keywords["required"] = jsonval.List(names)
	}
	return keywords
}
