//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// groupName matches the lines of a CRD that end in its group.
var groupName = regexp.MustCompile(`(?m)^(  group: |  name: [a-z0-9]+\.)`)

// compareChecks times `check --against` on plain CRDs and on the spec that was imported from them, and then on ten
// times the CRDs. The last commit has everything, and a description has been edited since.
func (b bench) compareChecks() error {
	once, tenTimes := filepath.Join(b.dir, "kindsmith.once"), filepath.Join(b.dir, "kindsmith.ten")
	err := os.CopyFS(once, os.DirFS(b.crds))
	for i := range 10 {
		err = errors.Join(err, copyToGroup(b.crds, tenTimes, fmt.Sprint("g", i)))
	}
	if err != nil {
		return err
	}
	for _, command := range [][]string{
		{b.kindsmith, "generate"},
		{"git", "init", "--quiet"},
		{"git", "add", "."},
		{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "--quiet", "--message=API"},
	} {
		if _, err := measure(b.dir, command[0], command[1:]...); err != nil {
			return err
		}
	}
	editor, err := newEditor(b.dir, b.edit)
	if err != nil {
		return err
	}
	check := func(keepCache bool, args ...string) func() (sample, error) {
		return editor.before(func() (sample, error) {
			if args == nil {
				if _, err := measure(b.dir, "env", "KINDSMITH_CACHE=off", b.kindsmith, "generate"); err != nil {
					return sample{}, err
				}
			}
			cache := "KINDSMITH_CACHE=off"
			if keepCache {
				cache = "KINDSMITH_CACHE=" + b.cache
			}
			return measure(b.dir, "env", append([]string{cache, b.kindsmith, "check", "--against", "HEAD"}, args...)...)
		})
	}
	medians, err := inTurns(b.runs,
		check(false), check(false, "--crd", once), check(false, "--crd", tenTimes),
		check(true), check(true, "--crd", once))
	if err != nil {
		return err
	}
	fmt.Fprintf(b.table, "check --against\twithout the cache\twith it\n")
	fmt.Fprintf(b.table, "the spec\t%v\t%v\nthe CRDs\t%v\t%v\n", medians[0], medians[3], medians[1], medians[4])
	fmt.Fprintf(b.table, "ten times the CRDs\t%v, %s times as long\t\n", medians[2], medians[2].over(medians[1]))
	return nil
}

// copyToGroup copies the CRDs of a directory, and puts a label before their group.
func copyToGroup(from, to, label string) error {
	entries, err := os.ReadDir(from)
	err = errors.Join(err, os.MkdirAll(to, 0o755))
	for _, entry := range entries {
		text, readErr := os.ReadFile(filepath.Join(from, entry.Name()))
		text = groupName.ReplaceAll(text, []byte("${1}"+label+"."))
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(to, label+entry.Name()), text, 0o600))
	}
	return err
}
