//go:build unix

package output

import (
	"bufio"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
)

const faultVariable = "KINDSMITH_TEST_FAULT"

// TestMain doubles as the process that meets a fault.
func TestMain(m *testing.M) {
	fault := os.Getenv(faultVariable)
	if fault == "" {
		os.Exit(m.Run())
	}
	if err := writeUnder(fault); err != nil {
		fmt.Print(err)
	}
}

func writeUnder(fault string) (err error) {
	switch fault {
	case "full disk":
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000})
	case "read-only":
		const nobody = 65534
		if os.Geteuid() == 0 {
			err = syscall.Setuid(nobody) // Permissions do not hold for root.
		}
	case "kill":
		for round := 0; err == nil; round++ {
			fmt.Println("writing")
			_, err = Write(manyFiles([]string{"new", "old"}[round%2]), new(diag.List))
		}
	}
	if err == nil {
		_, err = Write(manyFiles("new"), new(diag.List))
	}
	return err
}

func faulty(t *testing.T, fault string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	command := exec.CommandContext(t.Context(), self)
	command.Env = append(os.Environ(), faultVariable+"="+fault)
	return command
}

// manyFiles is small files in api, then a large one in crd, and one file that only this edition has.
func manyFiles(edition string) Target {
	paths := []string{"api/only-" + edition + "/x.go"}
	for i := range 20 {
		paths = append(paths, fmt.Sprintf("api/v%d/x.go", i))
	}
	target := targetOf("a.yaml", edition, paths...)
	target.Files = append(target.Files, targetOf("a.yaml", strings.Repeat(edition, 100_000), "crd/large.yaml").Files...)
	return target
}

func editions(t *testing.T) (before, after map[string]string) {
	t.Helper()
	workspace(t)
	write(t, manyFiles("new"))
	after = snapshot(t, ".")
	write(t, manyFiles("old"))
	return snapshot(t, "."), after
}

func TestFullDiskChangesNothing(t *testing.T) {
	before, after := editions(t)
	out, err := faulty(t, "full disk").Output()
	must(t, err)
	equal(t, string(out), "cannot write crd/large.yaml: file too large")
	equal(t, maps.Equal(snapshot(t, "."), before), true)
	write(t, manyFiles("new"))
	equal(t, maps.Equal(snapshot(t, "."), after), true)
}

func TestReadOnlyDirectoryChangesNothing(t *testing.T) {
	before, _ := editions(t)
	must(t, filepath.WalkDir(absolute(".."),
		func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o777) }))
	must(t, os.Chmod("crd", 0o555))
	t.Cleanup(func() { must(t, os.Chmod("crd", 0o777)) })
	out, err := faulty(t, "read-only").Output()
	must(t, err)
	equal(t, string(out), "cannot write crd/large.yaml: permission denied")
	equal(t, maps.Equal(snapshot(t, "."), before), true)
}

func TestKillLeavesEachFileWhole(t *testing.T) {
	before, after := editions(t)
	for round := range 8 {
		command := faulty(t, "kill")
		out, err := command.StdoutPipe()
		must(t, err)
		must(t, command.Start())
		bufio.NewScanner(out).Scan()
		// Each round strikes when the writing has reached a later file.
		for seen := []string(nil); len(seen) == 0; {
			seen, _ = filepath.Glob(fmt.Sprintf("api/v%d/%s*", round, temporaryPrefix))
		}
		must(t, command.Process.Kill())
		_ = command.Wait()

		found := snapshot(t, ".")
		for path := range before {
			if content := found[path]; !strings.Contains(path, "only-") && content != before[path] && content != after[path] {
				t.Fatalf("%s is neither old nor new", path)
			}
		}
		write(t, manyFiles("new"))
		found = snapshot(t, ".")
		delete(found, "api/only-old") // A kill may strike between a directory and its only file.
		equal(t, maps.Equal(found, after), true)
	}
}

func TestRunsAtOnceTakeTurns(t *testing.T) {
	before, after := editions(t)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			var diags diag.List
			if _, err := Write(manyFiles([]string{"new", "old"}[i%2]), &diags); err != nil || diags.Errors() > 0 {
				t.Error(err, diags.Sorted())
			}
		})
	}
	group.Wait()
	if found := snapshot(t, "."); !maps.Equal(found, before) && !maps.Equal(found, after) {
		t.Error("the files are a mix of two runs")
	}
}

func TestLinksLeadNowhere(t *testing.T) {
	workspace(t)
	put(t, "outside/x.go", "// "+Notice("api/v1/x.go", "a.yaml")+"\n")
	put(t, "outside/stale.go", "// "+Notice("api/v1/stale.go", "a.yaml")+"\n")
	must(t, os.Mkdir("api", 0o777))
	for link, to := range map[string]string{"api/v1": "../outside", "api/file.go": "../outside/x.go",
		"api/dangling.go": "../outside/new.go"} {
		must(t, os.Symlink(to, link))
	}
	before := snapshot(t, ".")
	equal(t, write(t, targetOf("a.yaml", "new", "api/v1/x.go", "api/file.go", "api/dangling.go")),
		"not-owned api/dangling.go\nnot-owned api/file.go\nnot-owned api/v1")
	equal(t, write(t, targetOf("a.yaml", "")), "")
	equal(t, snapshot(t, "."), before)
}

func TestOutputDirectoryMayBeALink(t *testing.T) {
	workspace(t)
	must(t, os.Mkdir("chart", 0o777))
	must(t, os.Symlink("chart", "crd"))
	target := targetOf("a.yaml", "", "crd/x.yaml")
	target.Directories = []string{".", "crd"}
	equal(t, write(t, target), "create crd/x.yaml")
	equal(t, write(t, target), "")
	equal(t, len(snapshot(t, "chart")), 1)
}

func TestModeIsKept(t *testing.T) {
	workspace(t)
	write(t, targetOf("a.yaml", "one", "api/x.go"))
	must(t, os.Chmod("api/x.go", 0o440))
	equal(t, write(t, targetOf("a.yaml", "two", "api/x.go")), "update api/x.go")
	info, err := os.Stat("api/x.go")
	must(t, err)
	equal(t, info.Mode().Perm(), 0o440)
}
