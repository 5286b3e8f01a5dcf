package spec

import (
	"testing"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func TestColumnsFollowMoves(t *testing.T) {
	patch := yamldoc.FromJSON(jsonval.Object{"moved": jsonval.Object{
		"spec.size":          "spec.volume.size",
		"spec.steps[*].cmd":  "spec.tasks[*].command",
		"spec.pools[*].size": jsonval.Object{"to": "spec.pools[*].count", "unit": "Mi"},
		"spec.owner":         `spec["a.io/owner"]`,
		"spec.mode":          jsonval.Object{"values": jsonval.Object{"ro": "ReadOnly"}},
	}})
	for path, want := range map[string]string{
		".spec.size":                        ".spec.volume.size",
		".spec.sizes":                       ".spec.sizes",
		".spec.mode":                        ".spec.mode",
		".spec.owner":                       `.spec.a\.io/owner`,
		".spec.steps[0].cmd":                ".spec.tasks[0].command",
		".spec.steps[*].name":               ".spec.tasks[*].name",
		`.spec.steps[?(@.cmd=="a.b]")].cmd`: `.spec.tasks[?(@.command=="a.b]")].command`,
		".spec.pools.main.size":             ".spec.pools.main.count",
		`.metadata.labels.a\.io/b`:          `.metadata.labels.a\.io/b`,
		"..size":                            "..size",
	} {
		kind := yamldoc.FromJSON(jsonval.Object{"printerColumns": []any{jsonval.Object{"jsonPath": path}}})
		if got := FollowMoves(kind, patch).Get("printerColumns").Items[0].Get("jsonPath").Text; got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
}
