package resolve

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile/gonames"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

var structureKeys = []string{"properties", "embeds", "additionalProperties", "items"}

// crdTypes are the types that a schema from a CRD can state.
var crdTypes = []string{"", "string", "integer", "number", "boolean", "object", "array"}

// checkStructureKeys reports the structure keys that do not go with a type.
// Where a CRD could have them, they are kept with a warning.
func (r *schemaReader) checkStructureKeys(s *model.Schema, block spec.Block, typeName string, allowed ...string) {
	const hint = "`items` describes the elements of a list, `additionalProperties` the values of a map, and " +
		"`properties` the fields of an object"
	for _, key := range structureKeys {
		switch entry := block.Get(key); {
		case entry.Node == nil || slices.Contains(allowed, key):
		case key != "embeds" && slices.Contains(crdTypes, block.Text("type")):
			r.diags.Warnf(entry.Pos, diag.InertKeyword, "%q has no effect on the type %s", key, typeName).WithHint(hint)
			alone := &yamldoc.Node{
				Kind: yamldoc.Mapping, Pos: entry.Pos, Pairs: []yamldoc.Pair{{Key: key, Pos: entry.Pos, Value: entry.Node}},
			}
			setKeyword(s, key, (&valueReader{keyReader: r.keyReader}).junctor(alone, nil)[key], entry.Pos)
		default:
			r.diags.Errorf(entry.Pos, diag.Conflict, "%q does not go with the type %s", key, typeName).WithHint(hint)
		}
	}
}

// untyped shapes a schema that states no type.
func (r *schemaReader) untyped(s *model.Schema, block spec.Block, at schemaContext) {
	preserve := block.Get("preserveUnknownFields")
	isRoot := at.isRoot()
	switch {
	case preserve.Value == true && preserve.Written == openapi.PreserveUnknown && !isSet(block.Flag("embeddedResource")):
		if !isRoot {
			r.freeForm(s, block, at)
			return
		}
		r.object(s, block, at)
		// Null also overrules the type of the embedded TypeMeta.
		setKeyword(s, "type", nil, at.pos)
	case isSet(block.Flag(openapi.IntOrString)) && !isRoot:
		r.checkStructureKeys(s, block, "int-or-string")
		r.intOrStringByKeyword(s, block, at)
	case isRoot, block.Has("properties"), block.Has("embeds"), block.Has("additionalProperties"),
		block.Has("embeddedResource"):
		r.object(s, block, at)
	case block.Has("items"):
		r.collection(s, "list", nil, block, at)
	case preserve.Value == true:
		r.freeForm(s, block, at)
	default:
		r.diags.Errorf(at.pos, diag.MissingKey, "the schema needs a type").
			WithHint("add `type`, such as string or any, or `properties`")
		breakSchema(s)
	}
}

// freeForm shapes a value of any JSON type. What the schema says of its inside holds only if it has one.
func (r *schemaReader) freeForm(s *model.Schema, block spec.Block, at schemaContext) {
	at.jsonOnly = true
	switch {
	case block.Has("items"):
		r.collection(s, "list", nil, block, at)
	case slices.ContainsFunc(structureKeys, block.Has):
		r.object(s, block, at)
	}
	delete(s.Keywords, "type")
	setKeyword(s, openapi.PreserveUnknown, true, at.pos)
	s.As = r.library(model.RawExtension)
}

// collection shapes a list, set or map. element is nil where the elements state their own type.
func (r *schemaReader) collection(
	s *model.Schema, collection string, element *typeUse, block spec.Block, at schemaContext,
) {
	key, wireType, suffix := "items", "array", "Item"
	s.Shape = model.List
	switch collection {
	case "map":
		key, wireType, suffix = "additionalProperties", "object", "Value"
		s.Shape, s.Key = model.Map, r.keyType(block.Block("go").Get("keyType").Node, at)
	case "set":
		setKeyword(s, openapi.ListType, "set", at.pos)
	}
	setKeyword(s, "type", wireType, block.Get("type").Pos.Or(at.pos))
	entry := block.Get(key)
	if s.Shape != model.Map || len(block.Get("properties").Node.Entries()) > 0 || block.Has("embeds") ||
		block.Has("items") {
		r.checkStructureKeys(s, block, collection+"<…>", key)
	}
	if _, isFlag := entry.Value.(bool); isFlag || entry.Node == nil && element == nil {
		r.diags.Errorf(entry.Pos.Or(at.pos), diag.MissingKey, "the %s needs a schema under %q", collection, key).
			WithHint("or write the type as %s<T>", collection)
		breakSchema(s)
		return
	}
	inner := at.child(entry.Pos, at.name)
	inner.implied, inner.named = element, at.named
	if at.declares != nil {
		inner.name += suffix
	}
	innerBlock := r.read(entry.Node, inner)
	s.Elem = r.schema(innerBlock, inner)
	r.elementSettings(s.Elem, innerBlock)
}

