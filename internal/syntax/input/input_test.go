package input

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestMemoryMatchesAsTheDiskDoes(t *testing.T) {
	t.Chdir(t.TempDir())
	memory := Memory{}
	for _, name := range []string{"a[1]/spec.yaml", "a[1]/apis/b..yaml", "a[1]/apis/dir.yaml/c.yaml", "top.yaml"} {
		path := filepath.FromSlash(name)
		memory[path] = []byte(name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, memory[path], 0o666))
		if err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string][]string{
		"spec.yaml": {"a[1]/spec.yaml"},
		"*/*.yaml":  {"a[1]/apis/b..yaml"},
		"../*.yaml": {"top.yaml"},
		"apis":      nil,
		"none.yaml": nil,
	} {
		for _, files := range []FS{Disk{}, memory} {
			matches, err := Glob(files, "a[1]", pattern)
			var got []string
			for _, match := range matches {
				data, failure := files.ReadFile(match)
				got, err = append(got, string(data)), errors.Join(err, failure)
			}
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%T, %s: got %q, %v", files, pattern, got, err)
			}
		}
	}
}
