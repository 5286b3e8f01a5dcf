package document_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/emit/document"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var tools = flag.String("tools", "", "the directory into which `make test-openapi` installs its tools")

// workspace is a directory in which the tools run.
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T) workspace {
	if *tools == "" {
		t.Skip("needs -tools: run `make test-openapi`")
	}
	t.Parallel()
	w := workspace{t, t.TempDir()}
	w.must(os.CopyFS(w.dir, os.DirFS("testdata")))
	return w
}

func (w workspace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workspace) write(name, content string) {
	w.Helper()
	w.must(os.WriteFile(filepath.Join(w.dir, name), []byte(content), 0o600))
}

func (w workspace) run(tool string, args ...string) {
	w.Helper()
	if strings.Contains(tool, "/") {
		tool = filepath.Join(*tools, tool)
	}
	command := exec.CommandContext(w.Context(), tool, args...)
	command.Dir, command.Env = w.dir, append(os.Environ(), "NODE_PATH="+filepath.Join(*tools, "node_modules"))
	if output, err := command.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%.4000s", tool, err, output)
	}
}

// writeSites writes the document of the Sites. It returns their samples, and every way to fill in their unions.
func (w workspace) writeSites() (cases []jsonval.Object) {
	project, objects := sites(w.T), unionSites()
	samples := len(objects)
	for _, file := range render.Files(project, render.Options{}) {
		if file.Path == "openapi.json" {
			w.write(file.Path, string(file.Content))
		} else if strings.HasPrefix(file.Path, "samples/") && strings.Contains(string(file.Content), "\nkind: Site\n") {
			var sample jsonval.Object
			w.must(yaml.Unmarshal(file.Content, &sample))
			objects = append(objects, sample)
		}
	}
	if len(objects) != samples+2 {
		w.Fatalf("found %d samples, want 2", len(objects)-samples)
	}
	accepts := isAccepted(project.CRDs[0])
	for _, object := range objects {
		cases = append(cases, jsonval.Object{"object": object, "accepted": accepts(object)})
	}
	return cases
}

func TestValidatorAcceptsTheDocuments(t *testing.T) {
	w := newWorkspace(t)
	w.writeSites()
	names := []string{"openapi.json"}
	for name := range strings.FieldsSeq("mysql workload language versions groups go-text") {
		project, err := compile.Load(projecttest.Glob(t, "../../../specs/"+name+"/kindsmith.yaml")[0],
			compile.Options{WithoutModule: true})
		w.must(err)
		if project.Failed() {
			t.Fatalf("%s: %v", name, project.Report())
		}
		names = append(names, name+".json")
		w.write(name+".json", jsonval.Text(document.Of(project.CRDs)))
	}
	w.run("bin/openapi-spec-validator", names...)
}

func TestTypeScriptAgreesWithTheServer(t *testing.T) {
	w := newWorkspace(t)
	program := `import type { components } from "./api";` + "\n" +
		`type Site = components["schemas"]["com.example.apps.v1.Site"];` + "\n"
	for i, c := range w.writeSites() {
		if c["accepted"] == false {
			program += "// @ts-expect-error\n"
		}
		program += fmt.Sprintf("export const site%d: Site = %s;\n", i, jsonval.Text(c["object"]))
	}
	w.write("sites.ts", program)
	w.run("node_modules/.bin/openapi-typescript", "openapi.json", "--default-non-nullable=false", "--output", "api.ts")
	w.run("node_modules/.bin/tsc", "--strict", "--noEmit", "sites.ts")
}

func TestPythonAgreesWithTheServer(t *testing.T) {
	w := newWorkspace(t)
	w.write("cases.json", jsonval.Text(w.writeSites()))
	w.run("node", "models.cjs")
	w.run("bin/python", "check.py")
}
