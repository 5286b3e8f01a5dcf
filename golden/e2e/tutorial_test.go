package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/golden/apiserver"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w+) ?(\\w*)=?(\\S*)\n(.*?)^```$")

// TestTutorial follows docs/tutorial.md. The word after a block's language says what to do with it: write it
// (file=, append=, insert=), leave it running (background), or compare it with what the last command printed (output).
// Other blocks are commands. The test plays the part of kubectl, and a shell runs the rest.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	r := newReader(t)
	printed, compared := "", 0
	for _, block := range fencedBlock.FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"), -1) {
		switch language, role, name, text := block[1], block[2], block[3], block[4]; {
		case role == "file":
			r.write(name, text)
		case role == "append":
			r.write(name, r.read(name)+text)
		case role == "insert":
			r.write(name, strings.Replace(r.read(name), "kindsmith: v1\n", "kindsmith: v1\n"+text, 1))
		case role == "background":
			r.start(text)
		case role == "output":
			if compared++; printed != strings.TrimSpace(text) {
				t.Fatalf("got %q, and the tutorial shows %q", printed, text)
			}
		case language == "sh" && role == "":
			for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
				printed = strings.TrimSpace(r.run(strings.TrimSpace(line)))
			}
		default:
			t.Fatalf("this block is not tested:\n%s", block[0])
		}
	}
	if compared == 0 {
		t.Error("no output was compared")
	}
}

// reader is someone who follows the tutorial in an empty directory.
type reader struct {
	t       *testing.T
	dir     string
	env     []string
	kubectl kubectl
}

func newReader(t *testing.T) *reader {
	t.Helper()
	bin, dir, server := t.TempDir(), t.TempDir(), apiserver.Start(t)
	build := exec.CommandContext(t.Context(), "go", "build", "-C", "../..", "-o", bin, "./cmd/kindsmith")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building kindsmith: %v\n%s", err, out)
	}
	env := append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
		"KUBECONFIG="+server.Kubeconfig(t), "GOWORK=off", "KINDSMITH_CACHE="+t.TempDir())
	return &reader{t, dir, env, kubectl{t, server, dir}}
}

func (r *reader) read(name string) string {
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

func (r *reader) write(name, text string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

func (r *reader) command(line string) *exec.Cmd {
	command := exec.CommandContext(r.t.Context(), "sh", "-c", "exec "+line)
	command.Dir, command.Env = r.dir, r.env
	return command
}

func (r *reader) run(line string) string {
	r.t.Log("$", line)
	if arguments, found := strings.CutPrefix(line, "kubectl "); found {
		return r.kubectl.run(arguments)
	}
	if line == "go mod tidy" {
		r.shareVersions()
	}
	out, err := r.command(line).CombinedOutput()
	if err != nil || bytes.Contains(out, []byte("warning:")) {
		r.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// shareVersions raises the project's requirements to this module's, so that nothing is compiled a second time.
func (r *reader) shareVersions() {
	own, err := os.ReadFile("../go.mod")
	sums, sumsErr := os.ReadFile("../go.sum")
	if err != nil || sumsErr != nil {
		r.t.Fatal(err, sumsErr)
	}
	required := regexp.MustCompile(`(?m)^\t[\w./-]+ v\S+`).FindAllString(string(own), -1)
	required = slices.DeleteFunc(required, func(line string) bool { return strings.Contains(line, "kindsmith") })
	r.write("go.mod", r.read("go.mod")+"require (\n"+strings.Join(required, "\n")+"\n)\n")
	r.write("go.sum", string(sums))
}

func (r *reader) start(line string) {
	var log bytes.Buffer
	command := r.command(line)
	command.Stdout, command.Stderr = &log, &log
	if err := command.Start(); err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() {
		_ = command.Wait() // The test's context has killed it.
		if r.t.Failed() {
			r.t.Logf("%s%s", line, &log)
		}
	})
}
