package scaffold

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
)

// golden/e2e retires a version on a real server with these two specs.
func TestRemoveGivesTheRetiredCase(t *testing.T) {
	const path = "../../specs/versions/kindsmith.yaml"
	loaded, err := compile.Load(path, compile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	edit, err := Remove(loaded, Target{Version: "v1beta1"}, input.Disk{})
	if err != nil {
		t.Fatal(err)
	}
	got := edit.written[0].Content
	want, err := os.ReadFile("../../specs/retired/kindsmith.yaml")
	if err != nil || string(got) != string(want) {
		t.Errorf("got\n%s\n%v", got, err)
	}
}

func TestFieldsStayUnrelatedThroughTwoRemovals(t *testing.T) {
	version := func(name, base, kind string) string {
		return "---\ngroup: a.example.com\nversion: " + name + "\nextends: " + base + "\nkinds:\n  Task: " + kind + "\n"
	}
	files := input.Memory{root: []byte(header +
		"kinds:\n  Task: {conversion: {service: a/b}, spec: {properties: {image: string, wait: int32}}}\n" +
		version("v2", "v1", "{spec: {properties: {wait: null}}}") +
		version("v3", "v2", "{spec: {properties: {wait: int32}}}") +
		version("v4", "v3", "{storage: true, moved: {spec.wait: spec.pause}, "+
			"spec: {properties: {wait: null, pause: int32}}}"))}
	for _, removed := range []string{"v2", "v3"} {
		edit, err := Remove(load(t, files), Target{Version: removed}, files)
		if err != nil {
			t.Fatal(err)
		}
		files = apply(edit, files)
		loaded := load(t, files)
		for _, link := range loaded.API.Resources()[0].Links {
			_, waitIsPaired := link.Root.Follow(openapi.Path{"spec", "wait"})
			_, imageIsPaired := link.Root.Follow(openapi.Path{"spec", "image"})
			if link.Kinds[model.Before].Version() == "v1" && (waitIsPaired || !imageIsPaired) {
				t.Errorf("without %s, wait is paired: %t, and image: %t, in\n%s", removed, waitIsPaired, imageIsPaired,
					files[root])
			}
		}
		if warnings := loaded.Diags.Sorted(); removed == "v2" && len(warnings) > 0 {
			t.Errorf("got %v", warnings)
		}
	}
}

func TestSaveChangesAllFilesOrNone(t *testing.T) {
	dir := t.TempDir()
	first, second := filepath.Join(dir, "first.yaml"), filepath.Join(dir, "taken", "second.yaml")
	// No file can be written below another file, whoever runs the test.
	for _, path := range []string{first, filepath.Dir(second)} {
		if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	edit := &Edit{written: []output.File{{Path: first, Content: []byte("new")}, {Path: second}}}
	err := edit.Save()
	if kept, _ := os.ReadFile(first); err == nil || string(kept) != "old" {
		t.Errorf("got %v, and the first file has %q", err, kept)
	}
}

func BenchmarkAddVersion(b *testing.B) {
	for _, count := range []int{20, 200} {
		var text strings.Builder
		text.WriteString(header + "kinds:\n")
		for i := range count {
			text.WriteString(starter{Target: Target{Kind: fmt.Sprint("Kind", i)}}.KindEntry())
		}
		files := input.Memory{root: []byte(text.String())}
		loaded := load(b, files)
		b.Run(fmt.Sprint(count, " kinds"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Add(loaded, Target{Version: "v2"}, files); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
