package cache

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func entry() Entry { return For("work", "input") }

// filled names a new cache, stores one entry in it, and returns its directory.
func filled(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "not", "yet")
	t.Setenv("KINDSMITH_CACHE", dir)
	expect(t, "")
	entry().Put([]byte("result"))
	expect(t, "result")
	return dir
}

// expect takes "" for an entry that must not be found.
func expect(t *testing.T, want string) {
	t.Helper()
	if got, found := entry().Get(); string(got) != want || found != (want != "") {
		t.Errorf("got %q and %t, want %q", got, found, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestInputsAreKeptApart(t *testing.T) {
	filled(t)
	if For("ab", "c") == For("a", "bc") || For("a") == For("a", "") {
		t.Error("different inputs have one entry")
	}
}

func TestADamagedEntryIsNotFoundAndIsReplaced(t *testing.T) {
	filled(t)
	whole, err := os.ReadFile(entry().path())
	must(t, err)
	For("other work").Put([]byte("other result"))
	other, err := os.ReadFile(For("other work").path())
	must(t, err)
	changed := strings.Replace(string(whole), "result", "resulT", 1)
	for _, damaged := range []string{"", string(whole[:len(whole)-1]), changed, string(whole) + "more", string(other)} {
		must(t, os.WriteFile(entry().path(), []byte(damaged), 0o644))
		expect(t, "")
		entry().Put([]byte("result"))
		expect(t, "result")
	}
}

func TestAnotherBuildFindsNothing(t *testing.T) {
	filled(t)
	own := buildID
	t.Cleanup(func() { buildID = own })
	buildID = func() string { return own() + " changed" }
	expect(t, "")
}

func TestAReadOnlyCacheIsRead(t *testing.T) {
	dir := filled(t)
	must(t, os.Chmod(entry().path(), 0o444))
	must(t, os.Chmod(dir, 0o555))
	t.Cleanup(func() { must(t, os.Chmod(dir, 0o755)) })
	For("other work").Put([]byte("other result"))
	entry().Put([]byte("result"))
	expect(t, "result")
}

func TestWithoutAUsableDirectoryNothingIsStored(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	must(t, os.WriteFile("file", nil, 0o644))
	// The empty setting stands for the user's own cache, which tests must leave alone.
	for _, setting := range []string{"", "off", filepath.Join(home, "file", "cache")} {
		t.Setenv("KINDSMITH_CACHE", setting)
		entry().Put([]byte("result"))
		expect(t, "")
	}
	if entries, _ := os.ReadDir(home); len(entries) != 1 {
		t.Errorf("the home directory holds %v", entries)
	}
}

func TestOnlyUnusedEntriesAreTrimmed(t *testing.T) {
	dir := filled(t)
	For("unused").Put(nil)
	foreign := filepath.Join(dir, strings.Repeat("a", 64))
	must(t, os.WriteFile(foreign, nil, 0o644))
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range files {
		must(t, os.Chtimes(file, time.Time{}, time.Now().Add(-lifetime-day)))
	}
	expect(t, "result")

	For("new").Put(nil)
	expect(t, "result")
	if _, found := For("unused").Get(); found {
		t.Error("the unused entry is still there")
	}
	_, err := os.Stat(foreign)
	must(t, err)
}

func TestTheIDOfAnExecutableIsItsGoBuildID(t *testing.T) {
	path, err := os.Executable()
	must(t, err)
	want, err := exec.CommandContext(t.Context(), "go", "tool", "buildid", path).Output()
	must(t, err)
	if got, err := executableID(path); err != nil || got != strings.TrimSpace(string(want)) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestAnExecutableWithoutABuildIDIsHashedWhole(t *testing.T) {
	path, ids := filepath.Join(t.TempDir(), "program"), map[string]bool{}
	for _, ends := range []string{"aa", "ab", "ba"} {
		must(t, os.WriteFile(path, []byte(ends[:1]+strings.Repeat("\x00", 1<<20)+ends[1:]), 0o644))
		id, err := executableID(path)
		must(t, err)
		ids[id] = true
	}
	if len(ids) != 3 {
		t.Errorf("three programs have the IDs %v", ids)
	}
}
