package draft

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/apipackage"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// same reports whether two projects have the same CRDs in every set. With KeepsGo, they must also declare the same Go
// types and constants, though the declarations and the fields may stand in another order.
func (d *Draft) same(before, after *compile.Project) bool {
	sameCRD := func(a, b *model.CRD) bool { return a.Name == b.Name && len(a.Differences(b.CRD)) == 0 }
	sameSet := func(a, b model.CRDSet) bool { return slices.EqualFunc(a.CRDs, b.CRDs, sameCRD) }
	if !slices.EqualFunc(before.API.Output.Sets, after.API.Output.Sets, sameSet) {
		return false
	}
	if !d.KeepsGo {
		return true
	}
	var diags diag.List
	old, now := declarations(d.GoFiles(before.API, &diags)), declarations(d.GoFiles(after.API, &diags))
	return diags.Errors() == 0 && maps.Equal(old, now)
}

// GoFiles renders the API packages of a model, without regard to the files that are on disk now.
func (d *Draft) GoFiles(api *model.API, diags *diag.List) []output.File {
	templates := gofile.LoadTemplates(filepath.Dir(d.Path), model.Located[string]{}, diags)
	return apipackage.Emitter{}.Files(emit.Input{API: api, Replacing: true, Templates: templates}, diags)
}

// declaration is an import, a constant, a type, or a field of the struct named owner.
type declaration struct{ file, owner, source, comments string }

// declarations returns all that the types.go files declare.
func declarations(files []output.File) map[declaration]bool {
	found := map[declaration]bool{}
	for _, file := range files {
		if path.Base(file.Path) != "types.go" {
			continue
		}
		fset := token.NewFileSet()
		syntax, _ := parser.ParseFile(fset, file.Path, file.Content, parser.ParseComments) // Rendering has parsed it.
		comments := ast.NewCommentMap(fset, syntax, syntax.Comments)
		// add records the source of a node up to end, with the comments of the node and of the block around it.
		add := func(owner string, block, node ast.Node, end token.Pos) {
			source := file.Content[fset.Position(node.Pos()).Offset:fset.Position(end).Offset]
			d := declaration{file: file.Path, owner: owner, source: strings.Join(strings.Fields(string(source)), " ")}
			for _, group := range slices.Concat(comments[block], comments[node]) {
				d.comments += group.Text()
			}
			found[d] = true
		}
		for _, decl := range syntax.Decls {
			block, isBlock := decl.(*ast.GenDecl)
			if !isBlock {
				continue
			}
			for _, entry := range block.Specs {
				end := entry.End()
				if typ, isType := entry.(*ast.TypeSpec); isType {
					if structure, isStruct := typ.Type.(*ast.StructType); isStruct {
						end = structure.Fields.Opening
						for _, field := range structure.Fields.List {
							add(typ.Name.Name, nil, field, field.End())
						}
					}
				}
				add("", block, entry, end)
			}
		}
	}
	return found
}
