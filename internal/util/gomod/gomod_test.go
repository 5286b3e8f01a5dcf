package gomod

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func moduleOf(t *testing.T, text string) (*Module, error) {
	t.Helper()
	t.Setenv("GOWORK", "")
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Find(filepath.Join(dir, "not", "there", "yet"))
}

func TestImportPath(t *testing.T) {
	module, err := moduleOf(t, "module example.com/m\r\n\r\nfuture directive\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{".": "example.com/m", "api/v1": "example.com/m/api/v1", "../other": ""} {
		if got, inside := module.ImportPath(filepath.Join(module.Dir, dir)); inside != (want != "") || inside && got != want {
			t.Errorf("%s: got %q, %v", dir, got, inside)
		}
	}
	if _, inside := (*Module)(nil).ImportPath("."); inside {
		t.Error("a directory is inside no module")
	}
}

func TestBrokenModule(t *testing.T) {
	for text, want := range map[string]string{"go 1.26\n": "has no module line", "module (\n": "go.mod:"} {
		if _, err := moduleOf(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestVersion(t *testing.T) {
	module, err := moduleOf(t, `module example.com/m
require (
	example.com/a v1.0.0
	example.com/a/api v1.1.0
	example.com/pinned v1.0.0
	example.com/forked v1.0.0
	example.com/local v1.0.0
	example.com/twice v1.0.0
)
replace example.com/pinned => example.com/pinned v0.9.0
replace example.com/forked => example.com/fork v1.2.0
replace example.com/local => ../local
replace example.com/a v0.1.0 => ../unused
replace example.com/twice => ../twice
replace example.com/twice v1.0.0 => example.com/twice v1.5.0
`)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]struct {
		version string
		fixed   bool
	}{
		"example.com/a/pkg": {"v1.0.0", true}, "example.com/a/api/v1": {"v1.1.0", true}, "example.com/ab": {},
		"example.com/m/api":  {},
		"example.com/pinned": {"v0.9.0", true}, "example.com/forked": {"v1.2.0", false},
		"example.com/local": {"v1.0.0", false},
		"example.com/twice": {"v1.5.0", true},
	} {
		if version, fixed := module.Version(path); version != want.version || fixed != want.fixed {
			t.Errorf("%s: got %q, %v, want %v", path, version, fixed, want)
		}
	}

	if err := os.WriteFile(filepath.Join(module.Dir, "go.work"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, fixed := module.Version("example.com/a"); fixed {
		t.Error("a version is fixed although a workspace may replace it")
	}
}
