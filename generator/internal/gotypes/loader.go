package gotypes

import (
	"errors"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-logr/logr"
	"golang.org/x/tools/go/packages"
	"k8s.io/gengo/v2/parser"
	"k8s.io/gengo/v2/types"
	"k8s.io/klog/v2"
)

// gengo shares its built-in types between universes, and writes to them.
var gengoLock sync.Mutex

// Loader reads packages from source. It is not safe for concurrent use.
type Loader struct {
	// Complete also keeps what only an import needs: every struct tag, and the markers that say nothing about the schema.
	Complete bool

	dir       string
	parser    *parser.Parser
	universe  types.Universe
	sources   map[string]*PackageSource
	decls     map[types.Name]*Decl
	consulted map[string]bool
	names     map[string]string
}

// NewLoader makes a loader that resolves packages as the go command does in dir.
func NewLoader(dir string) *Loader {
	return &Loader{
		dir: dir, parser: parser.New(), universe: types.Universe{},
		sources: map[string]*PackageSource{}, decls: map[types.Name]*Decl{}, consulted: map[string]bool{}, names: map[string]string{},
	}
}

// Load type-checks the packages that match the patterns in one batch, and returns the import paths of all loaded so far.
func (l *Loader) Load(patterns ...string) (paths []string, err error) {
	gengoLock.Lock()
	defer gengoLock.Unlock()
	// gengo logs about comments on aliases, which are read from the syntax here.
	klog.SetLogger(logr.Discard())
	defer klog.ClearLogger()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("gengo cannot read it: %v", cause)
		}
	}()
	// Despite its name, this is gengo's only way to load in a folder other than the current one.
	if err := l.parser.LoadPackagesWithConfigForTesting(&packages.Config{Dir: l.dir}, patterns...); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	paths = l.parser.UserRequestedPackages()
	if len(paths) > 0 {
		_, err = l.parser.LoadPackagesTo(&l.universe, paths...)
	}
	return paths, err
}

// Source returns a package's types and syntax, and loads it if need be.
func (l *Loader) Source(path string) (*PackageSource, error) {
	l.consulted[path] = true
	if source := l.sources[path]; source != nil {
		return source, nil
	}
	if l.universe.Package(path).Name == "" {
		if _, err := l.Load(path); err != nil {
			return nil, err
		}
	}
	source, err := readSource(l.universe.Package(path))
	if err == nil {
		l.sources[path] = source
	}
	return source, err
}

// describePackage describes every type of a package, and names the other packages that it had to read.
func (l *Loader) describePackage(path string) (head header, decls []*Decl, consulted []string, err error) {
	source, err := l.Source(path)
	if err != nil {
		return head, nil, nil, err
	}
	if source.Name == "main" {
		return head, nil, nil, errors.New("it is a program, which cannot be imported")
	}
	for _, name := range slices.Sorted(maps.Keys(source.Specs)) {
		// An exported type may be made of unexported ones, which need a schema only then.
		if decl := l.Describe(path, name); token.IsExported(name) || decl.Problem == "" {
			decls = append(decls, decl)
		}
	}
	return header{Name: source.Name}, decls, slices.Sorted(maps.Keys(l.consulted)), nil
}
