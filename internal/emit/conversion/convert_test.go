package conversion_test

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/conversion"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the first random API")
	seeds     = flag.Uint64("seeds", 4, "the number of random APIs")
)

func writeFile(t *testing.T, name string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

// TestRandomVersionsRoundTrip compiles random APIs that change at random, and runs their generated tests.
func TestRandomVersionsRoundTrip(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles generated code")
	}
	spec := "kindsmith: v1\ngroup: none.example.com\nversion: v1\n"
	for seed := range *seeds {
		spec += "---\n" + randomVersions(*firstSeed+seed) + "\n"
	}
	p := projecttest.Load(t, spec)
	files := render.Files(p, render.Options{})
	if p.Failed() {
		t.Fatal(diag.Text(p.Report(), false))
	}
	for _, file := range files {
		writeFile(t, filepath.Join(p.Dir, file.Path), file.Content)
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join("../../..", name))
		if err != nil {
			t.Fatal(err)
		}
		writeFile(t, filepath.Join(p.Dir, name),
			bytes.Replace(text, []byte("github.com/kindsmith/kindsmith"), []byte("example.com/m"), 1))
	}
	command := exec.CommandContext(t.Context(), "go", "test", "-vet=all", "./api/.../conversion")
	command.Dir = p.Dir
	text, err := command.CombinedOutput()
	if passed := uint64(bytes.Count(text, []byte("ok  \t"))); err != nil || passed != *seeds {
		t.Errorf("%d of %d passed: %v\n%s", passed, *seeds, err, text)
	}
}

// twoVersions returns a spec with the properties of two versions' spec, and more keys of the second kind.
func twoVersions(first, second, keys string) string {
	return `
kindsmith: v1
group: a.example.com
version: v1
kinds:
  Thing: {conversion: {service: a/b}, spec: {properties: {` + first + `}}}
---
group: a.example.com
version: v2
kinds:
  Thing: {storage: true, spec: {properties: {` + second + `}}, ` + keys + `}
`
}

func TestHooksAreFoundInTheUsersFiles(t *testing.T) {
	const (
		forth = "package conversion\nfunc convertThingSpecAV1ToV2(in string) (int32, error)\n"
		back  = "func convertThingSpecAV2ToV1(in int32) (string, error)\n"
	)
	for name, test := range map[string]struct{ file, text, want string }{
		"both":         {"hooks.go", forth + back, ""},
		"one":          {"hooks.go", forth, "needs the function convertThingSpecAV2ToV1"},
		"in a comment": {"hooks.go", forth + "// " + back, "needs the function convertThingSpecAV2ToV1"},
		"in a test":    {"hooks_test.go", forth + back, "needs the function convertThingSpecAV1ToV2"},
		"no error":     {"hooks.go", forth + "func convertThingSpecAV2ToV1(in int32) string", "wrong signature"},
		"not Go":       {"hooks.go", forth + "func {", "hooks.go:3:6"},
	} {
		t.Run(name, func(t *testing.T) {
			p := projecttest.Load(t, twoVersions("a: string", "a: int32", ""))
			writeFile(t, filepath.Join(p.Dir, "api/a/conversion", test.file), []byte(test.text))
			var diags diag.List
			conversion.Emitter{}.Files(emit.Input{API: p.API, Templates: gofile.Builtin(), Dir: p.Dir}, &diags)
			if got := diag.Text(diags.Sorted(), false); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
