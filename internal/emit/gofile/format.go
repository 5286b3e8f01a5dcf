package gofile

import (
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/imports"

	"github.com/kindsmith/kindsmith/internal/util/cache"
)

// withImports puts the import block after the package clause. It leaves out what the source does not use,
// so that a template need not print all of its data. hadImports is set if the source declares some itself.
func (f *File) withImports(source []byte) (whole []byte, hadImports bool) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, source, nil, 0)
	used, clauseEnd := map[string]bool{}, 0
	var previous token.Token
	var name string
	for {
		pos, current, text := tokens.Scan()
		switch {
		case current == token.EOF:
			return slices.Concat(source[:clauseEnd], []byte(f.importBlock(used)), source[clauseEnd:]), hadImports
		case current == token.IMPORT:
			hadImports = true
		case previous == token.PACKAGE && clauseEnd == 0:
			clauseEnd = file.Offset(pos) + len(text)
		case current == token.PERIOD && previous == token.IDENT:
			used[name] = true
		}
		previous, name = current, text
	}
}

// gofmt formats a file. The result is cached, because an edit to a spec leaves most files as they were.
func gofmt(source []byte, mergeImports bool) ([]byte, error) {
	entry := cache.For("gofmt", string(source), strconv.FormatBool(mergeImports))
	return entry.Do(func() ([]byte, error) { return formatSource(source, mergeImports) })
}

// formatSource uses goimports only to merge import blocks, because it parses and prints everything twice.
func formatSource(source []byte, mergeImports bool) ([]byte, error) {
	if mergeImports {
		// Without FormatOnly, each call would start the go command.
		return imports.Process("", source, &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
	}
	// format.Source would take a list of declarations for a file.
	if _, err := parser.ParseFile(token.NewFileSet(), "", source, parser.PackageClauseOnly); err != nil {
		return nil, err
	}
	return format.Source(source)
}
