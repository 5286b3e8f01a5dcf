package specwrite

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func parse(t *testing.T, text string, dialect yamldoc.Dialect) []*yamldoc.Node {
	t.Helper()
	var diags diag.List
	nodes, _ := yamldoc.Parse("f", []byte(text), dialect, diag.Sources{}, &diags)
	if diags.Errors() > 0 {
		t.Fatalf("%v in\n%s", diags.Sorted(), text)
	}
	return nodes
}

func TestMarshal(t *testing.T) {
	got := Marshal(parse(t, `{types: {A: {properties: {b: {type: string},
a: {enum: [on, "1.0", 1Gi], default: {type: x}, type: string}}, description: "one\ntwo"},
  B: {type: list<A>}}, group: a.io, kindsmith: v1}`, yamldoc.Spec)...)
	const want = `kindsmith: v1
group: a.io

types:
  A:
    description: |-
      one
      two
    properties:
      b: string
      a: {type: string, default: {type: x}, enum: ["on", "1.0", 1Gi]}

  B: list<A>
`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestEveryValueReadsBackExactly(t *testing.T) {
	pieces := []string{
		"a", "on", "y", "null", "~", "1", "0", "e", "x", "o", "_", ".", "inf", "-", "---",
		":", " ", "  ", "\n", "\t", "\r", "#", ",", "[", "}", "?", "'", `"`, `\`,
		"<<", "=", "*", "&", "!", "|", ">", "%", "é", "\u0085", "\u00a0", "\u2028", "\ufeff", "\x00",
		"2001-01-01", strings.Repeat("long words ", 20) + "end", strings.Repeat("k", 1100),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var value string
		for range random.IntN(5) {
			value += pieces[random.IntN(len(pieces))]
		}
		nested := []any{value, []any{value, int64(1<<63 - 1), 1e21, 0.5, nil}, jsonval.Object{}}
		want := jsonval.Object{"description": value, "go": jsonval.Object{value: nested}}
		written := string(Marshal(yamldoc.FromJSON(want)))
		if got := parse(t, written, yamldoc.Manifest)[0].JSON(); !cmp.Equal(got, any(want)) {
			t.Fatalf("%q was written as\n%s", value, written)
		}
	}
}

func TestLargeSpecsAreSplit(t *testing.T) {
	var fields strings.Builder
	for i := range longestFile {
		fmt.Fprintf(&fields, "f%d: string, ", i)
	}
	files := Files("out/my[1].yaml", parse(t, `{kindsmith: v1, group: ../../a.io, version: v1, description: Once.,
  kinds: {A: {spec: Own, status: Shared}, ../B: {spec: list<Shared>}},
types: {Own: {properties: {`+fields.String()+`}}, Shared: string}}`, yamldoc.Spec))
	var got []string
	for _, file := range files {
		document := parse(t, string(file.Content), yamldoc.Spec)[0]
		got = append(got, fmt.Sprint(filepath.ToSlash(file.Path), document.Keys(), document.Get("types").Keys()))
	}
	want := []string{
		"out/my[1].yaml[kindsmith include] []",
		"out/my[1].d/a.io/v1/a.yaml[group version description kinds types] [Own]",
		"out/my[1].d/a.io/v1/b.yaml[group version kinds] []",
		"out/my[1].d/a.io/v1/types.yaml[group version types] [Shared]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSave(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	root := output.File{Path: filepath.Join(dir, "s.yaml"), Content: []byte("root")}
	included := output.File{Path: filepath.Join(dir, "s.d", "a.yaml"), Content: []byte("a")}
	if err := Save([]output.File{root}, false); err != nil {
		t.Fatal(err)
	}
	if err := Save([]output.File{root, included}, false); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Errorf("replacing a spec gives %v", err)
	}
	if err := os.Symlink(outside, filepath.Join(dir, "s.d")); err != nil {
		t.Fatal(err)
	}
	root.Content = []byte("new")
	if err := Save([]output.File{root, included}, true); err == nil {
		t.Error("a link out of the directory was followed")
	}
	escaped, _ := os.ReadDir(outside)
	if content, _ := os.ReadFile(root.Path); string(content) != "root" || len(escaped) > 0 {
		t.Errorf("a failed save left %q and %v", content, escaped)
	}
}
