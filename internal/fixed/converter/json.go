package converter

import (
	"encoding/json"
	"reflect"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Values are JSON as the API server decodes it, with int64 and float64 for numbers.

// absent stands for the value of a field that is not there, which differs from null.
var absent any = struct{}{}

func fieldOf(object map[string]any, name string) any {
	if value, isThere := object[name]; isThere {
		return value
	}
	return absent
}

// setField sets a field, or removes it if the value is absent.
func setField(object map[string]any, name string, value any) {
	if object[name] = value; value == absent {
		delete(object, name)
	}
}

// encode leaves <, > and & as they are: escaped, each would take six of the annotation's bytes.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What was decoded from JSON can be encoded.
	return strings.TrimSuffix(text.String(), "\n")
}

// decode returns the value of some JSON, or nil if that is malformed.
func decode(text string) (value any) {
	_ = utiljson.Unmarshal([]byte(text), &value)
	return value
}

// recode gives a value another Go type, through its JSON.
func recode(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(text, to)
}

func equal(a, b any) bool { return reflect.DeepEqual(a, b) }

// isZero reports whether Go decodes a value as the zero value with this JSON.
func isZero(value, zero any) bool {
	object, isObject := value.(map[string]any)
	zeros, isStruct := zero.(map[string]any)
	if !isObject || !isStruct {
		return equal(value, zero)
	}
	for name, inner := range object {
		if inner != nil && !isZero(inner, fieldOf(zeros, name)) {
			return false
		}
	}
	return true
}

// isBlank reports whether a value is null or a scalar's zero value.
func isBlank(value any) bool {
	return value == nil || value == "" || value == false || value == int64(0)
}
