package fromgo

import (
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// successor is what kindsmith generates in a package's directory.
type successor struct {
	packageName string
	files       map[string]bool
	names       map[string]*declaration
}

// readFiles parses a package's files and its own tests, which a generated declaration can clash with too.
func (p *goPackage) readFiles() error {
	entries, err := os.ReadDir(p.Dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(p.Dir, entry.Name())
		isTest := strings.HasSuffix(path, "_test.go")
		isThisFile := func(file *ast.File) bool {
			return p.Fset.File(file.Package).Name() == path
		}
		if !isTest && !slices.ContainsFunc(p.Files, isThisFile) {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		// A test that does not parse stays as it is.
		if file, err := parseGo(path, text); err == nil {
			p.files = append(p.files, file)
		}
	}
	return nil
}

func (p *goPackage) declarations() []*declaration {
	var all []*declaration
	for _, file := range p.files {
		if file.Name.Name == p.Name {
			all = append(all, file.declarations...)
		}
	}
	return all
}

// markReplaced marks what the generated code takes over, and returns what its scheme builder has to be told.
func (im *importer) markReplaced(pkg *goPackage, next successor) registration {
	var old []ast.Node
	var lost registration
	hasRole := func(name string, roles ...role) bool {
		t := im.types[pkg.id(name)]
		return t != nil && slices.Contains(roles, t.role)
	}
	for _, d := range pkg.declarations() {
		switch name := d.names[0]; {
		case name == "init" && next.names["SchemeBuilder"] != nil:
			body := d.node.(*ast.FuncDecl).Body
			if body == nil {
				continue
			}
			for _, statement := range body.List {
				if registersTypes(statement, func(name string) bool { return hasRole(name, kindType) }) {
					d.cuts, old = append(d.cuts, statement), append(old, statement)
				}
			}
			d.replaced = len(d.cuts) > 0 && len(d.cuts) == len(body.List)
		case !d.anonymous() && slices.ContainsFunc(d.names, func(name string) bool { return next.names[name] != nil }):
			d.replace(next)
			if name == "addKnownTypes" || isSchemeBuilder(name) {
				old = append(old, d.node)
			}
		case d.keyword() == token.VAR && isSchemeBuilder(name) && !token.IsExported(name) &&
			next.names["SchemeBuilder"] != nil:
			d.replaced, old, lost.builders = true, append(old, d.node), append(lost.builders, name)
		}
	}
	used := pkg.dropOrphans()
	for _, node := range old {
		lost.types = append(lost.types, slices.DeleteFunc(literalTypes(node), func(name string) bool {
			return !hasRole(name, handWritten, namedType)
		})...)
		lost.functions = append(lost.functions, slices.DeleteFunc(builderFunctions(node), func(name string) bool {
			return next.names[name] != nil
		})...)
	}
	lost.builders = slices.DeleteFunc(lost.builders, func(name string) bool { return !used[name] })
	return lost
}

func (d *declaration) replace(next successor) {
	isTaken := func(name string) bool { return next.names[name] != nil }
	d.replaced = !slices.ContainsFunc(d.names, func(name string) bool { return !isTaken(name) })
	if !d.replaced {
		d.blanks = slices.DeleteFunc(slices.Clone(d.node.(*ast.ValueSpec).Names), func(name *ast.Ident) bool {
			return !isTaken(name.Name)
		})
		d.names = slices.DeleteFunc(d.names, isTaken)
	}
}

// dropOrphans marks the unexported variables and constants that only replaced code used, and returns the names still in
// use.
func (p *goPackage) dropOrphans() map[string]bool {
	declarations, before, after := p.declarations(), map[string]bool{}, map[string]bool{}
	for _, d := range declarations {
		for _, name := range identifiers(d.node) {
			before[name] = before[name] || !slices.Contains(d.names, name)
		}
		if !d.replaced {
			for _, name := range identifiers(d.node, d.cuts...) {
				after[name] = after[name] || !slices.Contains(d.names, name)
			}
		}
	}
	for _, d := range declarations {
		entry, isValue := d.node.(*ast.ValueSpec)
		name := d.names[0]
		if isValue && len(d.names) == 1 && before[name] && !after[name] && !token.IsExported(name) && !d.anonymous() &&
			isInert(d.decl, entry) {
			d.replaced = true
		}
	}
	return after
}

// isInert reports whether removing an entry changes nothing else: it calls nothing, and no other entry counts on it.
func isInert(decl ast.Decl, entry *ast.ValueSpec) bool {
	block := decl.(*ast.GenDecl)
	return onlyRegisters(entry) && (block.Tok == token.VAR || !isPositional(block))
}

// sortFiles lists the package's files to delete, and saves what would go with them.
func (im *importer) sortFiles(pkg *goPackage, next successor, lost registration) error {
	for _, file := range pkg.files {
		changes := func(d *declaration) bool { return d.replaced || len(d.cuts)+len(d.blanks) > 0 }
		name := file.base()
		if !next.files[name] && !slices.ContainsFunc(file.declarations, changes) {
			continue
		}
		file.deleted = true
		im.result.Delete = append(im.result.Delete, im.displayPath(file.path))
		var names []string
		for _, d := range file.declarations {
			if !d.replaced {
				names = append(names, d.names...)
			}
		}
		if len(names) == 0 {
			continue
		}
		content, err := file.without(file.cuts(), im.loader.ImportName)
		if err != nil {
			return err
		}
		if next.files[name] || strings.HasPrefix(name, "zz_generated") {
			name = pkg.freeFileName(strings.TrimLeft(strings.TrimPrefix(name, "zz_generated"), "._"))
		}
		im.keep(pkg, name, content, names)
	}
	if content := lost.source(pkg); content != nil {
		im.keep(pkg, pkg.freeFileName("scheme.go"), content, slices.Concat(lost.builders, lost.functions, lost.types))
	}
	return nil
}

// holdEmptiedPackages leaves a file in each package that would have none until it is generated. Without one, the go
// command could not load the hand-written types that the spec needs, if their package imports it.
func (im *importer) holdEmptiedPackages() {
	needsOwnCode := func(pkg *goPackage) bool {
		return slices.ContainsFunc(pkg.document.Get("imports").Entries(), func(alias yamldoc.Pair) bool {
			other := slices.IndexFunc(im.packages, func(p *goPackage) bool { return p.importPath == alias.Value.Text })
			if other >= 0 {
				return slices.ContainsFunc(im.packages[other].types, func(t *goType) bool {
					return t.used && t.role == handWritten
				})
			}
			return strings.HasPrefix(alias.Value.Text+"/", im.module.Path+"/")
		})
	}
	if !slices.ContainsFunc(im.packages, needsOwnCode) {
		return
	}
	for _, pkg := range im.packages {
		stays := func(f *goFile) bool { return !strings.HasSuffix(f.path, "_test.go") && (!f.deleted || f.isKept()) }
		if pkg.inPlace && !slices.ContainsFunc(pkg.files, stays) {
			notice := output.Notice(path.Join(pkg.outDir, "doc.go"), im.specPath)
			im.keep(pkg, "doc.go", fmt.Appendf(nil, "// %s\n\npackage %s\n", notice, pkg.Name), []string{"package " + pkg.Name})
		}
	}
}

func (im *importer) keep(pkg *goPackage, name string, content []byte, names []string) {
	file := output.File{Path: im.displayPath(filepath.Join(pkg.Dir, name)), Content: content}
	im.result.Keep = append(im.result.Keep, Kept{file, names})
}

// freeFileName returns a name like the given one that neither the package nor the generator uses.
func (p *goPackage) freeFileName(name string) string {
	for {
		name = "own_" + name
		if _, err := os.Lstat(filepath.Join(p.Dir, name)); err != nil && !p.reserved[name] {
			p.reserved[name] = true
			return name
		}
	}
}
