// Package manifest reads Kubernetes objects from files, directories and standard input, as kubectl would, and keeps
// their positions.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// StdinName is the file name in the positions of what was read from "-".
const StdinName = "<stdin>"

// Object is a document, or an item of a List. It need not be a Kubernetes object: Kind is then "".
type Object struct {
	Node *yamldoc.Node
	// InDir is set if its file was found in a directory, and not named by the user.
	InDir bool
	// RepeatsKey is set if it states a key twice, which the reader has reported.
	RepeatsKey bool
}

// APIVersion returns the object's apiVersion.
func (o Object) APIVersion() string { return o.Node.Get("apiVersion").String() }

// Kind returns the object's kind.
func (o Object) Kind() string { return o.Node.Get("kind").String() }

// Name returns the object's metadata.name.
func (o Object) Name() string { return o.Node.Get("metadata", "name").String() }

// JSON returns the object as a new tree, or nil if it is not a mapping.
func (o Object) JSON() jsonval.Object { return jsonval.Get[jsonval.Object](o.Node.JSON()) }

// Reader reads manifests. What is wrong with their content goes to Diags.
type Reader struct {
	// Files is nil for the disk.
	Files   input.FS
	Stdin   io.Reader
	Sources diag.Sources
	Diags   *diag.List
	// Mention, if set, skips the files in directories that do not hold this text, so that unrelated files cannot
	// fail a run.
	Mention string
	// Skip, if not nil, is given the text of each file, and returns true for one that need not be parsed.
	Skip func(text string) bool
}

// Read returns the objects in files, in directories at any depth, and in "-". Each file is read once.
// The error is for a path that cannot be read.
func (r Reader) Read(paths ...string) ([]Object, error) {
	if r.Files == nil {
		r.Files = input.Disk{}
	}
	var files []file
	seen := map[string]bool{}
	for _, path := range paths {
		names, inDir, err := r.list(path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if seen[filepath.Clean(name)] {
				continue
			}
			f := file{inDir: inDir, sources: diag.Sources{}}
			if f.name, f.data, err = r.load(name); err != nil {
				return nil, err
			}
			if !r.skips(f) {
				files, seen[filepath.Clean(name)] = append(files, f), true
			}
		}
	}
	objects := parallel.Collect(files, r.Diags, file.parse)
	for _, f := range files {
		maps.Copy(r.Sources, f.sources)
	}
	return objects, nil
}

func (r Reader) skips(f file) bool {
	if len(f.data) > yamldoc.MaxFileSize {
		return false
	}
	text := yamldoc.Decode(f.data)
	return f.inDir && !strings.Contains(text, r.Mention) || r.Skip != nil && r.Skip(text)
}

// file has sources of its own, so that several can be parsed at once.
type file struct {
	name    string
	data    []byte
	inDir   bool
	sources diag.Sources
}

func (f file) parse(diags *diag.List) []Object {
	objects := Reader{Sources: f.sources, Diags: diags}.Parse(f.name, f.data)
	for i := range objects {
		objects[i].InDir = f.inDir
	}
	return objects
}

func (r Reader) load(path string) (name string, data []byte, err error) {
	if path != "-" {
		data, err = r.Files.ReadFile(path)
		return path, data, err
	}
	if r.Stdin == nil {
		return "", nil, errors.New("standard input cannot be read here")
	}
	if data, err = yamldoc.ReadAll(r.Stdin); err != nil {
		return "", nil, fmt.Errorf("reading standard input: %w", err)
	}
	return StdinName, data, nil
}

// IsManifestFile reports whether a file in a directory is read, by its name.
func IsManifestFile(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

// list returns a file itself, or the manifests below a directory. It leaves out hidden directories, but not
// vendor: a manifest there may well be applied.
func (r Reader) list(path string) (files []string, isDir bool, err error) {
	if path == "-" {
		return []string{path}, false, nil
	}
	info, err := r.Files.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, false, err
	}
	err = fs.WalkDir(r.Files, path, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != path && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case IsManifestFile(name):
			if info, err := r.Files.Stat(name); err == nil && info.Mode().IsRegular() {
				files = append(files, filepath.Clean(name))
			}
		}
		return nil
	})
	return files, true, err
}

// Parse returns the objects in one file's content, with Lists unpacked.
func (r Reader) Parse(name string, data []byte) []Object {
	var problems diag.List
	documents, _ := yamldoc.Parse(name, data, yamldoc.Manifest, r.Sources, &problems)
	if problems.Errors() > 0 {
		if pos, found := findTemplateAction(name, r.Sources[name], problems.Sorted()[0].Pos.Line); found {
			reportTemplate(pos, r.Diags)
			return nil
		}
	}
	r.Diags.Merge(&problems)
	var objects []Object
	for _, document := range documents {
		objects = unpack(objects, document)
	}
	markRepeatedKeys(objects, problems.Sorted())
	return objects
}

// markRepeatedKeys blames each repeated key on the last object that starts before it.
func markRepeatedKeys(objects []Object, problems []diag.Diagnostic) {
	for _, problem := range problems {
		next, _ := slices.BinarySearchFunc(objects, problem.Pos, func(o Object, pos diag.Pos) int {
			return o.Node.Pos.Compare(pos)
		})
		if problem.Code == diag.DuplicateKey && next > 0 {
			objects[next-1].RepeatsKey = true
		}
	}
}

func unpack(objects []Object, node *yamldoc.Node) []Object {
	items := node
	kind := node.Get("kind").String()
	// A custom kind may end in List too. Unlike a list, its objects have names.
	if strings.HasSuffix(kind, "List") && node.Get("metadata", "name").IsNull() && node.Get("items") != nil {
		items = node.Get("items")
	}
	if items.IsNull() {
		return objects
	}
	if items.Kind != yamldoc.Sequence {
		return append(objects, Object{Node: node})
	}
	for _, item := range items.Items {
		element := strings.TrimSuffix(kind, "List")
		if element != "" && item.Kind == yamldoc.Mapping && item.Get("kind") == nil {
			item = withType(item, node.Get("apiVersion").String(), element)
		}
		objects = unpack(objects, item)
	}
	return objects
}

// withType fills in what the API server leaves out of the items of a typed list.
func withType(item *yamldoc.Node, apiVersion, kind string) *yamldoc.Node {
	typed := *item
	typed.Pairs = slices.Clone(item.Pairs)
	for _, field := range [][2]string{{"apiVersion", apiVersion}, {"kind", kind}} {
		value := yamldoc.FromJSON(field[1])
		value.Pos = item.Pos
		typed.Set(field[0], value)
	}
	return &typed
}
