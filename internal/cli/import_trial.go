package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/importer/fromgo"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

// tryMigration does to a copy of the module what the script will, and compiles the packages that depend on the API.
func tryMigration(result *fromgo.Result, specPath string) error {
	module, err := gomod.Find(filepath.Dir(specPath))
	if err != nil || len(result.Packages) == 0 {
		return err
	}
	root := result.Root
	if workspace := module.Workspace(); workspace != "" && strings.HasPrefix(root, filepath.Dir(workspace)) {
		root = filepath.Dir(workspace)
	}
	scratch, err := os.MkdirTemp("", "kindsmith-trial")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // What is left is the system's to clean.
	inCopy := func(path string) string {
		full, _ := filepath.Abs(path)
		rest, _ := filepath.Rel(root, full)
		return filepath.Join(scratch, rest)
	}
	// The .git lets a set of CRDs lie outside the module, as it does in the original.
	if err := errors.Join(copyModule(root, scratch), os.Mkdir(filepath.Join(scratch, ".git"), 0o777)); err != nil {
		return fmt.Errorf("cannot copy the module: %w", err)
	}
	files := slices.Clone(result.Spec)
	for _, kept := range result.Keep {
		files = append(files, specwrite.File{Path: strings.TrimSuffix(kept.Path, fromgo.KeepSuffix), Content: kept.Content})
	}
	for _, path := range slices.Concat(result.Delete, result.InTheWay) {
		err = errors.Join(err, os.Remove(inCopy(path)))
	}
	for _, file := range files {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(inCopy(file.Path)), 0o777), output.Replace(inCopy(file.Path), file.Content))
	}
	if err != nil {
		return err
	}
	var log strings.Builder
	if err := (&Session{Stdout: &log, Stderr: &log}).Generate(inCopy(specPath), false); err != nil {
		return errors.New("generate fails:\n" + strings.TrimSpace(cmp.Or(strings.ReplaceAll(log.String(), scratch, root), err.Error())))
	}
	broken, err := brokenPackages(inCopy(module.Dir), result.Packages, module.Workspace() == "")
	if err != nil || len(broken) == 0 {
		return err
	}
	// What does not compile now either, such as code for another system, is not the migration's doing.
	already, _ := brokenPackages(module.Dir, result.Packages, false)
	for _, path := range slices.Sorted(maps.Keys(broken)) {
		if already[path] == "" {
			return fmt.Errorf("%s does not compile:\n%s", path, strings.TrimSpace(broken[path]))
		}
	}
	return nil
}

// copyModule copies a tree without its hidden directories and programs, and points relative replacements out of it back.
func copyModule(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		switch {
		case err != nil, entry.IsDir() && path != from && (entry.Name()[0] == '.' || entry.Name() == "node_modules" || path == filepath.Join(from, "bin") || path == to):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o777)
		case entry.Type()&fs.ModeSymlink != 0:
			// A link that led out of the copy would let the trial write to the original.
			if link, _ := os.Readlink(path); !filepath.IsAbs(link) {
				return os.Symlink(link, target)
			}
			return nil
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := os.ReadFile(path)
		if entry.Name() == "go.mod" {
			data = gomod.WithReplacementsFrom(path, data, from)
		}
		return cmp.Or(err, os.WriteFile(target, data, 0o666))
	})
}

// brokenPackages compiles the packages of a module that depend on some others, and the tests of those others.
// It returns the errors by package. mayTidy lets the go command add requirements.
func brokenPackages(dir string, changed []string, mayTidy bool) (map[string]string, error) {
	type listed struct {
		ImportPath string
		Deps       []string
		Error      *struct{ Err string }
	}
	list := func(arguments ...string) (packages []listed, err error) {
		arguments = append([]string{"-e", "-buildvcs=false", "-json=ImportPath,Deps,Error"}, arguments...)
		if mayTidy {
			arguments = append([]string{"-mod=mod"}, arguments...)
		}
		var stderr strings.Builder
		command := exec.Command("go", append([]string{"list"}, arguments...)...)
		command.Dir, command.Stderr = dir, &stderr
		out, err := command.Output()
		if err != nil {
			return nil, fmt.Errorf("go list: %w\n%s", err, &stderr)
		}
		for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More() && err == nil; {
			packages = append(packages, listed{})
			err = decoder.Decode(&packages[len(packages)-1])
		}
		return packages, err
	}
	all, err := list("./...")
	if err != nil {
		return nil, err
	}
	users := slices.Clone(changed)
	for _, pkg := range all {
		if slices.ContainsFunc(pkg.Deps, func(path string) bool { return slices.Contains(changed, path) }) {
			users = append(users, pkg.ImportPath)
		}
	}
	built, err := list(append([]string{"-export", "-deps"}, users...)...)
	tests, testErr := list(append([]string{"-export", "-test"}, changed...)...)
	broken := map[string]string{}
	for _, pkg := range append(built, tests...) {
		if pkg.Error != nil {
			broken[pkg.ImportPath] = pkg.Error.Err
		}
	}
	return broken, cmp.Or(err, testErr)
}
