package typereader

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/util/cache"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

// Source finds packages for one module. It is not safe for concurrent use.
type Source struct {
	module   *gomod.Module
	progress func(string)
	expected []string
	loader   *Loader
	// parsed, if not nil, has packages that need not be type-checked again.
	parsed   *Loader
	replaced func(types.Name) bool
	packages map[string]result
	// sums caches sumOf.
	sums map[string]string
}

type result struct {
	pkg *Package
	err error
}

// NewSource makes a source for the module that holds dir. progress, if not nil, hears of slow work before it starts.
func NewSource(dir string, progress func(string)) *Source {
	found, _ := gomod.Find(dir)
	return &Source{module: found, progress: progress, packages: map[string]result{}, sums: map[string]string{}}
}

// UseModuleOf makes the source find packages as the module that holds dir does, which is where they will be imported.
func (s *Source) UseModuleOf(dir string) {
	if found, _ := gomod.Find(dir); found != nil && s.loader == nil && s.parsed == nil {
		s.module = found
	}
}

// WorkspaceError says that the go command cannot work in a module, because a go.work above does not list it.
type WorkspaceError struct{ Workspace, Module string }

func (e *WorkspaceError) Error() string {
	return e.Workspace + " does not list the module in " + e.Module
}

// Expect names packages that may be asked for, so that the first load takes them all in one batch.
func (s *Source) Expect(paths ...string) { s.expected = append(s.expected, paths...) }

// Reuse lets the source take the packages that another loader of the same module has read.
// It describes them as it will once the replaced types are generated.
func (s *Source) Reuse(loader *Loader, replaced func(types.Name) bool) {
	s.parsed, s.replaced = loader, replaced
}

// ReadsSource reports whether a package is described from the module's own dependencies and not by the catalog.
func (s *Source) ReadsSource(path string) bool {
	version, _ := s.module.Version("k8s.io/api")
	return catalogFile(path) == "" || s.module.Replaces("k8s.io/api") ||
		version != "" && semver.MajorMinor(version) != CatalogRelease
}

// Catalog returns a package as the catalog has it, whatever the module requires.
func (s *Source) Catalog(path string) (*Package, error) {
	key := "catalog:" + path
	if s.packages[key].pkg == nil {
		s.packages[key] = result{pkg: fromCatalog(path)}
	}
	if pkg := s.packages[key].pkg; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("%s is not in the catalog", path)
}

// Package returns a package as the module has it.
func (s *Source) Package(path string) (*Package, error) {
	if !s.ReadsSource(path) {
		return s.Catalog(path)
	}
	found, ok := s.packages[path]
	if !ok {
		if found.pkg = s.cached(path); found.pkg == nil {
			found.pkg, found.err = s.load(path)
		}
		s.packages[path] = found
	}
	return found.pkg, found.err
}

func (s *Source) load(path string) (*Package, error) {
	if !isImportPath(path) {
		return nil, fmt.Errorf("%s is not an import path: write the whole path, as in a Go file", path)
	}
	if s.module == nil {
		return nil, fmt.Errorf("there is no go.mod to find %s with", path)
	}
	if s.loader == nil {
		batch := slices.DeleteFunc(append(s.expected, path), func(other string) bool {
			return other != path && (!isImportPath(other) || !s.ReadsSource(other) || s.cached(other) != nil)
		})
		slices.Sort(batch)
		batch = slices.Compact(batch)
		if s.progress != nil && s.parsed == nil {
			s.progress("loading " + strings.Join(batch, ", "))
		}
		if s.loader = NewLoader(s.module.Dir); s.parsed != nil {
			s.loader.parser, s.loader.universe, s.loader.replaced = s.parsed.parser, s.parsed.universe, s.replaced
		}
		// One bad package fails the batch. Each is then loaded alone, so that the error reaches its own line.
		_, _ = s.loader.Load(batch...)
	}
	head, decls, consulted, err := s.loader.describePackage(path)
	if err != nil {
		if workspace := s.module.LeftOutOf(); workspace != "" {
			err = &WorkspaceError{workspace, s.module.Dir}
		}
		return nil, err
	}
	head.Modules, head.Sums = map[string]string{}, map[string]string{}
	for _, other := range consulted {
		version, fixed := s.module.Version(other)
		if head.Modules[other] = version; !fixed && s.loader.sources[other] != nil {
			dir := s.loader.sources[other].Dir
			head.Sums[dir] = sumOf(dir)
		}
	}
	data, err := encodePackage(head, decls)
	if err != nil {
		return nil, err
	}
	if s.parsed == nil || s.isFixed(path) {
		s.cacheEntry(path).Put(data)
	}
	return decodePackage(data)
}

// isImportPath tells the path of one package from the patterns and flags that the go command also takes.
func isImportPath(path string) bool {
	return module.CheckImportPath(path) == nil && !strings.Contains(path, "...") &&
		!slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, path)
}

func (s *Source) isFixed(path string) bool {
	_, fixed := s.module.Version(path)
	return fixed
}

// cacheEntry holds the description of a package. A package whose source can change under one version has an entry for
// each module that reads it, and for each state of the files that say where packages are.
func (s *Source) cacheEntry(path string) cache.Entry {
	version, fixed := s.module.Version(path)
	if !fixed {
		goMod, _ := os.ReadFile(filepath.Join(s.module.Dir, "go.mod"))
		goWork, _ := os.ReadFile(s.module.Workspace())
		version = fmt.Sprintf("%q", []string{
			s.module.Dir, string(goMod), string(goWork), os.Getenv("GOFLAGS"), os.Getenv("GOOS"), os.Getenv("GOARCH"),
		})
	}
	return cache.For("Go package", path, version)
}

// cached returns nil unless the cache has the package, and all that it was described from is unchanged.
func (s *Source) cached(path string) *Package {
	if s.module == nil {
		return nil
	}
	data, found := s.cacheEntry(path).Get()
	if !found {
		return nil
	}
	pkg, err := decodePackage(data)
	if err != nil {
		return nil
	}
	for other, was := range pkg.Modules {
		if version, _ := s.module.Version(other); version != was {
			return nil
		}
	}
	for dir, was := range pkg.Sums {
		if s.sums[dir] == "" {
			s.sums[dir] = sumOf(dir)
		}
		if s.sums[dir] != was {
			return nil
		}
	}
	return pkg
}

// sumOf hashes the Go files of a directory, but for tests and for kindsmith's own, whose types are described by name.
func sumOf(dir string) string {
	sum := sha256.New()
	entries, _ := os.ReadDir(dir) // A directory that is gone has another sum.
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if data, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.HasPrefix(data, []byte(ownNotice)) {
			fmt.Fprintln(sum, name, len(data))
			sum.Write(data)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}
