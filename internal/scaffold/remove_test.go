package scaffold

import (
	"os"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// golden/e2e retires a version on a real server with these two specs.
func TestRemoveGivesTheRetiredCase(t *testing.T) {
	const path = "../../specs/versions/kindsmith.yaml"
	loaded, err := compile.Load(path, compile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	edit, err := Remove(loaded, Target{Version: "v1beta1"}, spec.Disk{})
	if err != nil {
		t.Fatal(err)
	}
	got, _ := edit.ReadFile(path)
	want, err := os.ReadFile("../../specs/retired/kindsmith.yaml")
	if err != nil || string(got) != string(want) {
		t.Errorf("got\n%s\n%v", got, err)
	}
}
