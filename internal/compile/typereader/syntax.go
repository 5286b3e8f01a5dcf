package typereader

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
)

// PackageSource is a package as gengo typed it, with the syntax that gengo leaves out: how a type was written
// (an alias, or `type A B`), markers that stand apart from a field's comment, and package markers in any file.
type PackageSource struct {
	*types.Package
	Fset  *token.FileSet
	Files []*ast.File
	Specs map[string]*TypeSource
	// Markers are those of the package.
	Markers []kubebuilder.Marker
}

// TypeSource is the declaration of a type.
type TypeSource struct {
	*ast.TypeSpec
	File *ast.File
	Comment
}

// Comment is what stands above a type or a field.
type Comment struct {
	Description string
	// Aside is the rest of the prose: what controller-gen leaves out, and a comment at the end of the line.
	Aside   string
	Markers []kubebuilder.Marker
}

func readSource(pkg *types.Package) (*PackageSource, error) {
	built, err := build.ImportDir(pkg.Dir, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pkg.Path, err)
	}
	source := &PackageSource{Package: pkg, Fset: token.NewFileSet(), Specs: map[string]*TypeSource{}}
	for _, name := range slices.Concat(built.GoFiles, built.CgoFiles) {
		file, err := parser.ParseFile(source.Fset, filepath.Join(pkg.Dir, name), nil,
			parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		source.add(file)
	}
	return source, nil
}

func (p *PackageSource) add(file *ast.File) {
	p.Files = append(p.Files, file)
	for _, group := range between(file, file.FileStart-1, file.Package) {
		p.Markers = append(p.Markers, kubebuilder.Markers(p.Fset, group)...)
	}
	previous := file.Name.End()
	for _, decl := range file.Decls {
		for _, group := range between(file, previous, decl.Pos()) {
			for _, marker := range kubebuilder.Markers(p.Fset, group) {
				if marker.IsPackageOnly() {
					p.Markers = append(p.Markers, marker)
				}
			}
		}
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.TYPE {
			p.addTypes(file, general, previous)
		}
		previous = decl.End()
	}
}

func (p *PackageSource) addTypes(file *ast.File, decl *ast.GenDecl, previous token.Pos) {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.TypeSpec)
		var comment Comment
		if !decl.Lparen.IsValid() {
			comment = p.above(file, decl.Doc, spec.Comment, previous, decl.Pos())
		} else {
			comment = p.above(file, spec.Doc, spec.Comment, max(previous, decl.Lparen), spec.Pos())
			previous = spec.End()
		}
		p.Specs[spec.Name.Name] = &TypeSource{spec, file, comment}
	}
}

// above reads a node's doc comment and the markers of the comment before that.
func (p *PackageSource) above(file *ast.File, doc, trailing *ast.CommentGroup, after, before token.Pos) Comment {
	groups := slices.DeleteFunc(slices.Clone(between(file, after, before)), func(group *ast.CommentGroup) bool {
		trailsPrevious := p.Fset.Position(group.Pos()).Line == p.Fset.Position(after).Line
		return group == doc || trailsPrevious
	})
	description, aside := kubebuilder.SplitDoc(doc)
	comment := Comment{Description: description, Aside: strings.TrimSpace(aside + trailing.Text())}
	if len(groups) > 0 {
		comment.Markers = kubebuilder.Markers(p.Fset, groups[len(groups)-1])
	}
	comment.Markers = append(comment.Markers, kubebuilder.Markers(p.Fset, doc)...)
	return comment
}

func between(file *ast.File, after, before token.Pos) []*ast.CommentGroup {
	index := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(file.Comments, pos, func(group *ast.CommentGroup, pos token.Pos) int {
			return int(group.Pos() - pos)
		})
		return i
	}
	return file.Comments[index(after):index(before)]
}

// FieldSource is the declaration of one struct field.
type FieldSource struct {
	// Index is the field's place among gengo's members.
	Index    int
	Pos      token.Position
	Type     ast.Expr
	Tag      string
	Embedded bool
	Comment
}

// Fields lists the fields of a struct, and nothing for another type.
func (p *PackageSource) Fields(declared *TypeSource) []FieldSource {
	structure, ok := ast.Unparen(declared.Type).(*ast.StructType)
	if !ok {
		return nil
	}
	var fields []FieldSource
	previous := structure.Fields.Opening
	for _, field := range structure.Fields.List {
		source := FieldSource{Pos: p.Fset.Position(field.Pos()), Type: field.Type, Embedded: len(field.Names) == 0}
		source.Comment = p.above(declared.File, field.Doc, field.Comment, previous, field.Pos())
		if field.Tag != nil {
			source.Tag, _ = strconv.Unquote(field.Tag.Value)
		}
		for range max(1, len(field.Names)) {
			source.Index = len(fields)
			fields = append(fields, source)
		}
		previous = field.End()
	}
	return fields
}

// writtenName returns the type that an identifier or selector names, as it is written.
func (l *Loader) writtenName(pkg *PackageSource, file *ast.File, expr ast.Expr) (types.Name, bool) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		_, declared := pkg.Specs[expr.Name]
		return types.Name{Package: pkg.Path, Name: expr.Name}, declared
	case *ast.SelectorExpr:
		for _, imported := range file.Imports {
			path, _ := strconv.Unquote(imported.Path.Value)
			if l.ImportName(imported) == fmt.Sprint(expr.X) {
				return types.Name{Package: path, Name: expr.Sel.Name}, true
			}
		}
	}
	return types.Name{}, false
}

// ImportName returns the name under which a file knows a package that it imports.
func (l *Loader) ImportName(imported *ast.ImportSpec) string {
	if imported.Name != nil {
		return imported.Name.Name
	}
	path, _ := strconv.Unquote(imported.Path.Value)
	if _, known := l.names[path]; !known {
		l.names[path] = filepath.Base(path)
		if built, err := build.ImportDir(l.universe.Package(path).Dir, 0); err == nil {
			l.names[path] = built.Name
		}
	}
	return l.names[path]
}
