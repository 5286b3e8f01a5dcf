package gitref

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/internal/syntax/input"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	command := exec.Command("git",
		append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRepository commits files, each with its name as its content, and returns the work tree.
func newRepository(t *testing.T, files ...string) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	root := filepath.Join(t.TempDir(), "repo")
	for _, name := range files {
		name, target, isLink := strings.Cut(name, " -> ")
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if isLink {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(name), 0o644))
		}
	}
	git(t, root, "init", "-q", "-b", "main")
	git(t, root, "add", ".")
	git(t, root, "commit", "-qm", "First")
	return root
}

func TestACommitReadsAsTheDiskDid(t *testing.T) {
	root := newRepository(t, "a[1]/spec.yaml", "a[1]/apis/é x.yaml", "a[1]/apis/b.yaml", "a[1]/apis/dir.yaml/c.yaml",
		"top.yaml", "shared/s.yaml",
		"a[1]/linked -> ../shared", "a[1]/apis/link.yaml -> ../../top.yaml", "a[1]/apis/dangling.yaml -> nowhere")
	must(t, os.WriteFile(filepath.Join(root, "../outside.yaml"), []byte("outside"), 0o644))
	dir := filepath.Join(root, "a[1]")
	read := func(files input.FS) map[string]string {
		contents := map[string]string{}
		for _, pattern := range []string{
			"spec.yaml", "apis/*.yaml", "*/*.yaml", "../top.yaml", "../*/s.yaml", "../../*.yaml", "none.yaml", "apis",
		} {
			matches, err := input.Glob(files, dir, pattern)
			must(t, err)
			for _, match := range matches {
				data, err := files.ReadFile(match)
				must(t, err)
				contents[pattern] += match + "=" + string(data) + "\n"
			}
		}
		return contents
	}
	want := read(input.Disk{})
	for _, name := range []string{"a[1]/apis", "a[1]/linked", "shared", "top.yaml"} {
		must(t, os.RemoveAll(filepath.Join(root, name)))
	}
	files, err := Open(dir, "main")
	must(t, err)
	if diff := cmp.Diff(want, read(files)); diff != "" || len(want) != 6 {
		t.Errorf("%d patterns match\n%s", len(want), diff)
	}
	stat := func(path string) fs.FileInfo {
		info, err := files.Stat(filepath.Join(dir, path))
		must(t, err)
		return info
	}
	link := stat("apis/link.yaml")
	if !input.SameFile(link, stat("../top.yaml")) || input.SameFile(link, stat("spec.yaml")) {
		t.Error("a link must be the same file as its target, and as no other")
	}
	if _, err := files.ReadFile(filepath.Join(dir, "new.yaml")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that the commit lacks gives %v", err)
	}
}

func TestLinkCycleEnds(t *testing.T) {
	root := newRepository(t, "a -> b", "b -> a")
	files, err := Open(root, "HEAD")
	must(t, err)
	if _, err := files.ReadFile(filepath.Join(root, "a")); err == nil || !strings.Contains(err.Error(), "symbolic links") {
		t.Errorf("got %v", err)
	}
}

func TestGitDirOfAHook(t *testing.T) {
	root := newRepository(t, "sub/spec.yaml")
	t.Setenv("GIT_DIR", filepath.Join(root, ".git"))
	files, err := Open(filepath.Join(root, "sub"), "HEAD")
	must(t, err)
	_, err = files.ReadFile(filepath.Join(root, "sub/spec.yaml"))
	must(t, err)
}

func TestTheAdviceFetchesTheRef(t *testing.T) {
	origin := newRepository(t, "spec.yaml")
	git(t, origin, "tag", "-a", "-m", "Release", "v1.0.0")
	git(t, origin, "commit", "-qm", "Second", "--allow-empty")
	git(t, origin, "switch", "-qc", "topic")
	git(t, origin, "commit", "-qm", "Third", "--allow-empty")
	for _, ref := range []string{"origin/main", "origin/main~1", "main", "v1.0.0", "HEAD~1", "HEAD^"} {
		clone := t.TempDir()
		git(t, clone, "clone", "-q", "--depth=1", "file://"+filepath.ToSlash(origin), ".")
		_, err := Open(clone, ref)
		if err == nil || !strings.Contains(err.Error(), "shallow") {
			t.Fatalf("%s: got %v", ref, err)
		}
		git(t, clone, strings.Fields(strings.Split(err.Error(), "`")[1])[1:]...)
		if _, again := Open(clone, ref); again != nil {
			t.Errorf("%v\ndid not help: %v", err, again)
		}
	}
}

func TestAMissingPathGetsNoAdviceToFetch(t *testing.T) {
	root := newRepository(t, "spec.yaml")
	for _, name := range []string{"old.yaml", "../crds", "./crds", "config/crd/", filepath.Join(root, "crds")} {
		if _, err := Open(root, name); err == nil || !strings.Contains(err.Error(), "Check the path") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOnlyACommitIsARef(t *testing.T) {
	root := newRepository(t, "spec.yaml")
	for _, ref := range []string{
		"", "--all", "--git-dir", "-h", "^main", "main..main", "main:spec.yaml", "main^{tree}", "mian",
	} {
		if _, err := Open(root, ref); err == nil || Exists(root, ref) {
			t.Errorf("%q was taken for a commit", ref)
		}
	}
}
