package openapi

import (
	"reflect"
	"testing"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func TestEachFieldOfASchemaChangesTheDigest(t *testing.T) {
	values := []any{
		"1", int64(1), true, []any{"1"}, []any{int64(1)}, jsonval.Object{"url": "1"}, jsonval.Object{"type": "1"},
		jsonval.Object{"a": jsonval.Object{}}, jsonval.Object{"b": jsonval.Object{}},
		jsonval.Object{"a": jsonval.Object{"type": "1"}},
		[]any{jsonval.Object{"type": "1"}}, []any{jsonval.Object{"rule": "1"}},
	}
	schemas, fields := map[string]string{new(Schema).Digest(): "{}"}, map[string]bool{}
	for _, k := range keywords {
		for _, value := range values {
			s := &Schema{}
			if s.SetKeyword(k.name, value) != nil {
				continue
			}
			text := jsonval.Text(s.JSON())
			if other, seen := schemas[s.Digest()]; seen && other != text {
				t.Errorf("%s and %s have one digest", text, other)
			}
			schemas[s.Digest()] = text
			for field, value := range reflect.ValueOf(*s).Fields() {
				fields[field.Name] = fields[field.Name] || !value.IsZero()
			}
		}
	}
	for name, wasSet := range fields {
		if !wasSet {
			t.Errorf("no keyword has set the field %s", name)
		}
	}
}

func TestADigestDoesNotDependOnSharing(t *testing.T) {
	leaf := &Schema{Type: "string"}
	shared := &Schema{Properties: map[string]*Schema{"a": leaf, "b": leaf}}
	if copied := shared.MapSubschemas((*Schema).Clone); copied.Digest() != shared.Digest() {
		t.Error("a copy has another digest")
	}
}
