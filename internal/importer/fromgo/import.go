// Package fromgo takes kubebuilder-style Go packages, and gives a spec that generates the same Go API and CRDs.
// It also lists the old files to delete, and the hand-written code in them to keep.
package fromgo

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/draft"
	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

// Options say what to import.
type Options struct {
	// Patterns are package patterns of the go command, which runs in Dir.
	Patterns []string
	Dir      string
	// Spec is the root file to write, from Dir.
	Spec string
	// CRDs, if not nil, are the directories and files of CRDs to write, and Header is the file with the licence notice.
	// The import finds those that are not given.
	CRDs   []string
	Header string
	// Progress, if not nil, hears of slow work before it starts.
	Progress func(string)
}

// Result is an import that is ready to be saved. Its paths are from Options.Dir. After an error, only Diagnostics
// counts.
type Result struct {
	// Spec starts with the root file.
	Spec []output.File
	// Delete lists the files that generated ones replace. Their hand-written code is in Keep.
	Delete []string
	Keep   []Kept
	// InTheWay lists other files that have the name of a generated one.
	InTheWay []string
	// Skipped has the packages that no kind uses, and Copied the directory of each package from another module.
	Skipped []string
	Copied  map[string]string
	// Left has, by path, why a copy of the CRDs will not be kept up to date.
	Left map[string]string
	// Commands run the old generators, and Clients are the directories of client-gen's clientsets.
	Commands []repository.Command
	Clients  []string
	// Root is the directory that holds all that the spec reads and writes: the module's, or else the repository's.
	Root string
	// Packages are the import paths of the packages that are replaced.
	Packages []string
	// Resources counts the CRDs, and Equal those that were found equal to controller-gen's.
	Resources, Equal int
	Diagnostics      []diag.Diagnostic
}

type importer struct {
	// specPath, specDir and workDir are absolute.
	specPath, specDir, workDir string
	module                     *gomod.Module
	progress                   func(string)
	loader                     *typereader.Loader
	// outside finds the packages that the spec refers to.
	outside    *typereader.Source
	packages   []*goPackage
	types      map[types.Name]*goType
	repository *repository.Repository
	// crdPaths and headerPath are those of Options, made absolute.
	crdPaths   []string
	headerPath string
	// sets has the copy of the CRDs that each set under `output.crd` replaces.
	sets []crdSet
	// header is a new file to write for `output.header`, or nil.
	header *output.File
	draft  *draft.Draft
	// api is the model of the draft as it was last resolved.
	api     *model.API
	diags   diag.List
	sources diag.Sources
	result  Result
}

// Import reads the packages and writes nothing. It returns an error if they cannot be loaded at all.
func Import(options Options) (*Result, error) {
	im, err := newImporter(options)
	if err != nil {
		return nil, err
	}
	im.progress("loading " + strings.Join(options.Patterns, " "))
	paths, err := im.loader.Load(options.Patterns...)
	if err != nil {
		return nil, fmt.Errorf("cannot load the packages: %w\nThey have to resolve as for `go build`: "+
			"write a directory as ./api/..., and `go get` a dependency first.\n%s", err, im.requirementsHint(options.Patterns))
	}
	if err := im.readPackages(paths); err != nil {
		return nil, err
	}
	if len(im.packages) == 0 && im.diags.Errors() == 0 {
		return nil, fmt.Errorf("found no kinds in %s: a kind is a struct that embeds metav1.TypeMeta and metav1.ObjectMeta",
			strings.Join(options.Patterns, " "))
	}
	if err := im.checkRequirements(options.Patterns); err != nil {
		return nil, err
	}
	steps := []func() error{
		im.locate, im.draftValidSpec, im.describeHidingFields, im.dropUsualOverrides, im.planMigration, im.finish,
	}
	for _, step := range steps {
		if im.diags.Errors() > 0 {
			break
		}
		if err := step(); err != nil {
			return nil, err
		}
	}
	im.result.Diagnostics = im.sources.Quote(im.diags.Sorted())
	return &im.result, nil
}

