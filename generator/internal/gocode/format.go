package gocode

import (
	"go/scanner"
	"go/token"
	"slices"

	"golang.org/x/tools/imports"
)

// withImports puts the import block after the package clause. It leaves out what the source does not use,
// so that a template need not print all of its data.
func (f *File) withImports(source []byte) []byte {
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
			return slices.Concat(source[:clauseEnd], []byte(f.importBlock(used)), source[clauseEnd:])
		case previous == token.PACKAGE && clauseEnd == 0:
			clauseEnd = file.Offset(pos) + len(text)
		case current == token.PERIOD && previous == token.IDENT:
			used[name] = true
		}
		previous, name = current, text
	}
}

// format is gofmt. Without FormatOnly, each call would start the go command.
func format(source []byte) ([]byte, error) {
	return imports.Process("", source, &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
}
