package model

import (
	"regexp"
	"strconv"
)

// Scalar is the OpenAPI form of a built-in scalar type.
type Scalar struct{ Type, Format string }

// Scalars has the built-in types that stand for an OpenAPI type and format, and nothing more.
var Scalars = map[string]Scalar{
	"string": {"string", ""}, "bytes": {"string", "byte"}, "time": {"string", "date-time"},
	"bool": {"boolean", ""}, "boolean": {"boolean", ""},
	"integer": {"integer", ""}, "int32": {"integer", "int32"}, "int64": {"integer", "int64"},
	"number": {"number", ""}, "float64": {"number", "double"},
}

// Basic describes a predeclared Go type.
type Basic struct {
	// Type is the OpenAPI type that it holds. Bits and Unsigned give the range of an integer.
	Type     string
	Bits     int
	Unsigned bool
}

// Basics has the predeclared Go types that JSON can hold.
var Basics = map[string]Basic{
	"string": {Type: "string"}, "[]byte": {Type: "string"}, "bool": {Type: "boolean"}, "float32": {Type: "number"},
	"float64": {Type: "number"},
	"int":     {"integer", 64, false}, "int8": {"integer", 8, false}, "int16": {"integer", 16, false},
	"int32": {"integer", 32, false},
	"int64": {"integer", 64, false}, "rune": {"integer", 32, false}, "byte": {"integer", 8, true},
	"uint":  {"integer", 64, true},
	"uint8": {"integer", 8, true}, "uint16": {"integer", 16, true}, "uint32": {"integer", 32, true},
	"uint64": {"integer", 64, true},
}

// Holds reports whether an integer is in the type's range.
func (b Basic) Holds(value int64) bool {
	if b.Unsigned {
		return value >= 0 && (b.Bits == 64 || value>>b.Bits == 0)
	}
	rest := value >> (b.Bits - 1)
	return rest == 0 || rest == -1
}

var structTag = regexp.MustCompile(`([^\s:"]+):("(?:[^"\\]|\\.)*")`)

// ParseTags splits a struct tag into its keys and values. reflect.StructTag cannot list its keys.
func ParseTags(tag string) map[string]string {
	tags := map[string]string{}
	for _, match := range structTag.FindAllStringSubmatch(tag, -1) {
		if value, err := strconv.Unquote(match[2]); err == nil {
			tags[match[1]] = value
		}
	}
	return tags
}
