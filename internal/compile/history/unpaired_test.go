package history_test

import (
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
)

func TestAMoveToNullLeavesAFieldUnpaired(t *testing.T) {
	const versions = `kindsmith: v1
output: {module: example.com/m}
group: a.example.com
version: v1
kinds:
  Task:
    conversion: {service: a/b}
    spec:
      properties: {wait: int32, size: int32, steps: list<Step>}
types:
  Step: {properties: {name: string, wait: int32}}
---
group: a.example.com
version: v2
extends: v1
kinds:
  Task:
    storage: true
    moved: `
	paths := []string{"spec.wait", "spec.size", "spec.steps[*].name", "spec.steps[*].wait"}
	// No unpaired path means that the moves are an error.
	for moved, unpaired := range map[string][]string{
		`{spec.wait: null}`:                       {"spec.wait"},
		`{"spec.steps[*].wait": null}`:            {"spec.steps[*].wait"},
		`{spec.steps: null}`:                      {"spec.steps[*].name", "spec.steps[*].wait"},
		`{spec.wait: null, spec.size: spec.wait}`: {"spec.wait"},
		`{spec.wiat: null}`:                       nil,
		`{"spec.steps[*]": null}`:                 nil,
		`{spec: null, spec.size: spec.wait}`:      nil,
	} {
		files := input.Memory{"kindsmith.yaml": []byte(versions + moved)}
		p, err := compile.Load("kindsmith.yaml", compile.Options{Files: files})
		if err != nil {
			t.Fatal(err)
		}
		if problems := p.Diags.Sorted(); unpaired == nil || len(problems) > 0 {
			if unpaired != nil || !p.Failed() || problems[0].Code != diag.Moved {
				t.Errorf("%s: got %v", moved, problems)
			}
			continue
		}
		for _, text := range paths {
			path, _ := openapi.ParsePath(text)
			if _, paired := p.API.Resources()[0].Links[0].Root.Follow(path); paired == slices.Contains(unpaired, text) {
				t.Errorf("%s: %s is paired: %t", moved, text, paired)
			}
		}
	}
}
