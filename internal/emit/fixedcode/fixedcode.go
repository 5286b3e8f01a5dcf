// Package fixedcode copies the packages of package fixed that a spec needs into the user's module.
package fixedcode

import (
	"bytes"
	"go/format"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// Emitter writes each package that model.API.FixedPackages has a place for.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	var dirs []string
	packages := api.FixedPackages()
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		dirs = append(dirs, packages[name].Dir)
	}
	return dirs
}

// Files implements emit.Emitter.
func (Emitter) Files(in emit.Input, _ *diag.List) []output.File {
	var files []output.File
	packages := in.API.FixedPackages()
	for _, source := range sources() {
		if target := targetOf(packages, source); target != "" {
			files = append(files, output.File{Path: target, Content: content(packages, source)})
		}
	}
	return files
}

// SharedFiles implements emit.Sharer: specs that put a package into one directory have one copy of it.
func (Emitter) SharedFiles() []emit.SharedFile {
	byName := map[string][]string{}
	for _, source := range sources() {
		byName[fileName(source)] = append(byName[fileName(source)], source)
	}
	var files []emit.SharedFile
	for name, sources := range byName {
		paths := func(in emit.Input) (targets []string) {
			packages := in.API.FixedPackages()
			for _, source := range sources {
				if target := targetOf(packages, source); target != "" {
					targets = append(targets, target)
				}
			}
			return targets
		}
		render := func(wanted []emit.Wanted, _ *diag.List) []byte {
			first, packages := wanted[0], wanted[0].API.FixedPackages()
			i := slices.IndexFunc(sources, func(source string) bool { return targetOf(packages, source) == first.Path })
			return content(packages, sources[i])
		}
		files = append(files, emit.SharedFile{Name: name, Paths: paths, Render: render})
	}
	return files
}

// sources lists the Go files of the packages, without their tests.
var sources = sync.OnceValue(func() (names []string) {
	// The files are embedded, so walking them cannot fail.
	_ = fs.WalkDir(fixed.Source, ".", func(name string, _ fs.DirEntry, _ error) error {
		if path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			names = append(names, name)
		}
		return nil
	})
	return names
})

func fileName(source string) string { return "zz_generated." + path.Base(source) }

// targetOf returns where a file goes, or "" if the spec does not need it.
func targetOf(packages map[string]model.Location, source string) string {
	name, rest, _ := strings.Cut(source, "/")
	location, isNeeded := packages[name]
	if !isNeeded {
		return ""
	}
	return path.Join(location.Dir, path.Dir(rest), fileName(source))
}

// content returns a file with the import paths that the packages have in the user's module.
func content(packages map[string]model.Location, source string) []byte {
	text, _ := fixed.Source.ReadFile(source) // The file is embedded.
	if !bytes.Contains(text, []byte(fixed.ImportPath)) {
		return text
	}
	for name, location := range packages {
		text = bytes.ReplaceAll(text, []byte(`"`+fixed.ImportPath+name), []byte(`"`+location.ImportPath))
	}
	// The imports may now need another order.
	formatted, _ := format.Source(text) // The file compiles, and only import paths have changed.
	return formatted
}
