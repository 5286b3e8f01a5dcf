package fromgo

import (
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// displayPath returns a path as the user would write it: from the current directory, if it is in the repository.
func (im *importer) displayPath(path string) string {
	if pathname.Contains(im.repository.Dir, path) {
		if relative, err := filepath.Rel(im.workDir, path); err == nil {
			return relative
		}
	}
	return path
}

// diagPos returns a position in Go source for a diagnostic, and keeps the file's text to quote from.
func (im *importer) diagPos(pos token.Position) diag.Pos {
	name := im.displayPath(pos.Filename)
	if _, read := im.sources[name]; !read {
		// Without the text, the diagnostic only lacks its source line.
		text, _ := os.ReadFile(pos.Filename)
		im.sources[name] = string(text)
	}
	return diag.Pos{File: name, Line: pos.Line, Column: pos.Column}
}

// origin returns the Go type that a place in the spec was written from, or nil, and the closest place in its source.
func (im *importer) origin(pos diag.Pos) (*goType, token.Position) {
	document, keys := im.draft.Locate(pos)
	pkg := im.packages[document]
	for _, t := range pkg.specTypes() {
		if !isInDeclaration(keys) || t.specName() != keys[1] {
			continue
		}
		if wanted := fieldKeys(keys[2:]); wanted != nil {
			for _, field := range pkg.Fields(t.source) {
				if name, _, _ := strings.Cut(reflect.StructTag(field.Tag).Get("json"), ","); name == wanted[len(wanted)-1] {
					return t, field.Pos
				}
			}
		}
		return t, t.position()
	}
	return nil, pkg.Fset.Position(pkg.Files[0].Package)
}

// isInDeclaration reports whether the keys of a document lead into a kind or a type.
func isInDeclaration(keys []string) bool {
	return len(keys) > 1 && (keys[0] == "kinds" || keys[0] == "types")
}

// fieldKeys returns those of the first keys that lead from a schema to one of its fields, or nil.
func fieldKeys(keys []string) []string {
	switch {
	case len(keys) > 0 && (keys[0] == "spec" || keys[0] == "status"):
		return keys[:1]
	case len(keys) > 1 && keys[0] == "properties":
		return keys[:2]
	}
	return nil
}
