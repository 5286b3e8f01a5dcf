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
	"time"

	"github.com/kindsmith/kindsmith/golden/apiserver"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w+) ?(\\w*)=?(\\S*)\n(.*?)^```$")

// TestTutorial follows docs/tutorial.md. The test plays the part of kubectl, and a shell runs the rest.
func TestTutorial(t *testing.T) { followTutorial(t, apiserver.Start(t)) }

// followTutorial does what the page says. The word after a block's language says what to do with it: change a file
// (file=, append=, edit=), run it as a whole (script), leave it running (background), compare it with what the last
// command prints (output), or leave it to TestInstall (cluster). Other blocks have a command on each line.
func followTutorial(t *testing.T, server *apiserver.Server) *reader {
	t.Helper()
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	// The webhook listens on a free port of the loopback interface, so that tests can run side by side.
	port := apiserver.FreePort(t)
	local := strings.NewReplacer("\r\n", "\n", "\tPort: 9443", `Host: "127.0.0.1", Port: `+port, ":9443", ":"+port)
	r := newReader(t, server)
	r.port = port
	last, compared := "", 0
	for _, block := range fencedBlock.FindAllStringSubmatch(local.Replace(string(page)), -1) {
		switch language, role, name, text := block[1], block[2], block[3], block[4]; {
		case role == "file":
			r.write(name, text)
		case role == "append":
			r.write(name, r.read(name)+text)
		case role == "edit":
			r.edit(name, text)
		case role == "script":
			r.run(text)
		case role == "background":
			r.start(text)
		case role == "cluster":
		case role == "output":
			r.expect(last, strings.TrimSpace(text))
			compared++
		case language == "sh" && role == "":
			for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
				last = strings.TrimSpace(line)
				r.run(last)
			}
		default:
			t.Fatalf("this block is not tested:\n%s", block[0])
		}
	}
	if compared == 0 {
		t.Error("no output was compared")
	}
	r.stop()
	return r
}

// reader is someone who follows the tutorial in an empty directory.
type reader struct {
	t       *testing.T
	dir     string
	env     []string
	kubectl kubectl
	// port is the one that the operator serves its webhook on.
	port string
	// stop ends the program in the second terminal.
	stop func()
}

func newReader(t *testing.T, server *apiserver.Server) *reader {
	t.Helper()
	bin, dir := t.TempDir(), t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-C", "../..", "-o", bin, "./cmd/kindsmith")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building kindsmith: %v\n%s", err, out)
	}
	env := append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
		"KUBECONFIG="+server.Kubeconfig(t), "GOWORK=off", "KINDSMITH_CACHE="+t.TempDir())
	return &reader{t: t, dir: dir, env: env, kubectl: kubectl{t, server, dir}, stop: func() {}}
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

// edit adds the lines of a diff that start with a plus. The other lines say where.
func (r *reader) edit(name, diff string) {
	var before, after strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		after.WriteString(line[1:])
	}
	text := r.read(name)
	if count := strings.Count(text, before.String()); count != 1 {
		r.t.Fatalf("%s has %d places for this edit:\n%s", name, count, diff)
	}
	r.write(name, strings.Replace(text, before.String(), after.String(), 1))
}

// expect repeats a command until it prints what the tutorial shows: a changed CRD takes effect a moment later.
func (r *reader) expect(line, want string) {
	deadline := time.Now().Add(time.Minute)
	for got := r.run(line); got != want; got = r.run(line) {
		if time.Now().After(deadline) {
			r.t.Fatalf("got %q, and the tutorial shows %q", got, want)
		}
		time.Sleep(time.Second)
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
		if r.kubectl.server.Release == "" {
			return r.kubectl.run(arguments)
		}
		line = *kubectlProgram + " --cache-dir " + r.t.TempDir() + " " + arguments
	}
	if variable, found := strings.CutPrefix(line, "export "); found {
		r.env = append(r.env, variable)
		return ""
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

// start runs a program in the second terminal, in place of the one that runs there.
func (r *reader) start(line string) {
	r.stop()
	var log bytes.Buffer
	command := r.command(line)
	command.Stdout, command.Stderr = &log, &log
	if err := command.Start(); err != nil {
		r.t.Fatal(err)
	}
	r.stop = func() {
		// Both fail if the program has already been stopped.
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	r.t.Cleanup(func() {
		if r.stop(); r.t.Failed() {
			r.t.Logf("%s%s", line, &log)
		}
	})
}
