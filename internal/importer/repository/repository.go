// Package repository takes the directory of a Go module, and gives what its repository has around the API: the files
// with its CRDs, its licence notice, its clients, and the lines that run generators.
package repository

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// Repository is what a walk has found. Its paths are absolute.
type Repository struct {
	// Dir is the root of the repository.
	Dir string
	// Copies are the directories and files that hold CRDs.
	Copies []*Copy
	// Webhooks has, by the name of a CRD, a conversion block that some file or patch gives it.
	Webhooks map[string]*yamldoc.Node
	// Commands are the lines of Makefiles and scripts that run a generator.
	Commands []Command
	// Clients are the directories of client-gen's clientsets.
	Clients []string
	// notices are the files that may hold a licence notice.
	notices []string
}

// Command is a line that runs controller-gen for CRDs or deep copies, or runs code-generator.
type Command struct {
	Path string
	Line int
	Text string
	// IsCodeGenerator is set for code-generator.
	IsCodeGenerator bool
}

// Read walks the whole repository of a module, because an API that is a module of its own has its CRDs outside.
// It skips what it cannot read.
func Read(module string) *Repository {
	dir := pathname.RepositoryRoot(module)
	// A git repository in the home directory is for settings.
	if home, _ := os.UserHomeDir(); pathname.Contains(dir, home) {
		dir = module
	}
	r := &Repository{Dir: dir, Webhooks: map[string]*yamldoc.Node{}}
	var files []*File
	// otherModule is the last one met that is neither inside this module nor around it. Its scripts are for its own code.
	var otherModule string
	isUnrelated := func(path string) bool { return !pathname.Contains(path, module) && !pathname.Contains(module, path) }
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch name := strings.ToLower(filepath.Base(path)); {
		case err != nil:
			return fs.SkipDir
		case entry.IsDir() && path != dir && (pathname.IsForeignDir(name) || slices.Contains(toolDirectories, name)):
			return fs.SkipDir
		case entry.IsDir() && isUnrelated(path) && !pathname.Contains(otherModule, path) &&
			pathname.Nearest(path, "go.mod") == path:
			otherModule = path
		case !entry.Type().IsRegular():
		case filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml":
			if file := r.readManifest(path); file != nil {
				files = append(files, file)
			}
		case pathname.Contains(otherModule, path):
		case name == "clientset.go" && filepath.Base(filepath.Dir(path)) != "fake":
			r.Clients = append(r.Clients, filepath.Dir(path))
		case noticeName.MatchString(name):
			r.notices = append(r.notices, path)
		case scriptName.MatchString(name):
			r.readCommands(path)
		}
		return nil
	})
	r.Copies = sortIntoCopies(files)
	return r
}

var (
	// toolDirectories hold what a build has fetched or made.
	toolDirectories = []string{"third_party", "bin", "_bin", "_output"}
	noticeName      = regexp.MustCompile(`boilerplate|header`)
	scriptName      = regexp.MustCompile(`^makefile|\.(mk|sh|py)$`)
	// The second alternative is for a command that goes on over several lines.
	controllerGen = regexp.MustCompile(
		`(?i)controller.?gen.*(\s(crd|object)\b|output:crd)|^\s+(crd|object):\w+=|^\s*CRD_OPTIONS`)
	codeGenerator = regexp.MustCompile(
		`kube::codegen::gen_(helpers|register)|(deepcopy|defaulter|register)-?gen\}?"?\s+[\\-]`)
)

func (r *Repository) readCommands(path string) {
	data, _ := yamldoc.ReadFile(path)
	for i, line := range strings.Split(yamldoc.Decode(data), "\n") {
		text, isCodeGenerator := strings.TrimSpace(line), codeGenerator.MatchString(line)
		if !strings.HasPrefix(text, "#") && (isCodeGenerator || controllerGen.MatchString(line)) {
			r.Commands = append(r.Commands, Command{path, i + 1, text, isCodeGenerator})
		}
	}
}
