package fromgo

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
)

// goFile is a parsed Go file with its text.
type goFile struct {
	*ast.File
	path         string
	text         []byte
	fset         *token.FileSet
	declarations []*declaration
	// deleted is set if the file has to go before the package can be generated.
	deleted bool
}

// declaration is a function, or one entry of a type, const or var declaration.
type declaration struct {
	file *goFile
	decl ast.Decl
	// node is the *ast.FuncDecl or the ast.Spec.
	node ast.Node
	// names has Type.Method for a method.
	names []string
	// replaced is set for what the generated code takes over, and cuts for the statements of a function that it does.
	replaced bool
	cuts     []ast.Stmt
	// blanks are the names that the generated code takes over from an entry that declares others too.
	blanks []*ast.Ident
}

func parseGo(path string, text []byte) (*goFile, error) {
	file := &goFile{path: path, text: text, fset: token.NewFileSet()}
	var err error
	if file.File, err = parser.ParseFile(file.fset, path, text, parser.ParseComments); err != nil {
		return nil, err
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			file.declare(decl, decl, functionName(decl))
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					file.declare(decl, spec, spec.Name.Name)
				case *ast.ValueSpec:
					var names []string
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
					file.declare(decl, spec, names...)
				}
			}
		}
	}
	return file, nil
}

func (f *goFile) declare(decl ast.Decl, node ast.Node, names ...string) {
	f.declarations = append(f.declarations, &declaration{file: f, decl: decl, node: node, names: names})
}

func (f *goFile) offset(pos token.Pos) int { return f.fset.PositionFor(pos, false).Offset }

func (f *goFile) base() string { return filepath.Base(f.path) }

// isKept reports whether the file declares anything that the generated code does not.
func (f *goFile) isKept() bool {
	return slices.ContainsFunc(f.declarations, func(d *declaration) bool { return !d.replaced })
}

func functionName(function *ast.FuncDecl) string {
	if function.Recv != nil {
		for _, field := range function.Recv.List {
			if receiver := identifiers(field.Type); len(receiver) > 0 {
				return receiver[0] + "." + function.Name.Name
			}
		}
	}
	return function.Name.Name
}

// keyword returns token.FUNC, TYPE, CONST or VAR.
func (d *declaration) keyword() token.Token {
	if general, ok := d.decl.(*ast.GenDecl); ok {
		return general.Tok
	}
	return token.FUNC
}

func (d *declaration) position() token.Position { return d.file.fset.PositionFor(d.node.Pos(), false) }

// anonymous reports whether a package may have the declaration's name many times.
func (d *declaration) anonymous() bool { return d.names[0] == "init" || d.names[0] == "_" }

// isPositional reports whether the values in a block of constants depend on their places in it.
func isPositional(block *ast.GenDecl) bool {
	return slices.Contains(identifiers(block), "iota") ||
		slices.ContainsFunc(block.Specs, func(entry ast.Spec) bool { return len(entry.(*ast.ValueSpec).Values) == 0 })
}

// identifiers lists the identifiers in a node, leaving out the statements in skip.
func identifiers(root ast.Node, skip ...ast.Stmt) []string {
	var names []string
	ast.Inspect(root, func(node ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok {
			names = append(names, ident.Name)
		}
		statement, ok := node.(ast.Stmt)
		return !ok || !slices.Contains(skip, statement)
	})
	return names
}

// calledName returns the last name of what a call calls: F for F(), x.F() and x.y.F().
func calledName(call *ast.CallExpr) string {
	switch function := call.Fun.(type) {
	case *ast.Ident:
		return function.Name
	case *ast.SelectorExpr:
		return function.Sel.Name
	}
	return ""
}
