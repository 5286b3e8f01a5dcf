package fromgo

import (
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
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

// origin returns the Go type that a line of the spec was written from, or nil, and the closest place in its source.
func (im *importer) origin(pos diag.Pos) (*goType, token.Position) {
	for _, doc := range im.parsed.Documents {
		document := doc.Node
		for _, declared := range slices.Concat(document.Get("kinds").Entries(), document.Get("types").Entries()) {
			if !covers(declared, pos) {
				continue
			}
			for _, t := range im.types {
				if t.inSpec() && t.specName() == declared.Key && t.pkg.is(document) {
					return t, t.positionOf(declared.Value, pos)
				}
			}
		}
	}
	first := im.packages[0]
	return nil, first.Fset.Position(first.Files[0].Package)
}

func covers(pair yamldoc.Pair, pos diag.Pos) bool {
	return pair.Pos.File == pos.File && pair.Pos.Line <= pos.Line && pos.Line <= max(pair.Pos.Line, pair.Value.End().Line)
}

func (p *goPackage) is(document *yamldoc.Node) bool {
	if p.group == "" {
		return document.Get("go", "package").String() == p.outDir
	}
	return document.Get("group").String() == p.group && document.Get("version").String() == p.version
}

// positionOf returns the place of the field whose schema covers pos, or else of the type.
func (t *goType) positionOf(schema *yamldoc.Node, pos diag.Pos) token.Position {
	for _, property := range fieldsOf(schema) {
		for _, field := range t.pkg.Fields(t.source) {
			name, _, _ := strings.Cut(reflect.StructTag(field.Tag).Get("json"), ",")
			if name == property.Key && name != "" && covers(property, pos) {
				return field.Pos
			}
		}
	}
	return t.position()
}

// fieldsOf lists the fields of a kind or a named type. An embedded struct has no key.
func fieldsOf(schema *yamldoc.Node) []yamldoc.Pair {
	var fields []yamldoc.Pair
	for _, embedded := range schema.Get("embeds").Elements() {
		fields = append(fields, yamldoc.Pair{Value: embedded})
	}
	for _, name := range []string{"spec", "status"} {
		if pair, ok := schema.Find(name); ok {
			fields = append(fields, pair)
		}
	}
	return append(fields, schema.Get("properties").Entries()...)
}
