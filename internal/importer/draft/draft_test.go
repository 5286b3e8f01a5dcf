package draft

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

const thing = `kindsmith: v1
group: a.example.com
version: v1
kinds: {Thing: {spec: {type: Pair}}}
types:
  Pair:
    properties:
      a: {type: string, description: First.}
      b: {type: string, description: Second.}
`

func load(t *testing.T, text string) *Draft {
	t.Helper()
	dir := t.TempDir()
	d := &Draft{
		Path:    filepath.Join(dir, "kindsmith.yaml"),
		Options: compile.Options{Types: typereader.NewSource(dir, nil), WithoutModule: true},
	}
	d.Documents, _ = yamldoc.Parse(d.Path, []byte(text), yamldoc.Spec, diag.Sources{}, new(diag.List))
	d.Load()
	return d
}

func TestTryKeepsOnlyEditsThatLeaveTheAPITheSame(t *testing.T) {
	set := func(key string, value any) func(*yamldoc.Node) {
		return func(fields *yamldoc.Node) { fields.Get("a").Set(key, yamldoc.FromJSON(value)) }
	}
	rename := set("go", map[string]any{"name": "Other"})
	swapPointers := set("go", map[string]any{"pointer": false})
	for name, c := range map[string]struct {
		edit          func(fields *yamldoc.Node)
		keepsGo, want bool
	}{
		"another order of fields":     {func(fields *yamldoc.Node) { slices.Reverse(fields.Pairs) }, true, true},
		"an error":                    {set("type", "strng"), false, false},
		"another CRD":                 {set("maxLength", int64(3)), false, false},
		"another Go name, if free":    {rename, false, true},
		"another Go name, if kept":    {rename, true, false},
		"another Go type, if kept":    {swapPointers, true, false},
		"another Go comment, if kept": {set("go", map[string]any{"comment": "More."}), true, false},
	} {
		t.Run(name, func(t *testing.T) {
			d := load(t, thing)
			d.KeepsGo = c.keepsGo
			fields, project := d.Documents[0].Get("types", "Pair", "properties"), d.Project
			before := string(specwrite.Marshal(d.Documents...))
			if got := d.Try(func() { c.edit(fields) }, d.same); got != c.want {
				t.Fatalf("kept is %t", got)
			}
			if c.want {
				return
			}
			if diff := cmp.Diff(before, string(specwrite.Marshal(d.Documents...))); diff != "" {
				t.Errorf("the edit was not taken back:\n%s", diff)
			}
			if d.Project != project || d.Documents[0].Get("types", "Pair", "properties") != fields {
				t.Error("the project or a node was replaced")
			}
		})
	}
}

func TestLocate(t *testing.T) {
	d := load(t, thing+"---\ngroup: a.example.com\nversion: v2\ntypes: {Bad: {properties: {a: string, b: strng}}}\n")
	document, keys := d.Locate(d.Project.Report()[0].Pos)
	if got := strings.Join(keys, "."); document != 1 || got != "types.Bad.properties.b" {
		t.Errorf("got %s in document %d", got, document)
	}
}
