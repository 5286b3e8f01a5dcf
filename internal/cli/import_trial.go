package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/kindsmith/kindsmith/internal/importer/fromgo"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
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
		files = append(files, kept.File)
	}
	for _, path := range slices.Concat(result.Delete, result.InTheWay) {
		err = errors.Join(err, os.Remove(inCopy(path)))
	}
	for _, file := range files {
		err = errors.Join(err, output.Replace(inCopy(file.Path), file.Content))
	}
	if err != nil {
		return err
	}
	var log strings.Builder
	if err := (&Session{Stdout: &log, Stderr: &log}).Generate(inCopy(specPath), false); err != nil {
		report := strings.TrimSpace(strings.ReplaceAll(log.String(), scratch, root))
		return errors.New("generate fails:\n" + cmp.Or(report, err.Error()))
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

// copyModule copies a tree without its hidden directories and programs. A relative `replace` in a go.mod that leads out
// of the tree is changed to lead to the same place from the copy.
func copyModule(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := filepath.Join(to, strings.TrimPrefix(path, from))
		// The go command needs the vendor directory.
		name := filepath.Base(path)
		isSkipped := pathname.IsForeignDir(name) && name != "vendor" || path == filepath.Join(from, "bin") || path == to
		switch {
		case err != nil, entry.IsDir() && path != from && isSkipped:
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

// brokenPackages compiles the packages of a module that depend on the changed ones, and the tests of the changed ones.
// It returns the errors by package. mayTidy lets the go command add requirements.
func brokenPackages(dir string, changed []string, mayTidy bool) (map[string]string, error) {
	config := &packages.Config{Dir: dir, Mode: packages.NeedImports | packages.NeedDeps}
	if mayTidy {
		config.BuildFlags = []string{"-mod=mod"}
	}
	all, err := packages.Load(config, "./...")
	if err != nil {
		return nil, err
	}
	users := slices.Clone(changed)
	for pkg := range packages.Postorder(all) {
		if slices.ContainsFunc(users, func(path string) bool { return pkg.Imports[path] != nil }) {
			users = append(users, pkg.ID)
		}
	}
	// Asking for export data makes the go command compile.
	config.Mode |= packages.NeedExportFile
	built, err := packages.Load(config, users...)
	config.Tests = true
	tests, testErr := packages.Load(config, changed...)
	broken := map[string]string{}
	for pkg := range packages.Postorder(append(built, tests...)) {
		if len(pkg.Errors) > 0 {
			broken[pkg.ID] = pkg.Errors[0].Msg
		}
	}
	return broken, cmp.Or(err, testErr)
}
