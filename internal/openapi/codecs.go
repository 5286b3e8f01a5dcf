package openapi

import (
	"fmt"
	"math"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// The codecs of the fields of Schema. An empty list or map is kept apart from an absent one.
var (
	text = scalar[string]("text")
	flag = scalar[bool]("true or false")

	anyValue = codec[any]{
		encode: func(value any, _ *Encoder) any { return value },
		decode: func(value any) (any, error) { return value, nil },
	}
	names = listOf(codec[string]{
		encode: func(name string, _ *Encoder) any { return name },
		decode: text.decode,
	})
	rule = codec[Rule]{
		encode: func(rule Rule, _ *Encoder) any { return encodeStruct(&rule) },
		decode: decodeStruct[Rule],
	}

	number       = optional(func(n *Number, _ *Encoder) any { return n.JSON() }, decodeNumber)
	count        = optional(func(n *int64, _ *Encoder) any { return *n }, decodeCount)
	subschema    = optional(func(s *Schema, e *Encoder) any { return e.Schema(s) }, DecodeSchema)
	properties   = codec[map[string]*Schema]{encodeProperties, decodeProperties}
	externalDocs = optional(
		func(docs *apiextensionsv1.ExternalDocumentation, _ *Encoder) any { return encodeStruct(docs) },
		decodeStruct[*apiextensionsv1.ExternalDocumentation],
	)
)

func as[T any](value any, expected string) (T, error) {
	typed, ok := value.(T)
	if !ok {
		return typed, fmt.Errorf("%s is not %s", brief(value), expected)
	}
	return typed, nil
}

func scalar[T comparable](expected string) codec[T] {
	return codec[T]{
		encode: func(value T, _ *Encoder) any {
			if value == *new(T) {
				return nil
			}
			return value
		},
		decode: func(value any) (T, error) { return as[T](value, expected) },
	}
}

func optional[T any](encode func(*T, *Encoder) any, decode func(any) (*T, error)) codec[*T] {
	return codec[*T]{
		encode: func(value *T, e *Encoder) any {
			if value == nil {
				return nil
			}
			return encode(value, e)
		},
		decode: decode,
	}
}

func listOf[T any](item codec[T]) codec[[]T] {
	return codec[[]T]{
		encode: func(items []T, e *Encoder) any {
			if items == nil {
				return nil
			}
			list := make([]any, len(items))
			for i := range items {
				list[i] = item.encode(items[i], e)
			}
			return list
		},
		decode: func(value any) ([]T, error) {
			list, err := as[[]any](value, "a list")
			items := make([]T, len(list))
			for i := 0; i < len(list) && err == nil; i++ {
				items[i], err = item.decode(list[i])
			}
			return items, err
		},
	}
}

func decodeNumber(value any) (*Number, error) {
	if n := NumberOf(value); n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("%s is not a number", brief(value))
}

func decodeCount(value any) (*int64, error) {
	if n, isFloat := value.(float64); isFloat && n == math.Trunc(n) && math.Abs(n) < math.MaxInt64 {
		value = int64(n)
	}
	n, err := as[int64](value, "a whole number")
	return &n, err
}

func encodeProperties(schemas map[string]*Schema, e *Encoder) any {
	if schemas == nil {
		return nil
	}
	object := make(jsonval.Object, len(schemas))
	for name, s := range schemas {
		object[name] = e.Schema(s)
	}
	return object
}

func decodeProperties(value any) (map[string]*Schema, error) {
	object, err := as[jsonval.Object](value, "an object")
	if err != nil {
		return nil, err
	}
	schemas := make(map[string]*Schema, len(object))
	for _, name := range jsonval.Keys(object) {
		if schemas[name], err = DecodeSchema(object[name]); err != nil {
			return nil, fmt.Errorf("%q: %w", name, err)
		}
	}
	return schemas, nil
}

// decodeStruct tells upper from lower case in keys, as the server does and encoding/json does not.
func decodeStruct[T any](value any) (decoded T, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	return decoded, err
}

func encodeStruct[T any](value *T) jsonval.Object {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(value)
	if err != nil {
		// It fails only on Go types that JSON does not have.
		panic(err)
	}
	return object
}

// DecodeRule reads a rule whose keys have been checked.
func DecodeRule(object jsonval.Object) Rule {
	decoded, _ := rule.decode(object)
	return decoded
}

// EncodeRule returns a rule as it stands in a CRD.
func EncodeRule(r Rule) jsonval.Object { return encodeStruct(&r) }
