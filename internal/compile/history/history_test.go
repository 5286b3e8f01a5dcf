package history_test

import (
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

const threeVersions = `
kindsmith: v1
group: a.example.com
version: v1
kinds:
  Job:
    storage: true
    conversion: {service: a/b}
    spec: {properties: {a.io/b: bool, wait: int32}}
---
group: a.example.com
version: v2
extends: v1
kinds:
  Job:
    moved: {'spec["a.io/b"]': spec.b}
    spec: {properties: {a.io/b: null, b: bool}}
---
group: a.example.com
version: v3
extends: v1
kinds:
  Job:
    spec: {properties: {wait: string}}
`

func TestHistoryIsInTheModel(t *testing.T) {
	group := projecttest.Load(t, threeVersions).API.Groups[0]
	resource := group.Resources[0]
	v1, v2, v3 := resource.Versions[0], resource.Versions[1], resource.Versions[2]
	if v1.Link != nil || v2.Neighbour != v1 || v3.Neighbour != v1 ||
		!slices.Equal(resource.Links, []*model.Link{v2.Link, v3.Link}) {
		t.Fatal("v2 and v3 are not both linked to v1, which they extend")
	}
	from, to := openapi.Path{"spec", "a.io/b"}, openapi.Path{"spec", "b"}
	if paths := v2.Moved[0].Paths; !slices.Equal(paths[model.Before], from) || !slices.Equal(paths[model.After], to) {
		t.Errorf("the move has the paths %q", paths)
	}
	if got, kept := v2.Link.Root.Follow(from); !kept || !got.Moved || !slices.Equal(got.Path, to) {
		t.Errorf("%s goes to %v", from, got)
	}
	if v2.Link.Root.Lossy || !v3.Link.Root.Lossy {
		t.Error("a rename loses nothing, and a changed type may")
	}
	var hooks []string
	for _, hook := range group.Hooks {
		hooks = append(hooks, hook.Name)
	}
	if want := []string{"convertJobSpecWaitV1ToV3", "convertJobSpecWaitV3ToV1"}; !slices.Equal(hooks, want) {
		t.Errorf("got the hooks %q, want %q", hooks, want)
	}
}
