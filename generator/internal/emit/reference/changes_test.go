package reference

import (
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/generator/internal/testutil/projecttest"
)

func TestAMoveInsideAListRenamesTheList(t *testing.T) {
	p := projecttest.Load(t, `{kindsmith: v1, group: a.example.com, version: v1, kinds: {Job: {storage: true, conversion: {service: a/b},
  spec: {properties: {steps: {items: {properties: {name: string, cmd: string}}}}}}}}
---
{group: a.example.com, version: v2, extends: v1, kinds: {Job: {moved: {"spec.steps[*].cmd": "spec.tasks[*].command"},
  spec: {properties: {steps: null, tasks: {items: {properties: {name: string, command: string}}}}}}}}`)
	kinds := p.API.Resources()[0].Versions
	want := []Change{{"`spec.tasks`", "Moved from `spec.steps`"}, {"`spec.tasks[*].command`", "Moved from `spec.steps[*].cmd`"}}
	if got := changes(kinds[0], kinds[1]); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
