//go:build unix

package output

import (
	"os"
	"testing"
)

func TestReplaceAllCanBeUndone(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "real/spec.yaml", "old")
	must(t, os.Chmod("real/spec.yaml", 0o600))
	must(t, os.Symlink("real/spec.yaml", "link.yaml"))
	put(t, "real/gone.yaml", "gone")
	must(t, os.Symlink("real/spec.yaml", "gone.yaml"))
	must(t, os.Mkdir("empty", 0o777))
	before := snapshot(t, ".")
	undo, err := ReplaceAll([]File{
		{Path: "link.yaml", Content: []byte("new")}, {Path: "empty/a/b/1.yaml"}, {Path: "empty/a/2.yaml"},
	}, "real/gone.yaml", "gone.yaml")
	must(t, err)
	equal(t, snapshot(t, "."), map[string]string{
		"link.yaml": "new", "real/spec.yaml": "new", "empty/a/b/1.yaml": "", "empty/a/2.yaml": "",
	})
	info, err := os.Stat("real/spec.yaml")
	must(t, err)
	equal(t, info.Mode().Perm(), 0o600)
	undo()
	equal(t, snapshot(t, "."), before)
}

func TestAFailedRenameTakesBackTheEarlierOnes(t *testing.T) {
	workspace(t)
	put(t, "spec.yaml", "old")
	before := snapshot(t, ".")
	// The second file makes a directory of the third one's path, which shows only when the third is renamed.
	_, err := ReplaceAll([]File{{Path: "spec.yaml", Content: []byte("new")}, {Path: "a/b"}, {Path: "a"}})
	equal(t, err != nil, true)
	equal(t, snapshot(t, "."), before)
}

func TestReplaceInStaysInItsDirectory(t *testing.T) {
	workspace(t)
	put(t, "outside/x.yaml", "old")
	put(t, "project/spec.yaml", "old")
	must(t, os.Symlink("../outside", "project/apis"))
	before := snapshot(t, ".")
	for _, path := range []string{"project/apis/x.yaml", "outside/x.yaml"} {
		equal(t, ReplaceIn("project", []File{{Path: "project/spec.yaml"}, {Path: path}}) != nil, true)
		equal(t, snapshot(t, "."), before)
	}
	must(t, ReplaceIn("new", []File{{Path: "new/apis/x.yaml", Content: []byte("new")}}))
	content, err := os.ReadFile("new/apis/x.yaml")
	must(t, err)
	equal(t, string(content), "new")
}
