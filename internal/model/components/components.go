// Package components takes the schemas of CRDs, in which every type is spelled out where it is used, and gives named
// schemas that refer to each other, as the components of an OpenAPI document do.
//
// The names come from the spec's types. An object that has none, as in a CRD that another tool wrote, is named after
// the first place where it stands.
package components

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gobuffalo/flect"
	"k8s.io/kube-openapi/pkg/util"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Prefix is what a $ref has before the name of a schema.
const Prefix = "#/components/schemas/"

// useKeywords belong to the place where a type is used, and not to the type.
var useKeywords = []string{"description", "title", "example", "externalDocs", "default", "nullable"}

// Set holds named schemas. They have the keywords of CRDs.
type Set struct {
	Schemas map[string]jsonval.Object
	// Unions has the unions of each schema, which a CRD shows only as rules.
	Unions map[string][]model.Union

	// open has the name of each type whose schema is being built. A recursive type refers to that.
	open map[*model.Type]string
	// unnamed has the name of each object without a type, by its version and its content.
	unnamed map[string]string
}

// New returns an empty set.
func New() *Set {
	return &Set{
		Schemas: map[string]jsonval.Object{}, Unions: map[string][]model.Union{},
		open: map[*model.Type]string{}, unnamed: map[string]string{},
	}
}

// Name returns a name in Kubernetes' form, such as com.example.tasks.v1.Task.
func Name(group, version, name string) string {
	return util.ToRESTFriendlyName(group + "/" + version + "." + name)
}

// TypeName returns the name that a type gets, unless another schema has it.
func TypeName(typ *model.Type) string {
	switch {
	case typ.Kind != nil:
		return Name(typ.Package.Group, typ.Package.Version, typ.Kind.Resource.Kind)
	case typ.Package.Group != "" && !typ.Package.External:
		return Name(typ.Package.Group, typ.Package.Version, typ.Name)
	case typ.ID() == model.ObjectMeta:
		// A CRD has only a few of its fields.
		return util.ToRESTFriendlyName(model.MetaV1 + ".EmbeddedObjectMeta")
	}
	return util.ToRESTFriendlyName(typ.ID())
}

// Reference returns a schema that refers to a named one, with keywords of its own. OpenAPI ignores what stands beside
// $ref, so those need allOf.
func Reference(name string, keywords jsonval.Object) jsonval.Object {
	reference := jsonval.Object{"$ref": Prefix + name}
	if len(keywords) == 0 {
		return reference
	}
	schema := maps.Clone(keywords)
	schema["allOf"] = []any{reference}
	return schema
}

var notInName = regexp.MustCompile(`[^\w.-]`)

// Define adds a schema and returns its name, which has a number if a different schema has the wanted one.
func (set *Set) Define(wanted string, schema jsonval.Object) string {
	wanted = notInName.ReplaceAllString(wanted, "_")
	name := wanted
	for i := 2; set.Schemas[name] != nil && !jsonval.Equal(set.Schemas[name], schema); i++ {
		name = wanted + strconv.Itoa(i)
	}
	set.Schemas[name] = schema
	return name
}

// AddKind adds the schema of a kind, and of all that it uses, and returns its name. typ is nil where there is no spec.
func (set *Set) AddKind(name string, schema *openapi.Schema, typ *model.Type) string {
	if typ == nil {
		return set.Define(name, set.spellOut(schema, nil, name))
	}
	return set.defineObject(name, set.spellOut(schema, typ.Schema, name), typ.Schema)
}

// use returns a schema as it stands in its parent. source is what the spec says of it, or nil, and name is the name
// that an object without a type gets.
func (set *Set) use(schema *openapi.Schema, source *model.Schema, name string) jsonval.Object {
	typ := typeOf(source)
	if typ == nil {
		whole := set.spellOut(schema, source, name)
		if len(schema.Properties) == 0 {
			return whole
		}
		own := takeUseKeywords(whole)
		key := name[:strings.LastIndex(name, ".")] + jsonval.Text(whole)
		if set.unnamed[key] == "" {
			set.unnamed[key] = set.defineObject(name, whole, source)
		}
		return Reference(set.unnamed[key], own)
	}

	own := takeUseKeywords(keywordsOf(schema, source))
	if count := min(len(source.Rules), len(schema.Rules)); count > 0 {
		// The rules of the use come before those of the type.
		own[openapi.Validations] = (&openapi.Schema{Rules: schema.Rules[:count]}).JSON()[openapi.Validations]
		schema = schema.Clone()
		schema.Rules = append([]openapi.Rule(nil), schema.Rules[count:]...)
	}
	description := typ.Schema.Text("description")
	if own["description"] == description {
		delete(own, "description")
	}
	if name, isOpen := set.open[typ]; isOpen {
		return Reference(name, own)
	}
	name = notInName.ReplaceAllString(TypeName(typ), "_")
	set.open[typ] = name
	defer delete(set.open, typ)
	whole := set.spellOut(schema, source, name)
	takeUseKeywords(whole)
	if description != "" {
		whole["description"] = description
	}
	return Reference(set.defineObject(name, whole, source), own)
}

func (set *Set) defineObject(name string, schema jsonval.Object, source *model.Schema) string {
	name = set.Define(name, schema)
	if source != nil {
		set.Unions[name] = source.AllUnions()
	}
	return name
}

// typeOf returns the type whose name a schema goes by, or nil. A use that changes its type is not that type.
func typeOf(source *model.Schema) *model.Type {
	if source == nil || source.Type == nil {
		return nil
	}
	typ := source.Type
	if typ.Schema.MaxDepth > 0 || typ.Inline() && !typ.Package.External {
		return typ
	}
	for keyword := range source.Keywords {
		if !slices.Contains(useKeywords, keyword) {
			return nil
		}
	}
	isChanged := source.Elem != nil || len(source.Required) > 0 || len(source.Unions) > 0
	if isChanged || typ.Package.External && source.Underlying().Shape != model.Struct {
		return nil
	}
	return typ
}

// spellOut returns a schema with all its keywords, in which only the children can be references.
func (set *Set) spellOut(schema *openapi.Schema, source *model.Schema, name string) jsonval.Object {
	whole := keywordsOf(schema, source)
	if schema.Items != nil {
		whole["items"] = set.use(schema.Items, source.Element(), flect.Singularize(name))
	}
	if schema.AdditionalProperties != nil {
		whole["additionalProperties"] = set.use(schema.AdditionalProperties, source.Element(), name+"Value")
	}
	properties := jsonval.Object{}
	for _, property := range schema.PropertyNames() {
		var inner *model.Schema
		if field := source.Property(property); field != nil {
			inner = field.Schema
		}
		properties[property] = set.use(schema.Properties[property], inner, name+naming.Exported(property))
	}
	if len(properties) > 0 {
		whole["properties"] = properties
	}
	return whole
}

// keywordsOf returns a schema without its children. It has the description that the CRD may leave out to save space.
func keywordsOf(schema *openapi.Schema, source *model.Schema) jsonval.Object {
	node := schema.Clone()
	node.Items, node.AdditionalProperties, node.Properties = nil, nil, nil
	if node.Description == "" && source != nil {
		node.Description = source.Text("description")
	}
	return node.JSON()
}

func takeUseKeywords(schema jsonval.Object) jsonval.Object {
	taken := jsonval.Object{}
	for _, keyword := range useKeywords {
		if value, isStated := schema[keyword]; isStated {
			taken[keyword] = value
			delete(schema, keyword)
		}
	}
	return taken
}
