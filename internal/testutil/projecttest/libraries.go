package projecttest

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// Libraries imports the packages that the go command compiles for a module. It is safe for concurrent use.
type Libraries struct {
	dir      string
	lock     sync.Mutex
	importer types.Importer
	// exportFiles has, by import path, the file in Go's build cache that describes the package.
	exportFiles map[string]string
}

// NewLibraries returns the libraries of the module in dir, which is the current directory if it is empty.
func NewLibraries(dir string) *Libraries {
	l := &Libraries{dir: dir, exportFiles: map[string]string{}}
	l.importer = importer.ForCompiler(token.NewFileSet(), "gc", func(importPath string) (io.ReadCloser, error) {
		return os.Open(l.exportFiles[importPath])
	})
	return l
}

// Build makes packages ready for Import, with one run of the go command for all that are new.
func (l *Libraries) Build(importPaths ...string) error {
	l.lock.Lock()
	defer l.lock.Unlock()
	missing := slices.DeleteFunc(slices.Clone(importPaths), func(path string) bool { return l.exportFiles[path] != "" })
	if len(missing) == 0 {
		return nil
	}
	var stderr strings.Builder
	args := []string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}
	list := exec.Command("go", append(args, missing...)...)
	list.Dir, list.Stderr = l.dir, &stderr
	out, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w\n%s", err, &stderr)
	}
	for line := range strings.Lines(string(out)) {
		importPath, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		l.exportFiles[importPath] = file
	}
	return nil
}

// Import returns a package that Build has seen.
func (l *Libraries) Import(importPath string) (*types.Package, error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	return l.importer.Import(importPath)
}
