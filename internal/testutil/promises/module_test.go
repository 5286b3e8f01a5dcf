package promises

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const (
	root = "../../.."
	// The example specs name their hand-written packages under this path.
	modulePath = "github.com/kindsmith/kindsmith/golden"
)

var (
	randomSpecs   = flag.Uint64("specs", 20, "the number of random specs")
	firstSeed     = flag.Uint64("seed", 0, "the seed of the first random spec")
	importedSpecs = flag.String("imported", root+"/internal/importer/fromcrd/testdata/*",
		"a pattern for directories that `import crd` has written a spec to")
)

// workspace is a Go module with the output of many specs, so that one build serves them all.
type workspace struct {
	dir      string
	projects map[string]*compile.Project
}

func newWorkspace(t *testing.T) *workspace {
	t.Helper()
	w := &workspace{dir: t.TempDir(), projects: map[string]*compile.Project{}}
	const ownModule = "module github.com/kindsmith/kindsmith\n"
	w.write(t, "go.mod", bytes.Replace(read(t, root+"/go.mod"), []byte(ownModule), []byte("module "+modulePath+"\n"), 1))
	w.write(t, "go.sum", read(t, root+"/go.sum"))
	for _, path := range exampleSpecs(t) {
		// The golden directory has the hand-written Go that the spec may need.
		name := filepath.Join("cases", filepath.Base(filepath.Dir(path)))
		dir := filepath.Join(w.dir, name)
		for _, from := range []string{filepath.Dir(path), filepath.Join(root, "golden", name)} {
			if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
				t.Fatal(err)
			}
		}
		w.generate(t, name)
	}
	for _, dir := range projecttest.Glob(t, *importedSpecs) {
		name := filepath.Join("imported", filepath.Base(dir))
		if err := os.CopyFS(filepath.Join(w.dir, name), os.DirFS(dir)); err != nil {
			t.Fatal(err)
		}
		w.generate(t, name)
	}
	for i := range *randomSpecs {
		name := fmt.Sprint("random", *firstSeed+i)
		w.write(t, name+"/kindsmith.yaml", specs.Random(*firstSeed+i))
		w.generate(t, name)
	}
	return w
}

func exampleSpecs(tb testing.TB) []string {
	tb.Helper()
	return projecttest.Glob(tb, root+"/specs/*/kindsmith.yaml")
}

func read(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func (w *workspace) write(t *testing.T, name string, data []byte) {
	t.Helper()
	path := filepath.Join(w.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
}

// generate writes the output of a spec with protobuf, and checks that another run gives the same bytes.
func (w *workspace) generate(t *testing.T, name string) {
	t.Helper()
	w.addProtobuf(t, name)
	var runs [2][]output.File
	for i := range runs {
		p, err := compile.Load(filepath.Join(w.dir, name, "kindsmith.yaml"), compile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		runs[i] = render.Files(p, render.Options{})
		if p.Failed() {
			errs := slices.DeleteFunc(p.Report(), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
			t.Errorf("%s does not generate:\n%s", name, diag.Text(errs, false))
			return
		}
		w.projects[name] = p
	}
	isSame := func(a, b output.File) bool { return a.Path == b.Path && bytes.Equal(a.Content, b.Content) }
	if !slices.EqualFunc(runs[0], runs[1], isSame) {
		t.Errorf("%s: two runs differ", name)
	}
	for _, file := range runs[0] {
		w.write(t, filepath.Join(name, file.Path), file.Content)
	}
}

func (w *workspace) goCommand(t *testing.T, stdin []byte, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir, command.Stdin, command.Stderr = w.dir, bytes.NewReader(stdin), &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return out
}

// request is an object for the runner to decode, default if asked, copy and encode.
type request struct {
	Case    string
	Object  jsonval.Object
	Default bool
}

// run passes objects through the generated types. Each answer has an Object or an Error.
func (w *workspace) run(t *testing.T, requests []request) []jsonval.Object {
	t.Helper()
	var imports, entries, input bytes.Buffer
	for i, name := range slices.Sorted(maps.Keys(w.projects)) {
		if api := w.projects[name].API; len(api.Resources()) > 0 {
			fmt.Fprintf(&imports, "p%d %q\n", i, api.Output.Install.ImportPath)
			fmt.Fprintf(&entries, "%q: p%d.AddToScheme,\n", name, i)
		}
	}
	w.write(t, "runner/main.go", read(t, "testdata/runner.go.txt"))
	w.write(t, "runner/cases.go", fmt.Appendf(nil,
		"package main\nimport (\n\"k8s.io/apimachinery/pkg/runtime\"\n%s)\n"+
			"var installers = map[string]func(*runtime.Scheme) error{\n%s}\n", &imports, &entries))
	for _, r := range requests {
		input.WriteString(jsonval.Text(r) + "\n")
	}
	var answers []jsonval.Object
	for line := range bytes.Lines(w.goCommand(t, input.Bytes(), "run", "./runner")) {
		var answer jsonval.Object
		if err := utiljson.Unmarshal(line, &answer); err != nil {
			t.Fatal(err)
		}
		answers = append(answers, answer)
	}
	if len(answers) != len(requests) {
		t.Fatalf("%d answers to %d requests", len(answers), len(requests))
	}
	return answers
}
