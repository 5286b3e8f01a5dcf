// Package specschema describes the spec format to people and editors, from the tables that the reader itself uses.
package specschema

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"regexp"

	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// FileName is the name under which `init` saves the JSON Schema beside a spec.
const FileName = "kindsmith.schema.json"

// flagWords matches YAML 1.1's booleans, which the reader takes and an editor sees as text.
const flagWords = `^([yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF)$`

// snippetLines matches one completion as the encoder spreads it over several lines.
var snippetLines = regexp.MustCompile(`\{\s+("body": .*,)\s+("label": .*")\s+\}`)

// JSONSchema returns a draft-07 JSON Schema of one document of a spec.
// It validates form alone, and accepts every document that the reader accepts.
func JSONSchema() ([]byte, error) {
	root := builder{}.section(spec.Document)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["$comment"] = "The form of a kindsmith spec. `kindsmith schema` prints it."
	root["type"] = []string{"object", "null"}

	schema := builder{}.section(spec.Schema)
	// Each alternative validates a bare type alike, so that an editor's message is right whichever it picks.
	// They are alternatives so that it does not offer types among the keys of a mapping.
	schema["type"] = []string{"object", "string", "null"}
	schema["pattern"], schema["patternErrorMessage"] = typePattern, typeAdvice
	root["definitions"] = jsonval.Object{
		"schema": jsonval.Object{"anyOf": []jsonval.Object{schema, reference("type")}},
		"type":   typeExpression(),
	}

	return encode(root)
}

// TestsFileName is FileName for API tests.
const TestsFileName = "kindsmith.tests.schema.json"

// TestsJSONSchema is JSONSchema for a file of API tests.
func TestsJSONSchema() ([]byte, error) {
	root := builder{whole: true}.section(spec.TestFile)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["$comment"] = "The form of a file of API tests. `kindsmith schema --tests` prints it."
	root["type"] = "object"
	return encode(root)
}

func encode(root jsonval.Object) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(root)
	return snippetLines.ReplaceAll(out.Bytes(), []byte("{$1 $2}")), err
}

// builder describes the values at one place in a document.
type builder struct {
	// whole is set inside a list, which `extends` replaces whole. Anywhere else a mapping may be
	// a merge patch, so no key is needed.
	whole bool
}

func (b builder) section(section *spec.Section) jsonval.Object {
	properties := jsonval.Object{}
	described := jsonval.Object{"properties": properties, "additionalProperties": false}
	var needed []string
	for ; section != nil; section = section.Also {
		for _, key := range section.Keys {
			required := key.Needed && b.whole
			if required {
				needed = append(needed, key.Name)
			}
			property := b.value(key.Value, !required)
			property["description"], property["markdownDescription"] = key.Doc, key.Doc
			properties[key.Name] = property
			if key.Long != "" {
				long := maps.Clone(property)
				long["doNotSuggest"] = true
				properties[key.Long] = long
			}
		}
	}
	if needed != nil {
		described["required"] = needed
	}
	return described
}

// value describes what a key takes. Null is allowed where it removes an inherited value.
func (b builder) value(value spec.Value, nullable bool) jsonval.Object {
	typed := func(described jsonval.Object, types ...string) jsonval.Object {
		if nullable {
			types = append(types, "null")
		}
		described["type"] = types
		return described
	}
	switch value.Form {
	case spec.TextForm, spec.ScalarForm:
		return scalar(value.Choices, nullable)
	case spec.FlagForm:
		words := jsonval.Object{"pattern": flagWords, "patternErrorMessage": "Write true or false."}
		return typed(words, "boolean", "string")
	case spec.CountForm:
		return typed(jsonval.Object{"minimum": 0}, "integer")
	case spec.IntegerForm:
		return typed(jsonval.Object{"minimum": math.MinInt32, "maximum": math.MaxInt32}, "integer")
	case spec.NumberForm:
		return typed(jsonval.Object{}, "number")
	case spec.TypeForm:
		return jsonval.Object{"anyOf": []jsonval.Object{reference("type"), {"type": "null"}}}
	case spec.SchemaForm:
		// Draft-07 ignores whatever stands beside a $ref, a description too.
		return jsonval.Object{"allOf": []jsonval.Object{reference("schema")}}
	case spec.KindForm:
		return typed(b.section(spec.Kind), "object")
	case spec.ObjectForm:
		return typed(b.section(value.Section), "object")
	case spec.ListForm:
		return typed(jsonval.Object{"items": builder{whole: true}.value(value.Of[0], false)}, "array")
	case spec.MapForm:
		return typed(jsonval.Object{"additionalProperties": b.value(value.Of[0], true)}, "object")
	case spec.EitherForm:
		var alternatives []jsonval.Object
		for _, alternative := range value.Of {
			alternatives = append(alternatives, b.value(alternative, nullable))
		}
		return jsonval.Object{"anyOf": alternatives}
	default:
		return jsonval.Object{}
	}
}

func scalar(choices []string, nullable bool) jsonval.Object {
	allowed, refused := jsonval.List(choices), []string{"object", "array"}
	if nullable {
		allowed = append(allowed, nil)
	} else {
		refused = append(refused, "null")
	}
	if choices != nil {
		return jsonval.Object{"enum": allowed}
	}
	// Any scalar is text. Said with a list of types, that would make editors offer true and false.
	return jsonval.Object{"anyOf": []jsonval.Object{{"type": "string"}, {"not": jsonval.Object{"type": refused}}}}
}

func reference(definition string) jsonval.Object {
	return jsonval.Object{"$ref": "#/definitions/" + definition}
}
