// Package spec is the spec format: its keys, how files become documents, type expressions, and `extends`.
package spec

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// FormatVersion is the version of the format that this release reads.
const FormatVersion = "v1"

// Spec is the documents of a root file and of all that it includes.
type Spec struct {
	Path string
	// Documents starts with the first document of the root file. It is empty if a file could not be understood.
	Documents []Doc
}

// Doc is one document.
type Doc struct {
	Node *yamldoc.Node
	Block
}

// Load reads a spec. It returns an error only if the root file cannot be read.
func Load(path string, files input.FS, sources diag.Sources, diags *diag.List) (*Spec, error) {
	data, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	l := &loader{files: files, sources: sources, diags: diags}
	l.isNew(path)
	l.add(parse(file{path: path, data: data}))
	if l.unreadable {
		return &Spec{Path: path}, nil
	}
	if len(l.documents) == 0 {
		diags.Errorf(diag.Pos{File: path, Line: 1, Column: 1}, diag.FormatVersion, "the spec is empty").
			WithHint("`kindsmith init` writes one to start from")
	}
	return &Spec{Path: path, Documents: l.documents}, nil
}

// FromNodes makes a spec of documents that were built in memory.
func FromNodes(path string, nodes []*yamldoc.Node, diags *diag.List) *Spec {
	result := &Spec{Path: path}
	for _, node := range nodes {
		result.Documents = append(result.Documents, Doc{node, Read(node, Document, diags)})
	}
	return result
}

type loader struct {
	files      input.FS
	sources    diag.Sources
	diags      *diag.List
	seen       []fs.FileInfo
	documents  []Doc
	unreadable bool
}

// file is one file of a spec. parse fills in what follows from its data, and can run for several at once.
type file struct {
	path     string
	data     []byte
	nodes    []*yamldoc.Node
	complete bool
	sources  diag.Sources
	diags    diag.List
}

func parse(f file) file {
	f.sources = diag.Sources{}
	f.nodes, f.complete = yamldoc.Parse(f.path, f.data, yamldoc.Spec, f.sources, &f.diags)
	return f
}

// add takes in a file's documents, and then the files that they include.
// If two files include the same file, it takes its place from the outer one.
func (l *loader) add(f file) {
	maps.Copy(l.sources, f.sources)
	l.diags.Merge(&f.diags)
	l.unreadable = l.unreadable || !f.complete
	var includes []*yamldoc.Node
	for _, node := range f.nodes {
		if !l.understood(node) {
			l.unreadable = true
			return
		}
		document := Doc{node, Read(node, Document, l.diags)}
		for _, key := range []string{"crds", "kubernetes", "gates", "output", "check"} {
			if len(l.documents) > 0 && document.Has(key) {
				l.diags.Errorf(document.Get(key).Pos, diag.Conflict, "%q belongs in the first document of the root file", key).
					WithHint("move it there")
			}
		}
		l.documents = append(l.documents, document)
		includes = append(includes, document.Get("include").Node.Elements()...)
	}
	var included []file
	for _, pattern := range includes {
		included = append(included, l.read(filepath.Dir(f.path), pattern)...)
	}
	for _, parsed := range parallel.Map(included, parse) {
		l.add(parsed)
	}
}

// understood reports whether a document is in a format whose keys this release can check.
func (l *loader) understood(node *yamldoc.Node) bool {
	version := node.Get("kindsmith")
	switch {
	case node.Kind != yamldoc.Mapping:
		l.diags.Errorf(node.Pos, diag.InvalidValue, "a document is a mapping, not %s", node.Describe()).
			WithHint("a spec starts with `kindsmith: %s`", FormatVersion)
	case node.Get("kind").String() == "CustomResourceDefinition":
		l.diags.Errorf(node.Pos, diag.FormatVersion, "this is a CRD, not a spec").
			WithHint("to check it as it is, pass it with --crd; `kindsmith import crd` writes a spec from it")
	case !version.IsNull() && version.String() != FormatVersion:
		l.diags.Errorf(version.Pos, diag.FormatVersion,
			"format version %s is not known: this release reads %s", version.Describe(), FormatVersion).
			WithHint("write `kindsmith: %s`, or upgrade kindsmith if the spec is for a newer release", FormatVersion)
	case version.IsNull() && len(l.documents) == 0:
		l.diags.Errorf(node.Pos, diag.FormatVersion, "the spec does not state its format version").
			WithHint("start it with `kindsmith: %s`", FormatVersion)
		return true
	default:
		return true
	}
	return false
}

// isNew reports whether a file is met for the first time, under any of its names, and remembers it.
func (l *loader) isNew(path string) bool {
	info, err := l.files.Stat(path)
	if err != nil {
		return true // Reading the file reports the error.
	}
	if slices.ContainsFunc(l.seen, func(seen fs.FileInfo) bool { return input.SameFile(seen, info) }) {
		return false
	}
	l.seen = append(l.seen, info)
	return true
}

// read returns the matching files that have not been read yet, so a cycle ends and a pattern may match its own file.
func (l *loader) read(dir string, pattern *yamldoc.Node) (files []file) {
	matches, err := input.Glob(l.files, dir, pattern.Text)
	if err == nil && len(matches) == 0 {
		// Glob hides why a file cannot be reached.
		if _, err = l.files.Stat(filepath.Join(dir, pattern.Text)); err == nil || errors.Is(err, fs.ErrNotExist) {
			err = errors.New("no such file")
		}
	}
	for _, path := range matches {
		if !l.isNew(path) {
			continue
		}
		var data []byte
		if data, err = l.files.ReadFile(path); err != nil {
			break
		}
		files = append(files, file{path: path, data: data})
	}
	if err != nil {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		l.unreadable = true
		l.diags.Errorf(pattern.Pos, diag.Include, "cannot include %q: %v", pattern.Text, err).
			WithHint("paths are relative to the file that includes them")
	}
	return files
}
