// Package gomod answers questions about a Go module from its go.mod, without running the go command.
package gomod

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// Module is a module on disk. The methods accept a nil Module, which requires nothing.
type Module struct {
	// Dir is absolute.
	Dir, Path string
	file      *modfile.File
}

// Find returns the module that holds dir, which need not exist yet, or nil if there is none.
func Find(dir string) (*Module, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if dir = pathname.Nearest(dir, "go.mod"); dir == "" {
		return nil, nil
	}
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// parsed caches modules by their source, because each package and each output directory looks for its module.
var parsed sync.Map

type source struct{ name, text string }

// Parse reads the content of the go.mod at an absolute path.
func Parse(name string, data []byte) (*Module, error) {
	key := source{name, string(data)}
	if known, ok := parsed.Load(key); ok {
		return known.(*Module), nil
	}
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		// A newer Go may know more directives.
		if file, err = modfile.ParseLax(name, data, nil); err != nil {
			return nil, err
		}
	}
	if file.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	module := &Module{Dir: filepath.Dir(name), Path: file.Module.Mod.Path, file: file}
	parsed.Store(key, module)
	return module, nil
}

// ImportPath returns the import path of a directory, and false if it is outside the module.
func (m *Module) ImportPath(dir string) (string, bool) {
	absolute, err := filepath.Abs(dir)
	if m == nil || err != nil {
		return "", false
	}
	relative, err := filepath.Rel(m.Dir, absolute)
	return path.Join(m.Path, filepath.ToSlash(relative)), err == nil && filepath.IsLocal(relative)
}

// Version returns the version of the dependency that has a package, or "".
// fixed is set if the version settles the package's source.
func (m *Module) Version(importPath string) (version string, fixed bool) {
	if m == nil {
		return "", false
	}
	owner := ""
	if within(importPath, m.Path) {
		owner = m.Path
	}
	for _, required := range m.file.Require {
		if within(importPath, required.Mod.Path) && len(required.Mod.Path) > len(owner) {
			owner, version = required.Mod.Path, required.Mod.Version
		}
	}
	// A go.work may put other source in a dependency's place.
	fixed = version != "" && m.Workspace() == ""
	// A replacement of this one version wins over a replacement of all.
	for _, old := range []string{version, ""} {
		for _, replaced := range m.file.Replace {
			if replaced.Old.Path == owner && replaced.Old.Version == old {
				return cmp.Or(replaced.New.Version, version), fixed && replaced.New.Path == owner
			}
		}
	}
	return version, fixed
}

// Replaces reports whether another module or a directory takes the place of a module.
func (m *Module) Replaces(module string) bool {
	return m != nil && slices.ContainsFunc(m.file.Replace, func(replaced *modfile.Replace) bool {
		return replaced.Old.Path == module && replaced.New.Path != module
	})
}

// GoVersion returns the version on the go line, or "".
func (m *Module) GoVersion() string {
	if m == nil || m.file.Go == nil {
		return ""
	}
	return m.file.Go.Version
}

// Workspace returns the path of the go.work that applies to the module, or "".
func (m *Module) Workspace() string {
	if setting := os.Getenv("GOWORK"); setting != "" {
		return strings.TrimSuffix(setting, "off")
	}
	if dir := pathname.Nearest(m.Dir, "go.work"); dir != "" {
		return filepath.Join(dir, "go.work")
	}
	return ""
}

// LeftOutOf returns the path of a go.work that applies to the module and does not list it, or "".
func (m *Module) LeftOutOf() string {
	name := m.Workspace()
	data, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	work, err := modfile.ParseWork(name, data, nil)
	if err != nil || slices.ContainsFunc(work.Use, func(use *modfile.Use) bool {
		return filepath.Clean(use.Path) == m.Dir || filepath.Join(filepath.Dir(name), use.Path) == m.Dir
	}) {
		return ""
	}
	return name
}

func within(importPath, module string) bool {
	return importPath == module || strings.HasPrefix(importPath, module+"/")
}

// WithReplacementsFrom returns the content of a go.mod for a copy of the directory root: a replacement by a directory
// outside root gets its absolute path.
func WithReplacementsFrom(name string, data []byte, root string) []byte {
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		return data
	}
	for _, replaced := range slices.Clone(file.Replace) {
		dir := filepath.Join(filepath.Dir(name), replaced.New.Path)
		if rest, _ := filepath.Rel(root, dir); strings.HasPrefix(replaced.New.Path, ".") && !filepath.IsLocal(rest) {
			_ = file.AddReplace(replaced.Old.Path, replaced.Old.Version, dir, "") // It never fails.
		}
	}
	return modfile.Format(file.Syntax)
}
