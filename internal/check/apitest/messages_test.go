package apitest

import (
	"strings"
	"testing"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func TestTheServerUsesTheseWords(t *testing.T) {
	const twoFields = "properties: {a: any, b: any}"
	for _, c := range []struct{ schema, value, want string }{
		{"type: int32, minimum: 2", "1", beforeDetail + messageParts["minimum"]},
		{"type: int32, maximum: 2", "3", beforeDetail + messageParts["maximum"]},
		{"type: int32, multipleOf: 2", "3", messageParts["multipleOf"]},
		{"type: string, minLength: 2", "a", messageParts["minLength"]},
		{"type: string, maxLength: 2", "abc", messageParts["maxLength"]},
		{"type: string, pattern: a", "b", messageParts["pattern"] + " 'a'"},
		{"type: string, enum: [a]", "b", messageParts["enum"]},
		{"type: list<int32>, minItems: 1", "[]", messageParts["minItems"]},
		{"type: list<int32>, maxItems: 1", "[1, 2]", messageParts["maxItems"]},
		{"type: map<int32>, minProperties: 1", "{}", messageParts["minProperties"]},
		{"type: map<int32>, maxProperties: 1", "{a: 1, b: 2}", messageParts["maxProperties"]},
		{"required: [a], " + twoFields, "{}", requiredMessagePart},
		{"atMostOneOf: [a, b], " + twoFields, "{a: 1, b: 2}", junctorMessagePart},
		{"type: bool, validations: [self]", "false", beforeRule + "self"},
	} {
		t.Run(c.schema, func(t *testing.T) {
			p := projecttest.Load(t, "{kindsmith: v1, group: a.io, version: v1, kinds: {A: {spec: {"+c.schema+"}}}}")
			var object jsonval.Object
			text := "apiVersion: a.io/v1\nkind: A\nmetadata: {name: a}\nspec: " + c.value
			if err := utilyaml.Unmarshal([]byte(text), &object); err != nil {
				t.Fatal(err)
			}
			problems := server.NewValidator(p.CRDs[0].CRD, 0).Create(object).Problems
			if len(problems) == 0 || !strings.Contains(problems[0].Message, c.want) {
				t.Errorf("got %v, want %q", problems, c.want)
			}
		})
	}
}