func (r *schemaReader) elementSettings(element *model.Schema, block spec.Block) {
	if required := block.Get("required"); required.Value == true {
		r.diags.Errorf(required.Pos, diag.Conflict, "`required: true` is for a property, and this is an element").
			WithHint("put it on the list or map, or use minItems")
	}
	settings := block.Block("go")
	if element.Type != nil && element.Type.Inline() {
		r.annotate(element.Type, settings)
	}
	r.pointerElements[element] = settings.Flag("pointer")
}

// object shapes a struct, a map, or an object of free form.
func (r *schemaReader) object(s *model.Schema, block spec.Block, at schemaContext) {
	additional := block.Get("additionalProperties")
	_, isFlag := additional.Value.(bool)
	hasFields := len(block.Get("properties").Node.Entries()) > 0 || block.Has("embeds") || at.isRoot()
	if additional.Node != nil && !isFlag && !hasFields {
		r.collection(s, "map", nil, block, at)
		return
	}
	r.checkStructureKeys(s, block, "object", "properties", "embeds", "additionalProperties")
	setKeyword(s, "type", "object", block.Get("type").Pos.Or(at.pos))
	switch {
	case additional.Node != nil && additional.Value != true && hasFields:
		r.diags.Errorf(additional.Pos, diag.CRDRefused,
			"the server does not take `additionalProperties` beside `properties`").
			WithHint("remove it: unknown fields are dropped by themselves, and `preserveUnknownFields: true` keeps them")
	case isFlag:
		setKeyword(s, "additionalProperties", additional.Value, additional.Pos)
	}
	isOpen := additional.Value == true || isSet(block.Flag("preserveUnknownFields")) ||
		isSet(block.Flag("embeddedResource"))
	// An empty `properties` asks for a struct.
	if isOpen && !hasFields && !block.Has("properties") {
		s.As = r.library(model.RawExtension)
		return
	}
	s.Shape = model.Struct
	for _, node := range block.Get("embeds").Node.Elements() {
		s.Fields = append(s.Fields, r.field(yamldoc.Pair{Pos: node.Pos, Value: node}, true, at))
	}
	union := block.Block("union")
	for _, pair := range block.Get("properties").Node.Entries() {
		if r.tooLarge() {
			return
		}
		s.Fields = append(s.Fields, r.field(withImpliedEnum(pair, union), false, at))
	}
}

// fieldSettings is what the spec says about a field's Go side. shapeFields decides the rest.
type fieldSettings struct {
	pointer *bool
	// values is set where the document opts out of pointers, and tagged where the spec states the JSON options.
	values, tagged bool
	// omitEmpty is set where the document opts out of omitzero.
	omitEmpty bool
}

func (r *schemaReader) field(pair yamldoc.Pair, inline bool, parent schemaContext) *model.Field {
	at := parent.child(pair.Pos, "")
	at.isProperty = true
	block := r.read(pair.Value, at)
	settings := block.Block("go")
	field := &model.Field{
		Name: pair.Key, Pos: at.pos, Required: block.Get("required").Value == true,
		Embedded: inline || isSet(settings.Flag("embedded")), Markers: r.markers(settings),
		Comment: settings.Text("comment"), Gate: r.gate(block.Get("gate").Node),
	}
	if !inline && !naming.FitsJSONTag(pair.Key) && !at.jsonOnly {
		r.diags.Errorf(at.pos, diag.InvalidName, "no Go JSON tag can hold the property name %q", pair.Key).
			WithHint("rename it, or hold its object as raw JSON with `go: {type: runtime.RawExtension}`")
		field.Name = cmp.Or(field.Name, " ")
	}
	field.GoName = gonames.FieldName(pair.Key, parent.isRoot())
	if at.pkg == nil && settings.Has("name") {
		field.GoName = settings.Text("name")
	} else {
		field.GoName = r.identifier(settings.Get("name").Node, field.GoName)
	}
	at.name = parent.name + field.GoName
	if inline {
		at.name = parent.name + "Embedded"
	}
	field.Schema = r.schema(block, at)
	tagged := r.readTags(field, settings.Get("tags").Node)
	r.fields[field] = fieldSettings{
		pointer: settings.Flag("pointer"), values: at.values, omitEmpty: at.omitEmpty, tagged: tagged,
	}
	return field
}