func newImporter(options Options) (*importer, error) {
	im := &importer{
		progress: options.Progress, types: map[types.Name]*goType{}, sources: diag.Sources{}, specPath: options.Spec,
	}
	if im.progress == nil {
		im.progress = func(string) {}
	}
	var err error
	if im.workDir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	if !filepath.IsAbs(im.specPath) {
		im.specPath = filepath.Join(im.workDir, im.specPath)
	}
	im.specDir = filepath.Dir(im.specPath)
	if im.module, err = gomod.Find(im.specDir); err != nil {
		return nil, err
	}
	if im.module == nil {
		return nil, fmt.Errorf("%s is not in a Go module: run this in the module that is to hold the spec, or start one "+
			"with `go mod init`", options.Spec)
	}
	im.repository, im.result.Left = repository.Read(im.module.Dir), map[string]string{}
	if err := im.readPaths(options); err != nil {
		return nil, err
	}
	isFile := func(pattern string) bool {
		return strings.HasSuffix(pattern, ".go")
	}
	if i := slices.IndexFunc(options.Patterns, isFile); i >= 0 {
		return nil, errors.New(options.Patterns[i] + " is a file: name its package, as in ./api/...")
	}
	im.loader, im.outside = typereader.NewLoader(im.workDir), typereader.NewSource(im.specDir, options.Progress)
	im.loader.Complete = true
	im.draft = &draft.Draft{Path: im.specPath, Options: compile.Options{Types: im.outside}, KeepsGo: true}
	if _, isInside := im.module.ImportPath(im.workDir); isInside {
		im.outside.Reuse(im.loader, func(id types.Name) bool {
			t := im.types[id]
			return t != nil && t.inSpec() && t.pkg.inPlace
		})
	}
	return im, nil
}

// readPaths checks the paths that the user has named.
func (im *importer) readPaths(options Options) error {
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(im.workDir, path)
	}
	for _, path := range options.CRDs {
		im.crdPaths = append(im.crdPaths, absolute(path))
		hasPath := func(c *repository.Copy) bool { return c.Path == absolute(path) }
		if !slices.ContainsFunc(im.repository.Copies, hasPath) {
			return fmt.Errorf("--crd: %s is neither a directory with a file for each CRD, nor a file with several", path)
		}
	}
	if options.Header == "" {
		return nil
	}
	im.headerPath = absolute(options.Header)
	_, err := os.Stat(im.headerPath)
	return err
}

// planMigration compares each old package with the one that is generated in its place.
func (im *importer) planMigration() error {
	var diags diag.List
	files := im.draft.GoFiles(im.api, &diags)
	im.report(im.failures(&diags))
	for _, pkg := range im.packages {
		next, err := successorOf(pkg, files)
		if err == nil {
			err = pkg.readFiles()
		}
		if err != nil || im.diags.Errors() > 0 {
			return err
		}
		im.checkAPI(pkg, next)
		if pkg.inPlace {
			im.result.Packages = append(im.result.Packages, pkg.Path)
			if err := im.sortFiles(pkg, next, im.markReplaced(pkg, next)); err != nil {
				return err
			}
		}
	}
	im.holdEmptiedPackages()
	im.carryMarkers()
	return nil
}

func successorOf(pkg *goPackage, files []output.File) (successor, error) {
	next := successor{packageName: pkg.model.Name, files: map[string]bool{}, names: map[string]*declaration{}}
	for _, file := range files {
		if path.Dir(file.Path) != pkg.outDir {
			continue
		}
		next.files[path.Base(file.Path)] = true
		parsed, err := parseGo(file.Path, file.Content)
		if err != nil {
			return next, err
		}
		for _, d := range parsed.declarations {
			for _, name := range d.names {
				next.names[name] = d
			}
		}
	}
	return next, nil
}

// listObstacles finds the other files that `generate` would refuse to replace.
// Old CRDs can go, and so can what `eject` wrote and nobody has changed.
func (im *importer) listObstacles(generated []output.File) {
	for _, file := range generated {
		onDisk := filepath.Join(im.specDir, filepath.FromSlash(file.Path))
		old, err := os.ReadFile(onDisk)
		switch name := im.displayPath(onDisk); {
		case err != nil, slices.Contains(im.result.Delete, name):
		case path.Ext(file.Path) != ".go", bytes.Equal(old, file.Content):
			im.result.Delete = append(im.result.Delete, name)
		default:
			im.result.InTheWay = append(im.result.InTheWay, name)
		}
	}
}
