package openapi

import (
	"fmt"
	"iter"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// keyword connects a key of a schema's JSON with its field.
type keyword struct {
	name string
	// get returns nil if the keyword is absent.
	get func(*Schema, *Encoder) any
	// set takes nil to remove the keyword.
	set func(*Schema, any) error
}

// codec converts a field of type T to and from JSON. encode returns nil for the zero value.
type codec[T any] struct {
	encode func(T, *Encoder) any
	decode func(any) (T, error)
}

func (c codec[T]) keyword(name string, field func(*Schema) *T) keyword {
	return keyword{
		name: name,
		get:  func(s *Schema, e *Encoder) any { return c.encode(*field(s), e) },
		set: func(s *Schema, value any) (err error) {
			var decoded T
			if value != nil {
				decoded, err = c.decode(value)
			}
			*field(s) = decoded
			return err
		},
	}
}

var (
	keywords      []keyword
	keywordByName = map[string]keyword{}
)

// The table is filled in init because subschemas make it refer to itself.
func init() {
	keywords = []keyword{
		text.keyword("type", func(s *Schema) *string { return &s.Type }),
		text.keyword("format", func(s *Schema) *string { return &s.Format }),
		text.keyword("title", func(s *Schema) *string { return &s.Title }),
		text.keyword("description", func(s *Schema) *string { return &s.Description }),
		externalDocs.keyword("externalDocs", func(s *Schema) **apiextensionsv1.ExternalDocumentation {
			return &s.ExternalDocs
		}),
		flag.keyword("nullable", func(s *Schema) *bool { return &s.Nullable }),
		anyValue.keyword("default", func(s *Schema) *any { return &s.Default }),
		anyValue.keyword("example", func(s *Schema) *any { return &s.Example }),
		listOf(anyValue).keyword("enum", func(s *Schema) *[]any { return &s.Enum }),
		number.keyword("minimum", func(s *Schema) **Number { return &s.Minimum }),
		number.keyword("maximum", func(s *Schema) **Number { return &s.Maximum }),
		number.keyword("multipleOf", func(s *Schema) **Number { return &s.MultipleOf }),
		flag.keyword("exclusiveMinimum", func(s *Schema) *bool { return &s.ExclusiveMinimum }),
		flag.keyword("exclusiveMaximum", func(s *Schema) *bool { return &s.ExclusiveMaximum }),
		count.keyword("minLength", func(s *Schema) **int64 { return &s.MinLength }),
		count.keyword("maxLength", func(s *Schema) **int64 { return &s.MaxLength }),
		text.keyword("pattern", func(s *Schema) *string { return &s.Pattern }),
		subschema.keyword("items", func(s *Schema) **Schema { return &s.Items }),
		count.keyword("minItems", func(s *Schema) **int64 { return &s.MinItems }),
		count.keyword("maxItems", func(s *Schema) **int64 { return &s.MaxItems }),
		flag.keyword("uniqueItems", func(s *Schema) *bool { return &s.UniqueItems }),
		text.keyword(ListType, func(s *Schema) *string { return &s.ListType }),
		names.keyword(ListMapKeys, func(s *Schema) *[]string { return &s.ListMapKeys }),
		properties.keyword("properties", func(s *Schema) *map[string]*Schema { return &s.Properties }),
		names.keyword("required", func(s *Schema) *[]string { return &s.Required }),
		{"additionalProperties", getAdditional, setAdditional},
		count.keyword("minProperties", func(s *Schema) **int64 { return &s.MinProperties }),
		count.keyword("maxProperties", func(s *Schema) **int64 { return &s.MaxProperties }),
		text.keyword(MapType, func(s *Schema) *string { return &s.MapType }),
		flag.keyword(PreserveUnknown, func(s *Schema) *bool { return &s.PreserveUnknown }),
		flag.keyword(EmbeddedResource, func(s *Schema) *bool { return &s.EmbeddedResource }),
		flag.keyword(IntOrString, func(s *Schema) *bool { return &s.IntOrString }),
		listOf(subschema).keyword("allOf", func(s *Schema) *[]*Schema { return &s.AllOf }),
		listOf(subschema).keyword("anyOf", func(s *Schema) *[]*Schema { return &s.AnyOf }),
		listOf(subschema).keyword("oneOf", func(s *Schema) *[]*Schema { return &s.OneOf }),
		subschema.keyword("not", func(s *Schema) **Schema { return &s.Not }),
		listOf(rule).keyword(Validations, func(s *Schema) *[]Rule { return &s.Rules }),
	}
	for _, k := range keywords {
		keywordByName[k.name] = k
	}
}

func getAdditional(s *Schema, e *Encoder) any {
	if s.AllowsAdditional != nil {
		return *s.AllowsAdditional
	}
	return subschema.encode(s.AdditionalProperties, e)
}

func setAdditional(s *Schema, value any) (err error) {
	s.AdditionalProperties, s.AllowsAdditional = nil, nil
	if allows, isFlag := value.(bool); isFlag {
		s.AllowsAdditional = &allows
	} else if value != nil {
		s.AdditionalProperties, err = DecodeSchema(value)
	}
	return err
}

// Keyword returns a keyword's value as JSON, or nil. It is for code that treats many keywords alike.
func (s *Schema) Keyword(name string) any {
	if k, known := keywordByName[name]; known {
		return k.get(s, new(Encoder))
	}
	return nil
}

// SetKeyword sets a keyword from JSON, or removes it if value is nil. As the API server does, it drops an unknown one.
func (s *Schema) SetKeyword(name string, value any) error {
	if k, known := keywordByName[name]; known {
		if err := k.set(s, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// Keywords yields each keyword of the node as JSON, apart from properties and the schema of its Element.
func (s *Schema) Keywords() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		own, encoder := *s, new(Encoder)
		own.Properties, own.Items, own.AdditionalProperties = nil, nil, nil
		for _, k := range keywords {
			if value := k.get(&own, encoder); value != nil && !yield(k.name, value) {
				return
			}
		}
	}
}

// DecodeSchema reads a schema from decoded JSON. null is the empty schema.
func DecodeSchema(value any) (*Schema, error) {
	object, err := as[jsonval.Object](value, "an object")
	if err != nil && value != nil {
		return nil, err
	}
	s := &Schema{}
	for _, name := range jsonval.Keys(object) {
		if err := s.SetKeyword(name, object[name]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// JSON returns the schema as it stands in a CRD. The result shares values with s, and must not be changed below its
// first level.
func (s *Schema) JSON() jsonval.Object { return new(Encoder).Schema(s) }

// Encoder turns schemas into JSON, and keeps shared subtrees shared. The zero value is ready to use.
type Encoder struct {
	done map[*Schema]jsonval.Object
}

// Schema returns a schema as JSON, or nil for nil.
func (e *Encoder) Schema(s *Schema) jsonval.Object {
	if object, known := e.done[s]; known || s == nil {
		return object
	}
	object := jsonval.Object{}
	for _, k := range keywords {
		if value := k.get(s, e); value != nil {
			object[k.name] = value
		}
	}
	if e.done == nil {
		e.done = map[*Schema]jsonval.Object{}
	}
	e.done[s] = object
	return object
}
