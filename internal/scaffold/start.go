package scaffold

import (
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold/specschema"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

// What a new go.mod starts with: the versions that kindsmith itself is built and tested with.
const (
	goVersion           = "1.26.0"
	apimachinery        = "k8s.io/apimachinery"
	apimachineryVersion = "v0.37.2"
)

// directiveFile holds the go:generate directive. It is not beside the spec, which is where main.go will be.
const directiveFile = "api/generate.go"

// Start is the files that a new project begins with.
type Start struct {
	// Files are relative to the project's directory. None of them is whole yet.
	Files []output.File
	// GoGet is the requirement that an existing module lacks, as module@version, or "".
	GoGet string
}

// NewStart plans a project around the spec at specPath. modulePath, if set, starts a go.mod there. It writes nothing.
func NewStart(specPath string, target Target, modulePath string) (*Start, error) {
	if target.Kind == "" {
		return nil, errors.New("--kind needs a name, such as MySQL")
	}
	if err := target.check(); err != nil {
		return nil, err
	}
	text := starter{Target: target, SchemaFile: specschema.FileName, Format: spec.FormatVersion}.render("spec")
	present, err := os.ReadFile(specPath)
	if exists(specPath) && (err != nil || !strings.HasPrefix(text, string(present))) {
		return nil, ExistsError(specPath)
	}
	if err := tryStarter(specPath, text); err != nil {
		return nil, err
	}
	dir, specName := filepath.Dir(specPath), filepath.Base(specPath)
	start := &Start{}
	schema, err := specschema.JSONSchema()
	testsSchema, testsErr := specschema.TestsJSONSchema()
	if err := errors.Join(err, testsErr); err != nil {
		return nil, err
	}
	for _, file := range []output.File{
		{Path: specName, Content: []byte(text)},
		{Path: specschema.FileName, Content: schema},
		{Path: testsFile, Content: []byte(starter{Target: target}.render("tests"))},
		{Path: specschema.TestsFileName, Content: testsSchema},
	} {
		if isUnwritten(filepath.Join(dir, file.Path), string(file.Content)) {
			start.Files = append(start.Files, file)
		}
	}
	return start, errors.Join(start.addDirective(dir, specName), start.addModule(dir, modulePath))
}

// Create writes all the files under dir or none, and fails rather than replace one.
// undo takes back the files and directories that it made.
func (s *Start) Create(dir string) (undo func(), err error) {
	var files []output.File
	for _, file := range s.Files {
		file.Path = filepath.Join(dir, file.Path)
		if !isUnwritten(file.Path, string(file.Content)) {
			return nil, &fs.PathError{Op: "create", Path: file.Path, Err: fs.ErrExist}
		}
		files = append(files, file)
	}
	return output.ReplaceAll(files)
}

// ExistsError says that a project has been started already.
func ExistsError(specPath string) error {
	return fmt.Errorf("%s exists already: `kindsmith add` puts a kind or a version into it", specPath)
}

// isUnwritten reports whether a file is missing, or has only the start of its content, as a killed run leaves it.
func isUnwritten(path, content string) bool {
	present, err := os.ReadFile(path)
	return !exists(path) || err == nil && len(present) < len(content) && strings.HasPrefix(content, string(present))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// tryStarter loads the starter in memory, so that a name which kindsmith refuses is found before a file is made.
func tryStarter(specPath, text string) error {
	files := input.Memory{specPath: []byte(text)}
	loaded, err := compile.Load(specPath, compile.Options{Files: files, WithoutModule: true})
	if err == nil && loaded.Failed() {
		return refusal("start a spec with these names", loaded)
	}
	return err
}

func (s *Start) addDirective(dir, specName string) error {
	path := filepath.Join(dir, filepath.FromSlash(directiveFile))
	directive := "//go:generate kindsmith generate ../" + specName
	if present, err := os.ReadFile(path); err == nil && len(present) > 0 {
		if strings.Contains(string(present), directive) {
			return nil
		}
		return fmt.Errorf("%s exists already, and the go:generate directive belongs there: rename it first", path)
	}
	clause := "// Package api holds the directive that generates the packages below it.\npackage api"
	// An error means that there is no package to join.
	if neighbours, _ := build.ImportDir(filepath.Dir(path), 0); neighbours.Name != "" {
		clause = "package " + neighbours.Name
	}
	s.Files = append(s.Files, output.File{Path: directiveFile, Content: []byte(clause + "\n\n" + directive + "\n")})
	return nil
}

func (s *Start) addModule(dir, modulePath string) error {
	text := fmt.Sprintf("module %s\n\ngo %s\n\nrequire %s %s\n",
		modulePath, goVersion, apimachinery, apimachineryVersion)
	if info, err := os.Lstat(filepath.Join(dir, "go.mod")); modulePath != "" && (err != nil || info.Size() == 0) {
		if err := module.CheckImportPath(modulePath); err != nil {
			return fmt.Errorf("--module takes a path such as example.com/operator: %w", err)
		}
		s.Files = append(s.Files, output.File{Path: "go.mod", Content: []byte(text)})
		return nil
	}
	present, err := gomod.Find(dir)
	if err != nil {
		return err
	}
	if present == nil {
		return errors.New("there is no go.mod here or above: " +
			"add --module example.com/operator, with a path of your own, to start one")
	}
	if modulePath != "" && modulePath != present.Path {
		return fmt.Errorf("%s exists already, for the module %s: leave out --module",
			filepath.Join(dir, "go.mod"), present.Path)
	}
	if version, _ := present.Version(apimachinery); version == "" {
		s.GoGet = apimachinery + "@" + apimachineryVersion
	}
	return nil
}
