package resolve

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
)

// externals has the types of other Go packages that the spec has reached.
type externals struct {
	packages map[string]*model.Package
	types    map[externalKey]namedType
	// problems says why a type has no schema. It is reported where the spec uses the type.
	problems map[*model.Type]problem
}

type externalKey struct {
	importPath, name string
	fromCatalog      bool
}

type problem struct {
	code          diag.Code
	message, hint string
	// missing is set if the type cannot even be named in Go.
	missing bool
}

func newExternals() externals {
	return externals{
		packages: map[string]*model.Package{}, types: map[externalKey]namedType{}, problems: map[*model.Type]problem{},
	}
}

// library returns a use of a type that apimachinery has in every release.
func (r *schemaReader) library(id string) *model.Schema {
	dot := strings.LastIndexByte(id, '.')
	return refTo(r.external(id[:dot], id[dot+1:], true).typ, diag.Pos{})
}

// external returns a type of another package, with all that it refers to.
func (r *schemaReader) external(importPath, name string, fromCatalog bool) namedType {
	key := externalKey{
		importPath, name, fromCatalog && typereader.Known(importPath, name) == nil && r.types.ReadsSource(importPath),
	}
	if found, ok := r.externals.types[key]; ok {
		return found
	}
	pkg := r.externals.packages[importPath]
	if pkg == nil {
		alias := naming.Package(kubebuilder.AliasOf(importPath))
		pkg = &model.Package{
			Location: model.Location{Name: path.Base(importPath), ImportPath: importPath, Alias: alias}, External: true,
		}
		r.externals.packages[importPath] = pkg
	}
	typ := &model.Type{Name: name, SpecName: name, Package: pkg, Schema: &model.Schema{}}
	decl, failure := r.describe(pkg, key)
	typ.Opaque, typ.Copy, typ.KeepsUnknown = decl.Opaque, decl.Copy, decl.KeepsUnknown
	found := namedType{typ: typ, node: decl.Schema}
	r.externals.types[key] = found
	if decl.Schema != nil {
		// Its positions are not the spec's, so what is wrong with it counts as one problem of the type.
		outer, inner := r.diags, new(diag.List)
		r.diags = inner
		r.readType(decl.Schema, schemaContext{fromCatalog: fromCatalog, name: name, declares: typ})
		if typ.Opaque {
			// The schema is only its JSON form, for which readType may have chosen this very type.
			typ.Schema.As = nil
		}
		r.diags = outer
		if inner.Errors() == 0 {
			return found
		}
		failure = noSchema(typ.ID(), inner.Sorted()[0].Message)
	}
	breakSchema(typ.Schema)
	typ.Opaque, r.externals.problems[typ] = true, failure
	return found
}

func (r *schemaReader) describe(pkg *model.Package, key externalKey) (*typereader.Decl, problem) {
	if decl := typereader.Known(key.importPath, key.name); decl != nil {
		return decl, problem{}
	}
	load := r.types.Package
	if key.fromCatalog {
		load = r.types.Catalog
	}
	described, err := load(key.importPath)
	if err != nil {
		hint := "check the import path, and run `go get " + key.importPath + "` in your module"
		if _, isLeftOut := errors.AsType[*typereader.WorkspaceError](err); isLeftOut {
			hint = "run `go work use` with that directory, or set GOWORK=off"
		}
		return &typereader.Decl{}, problem{diag.GoType, fmt.Sprintf("cannot load %s: %v", key.importPath, err), hint, true}
	}
	pkg.Name = described.Name
	decl := described.Decl(key.name)
	if decl == nil {
		unknown := (&diag.Diagnostic{Hint: "the type has to be declared in that package, and exported"}).
			Suggest(key.name, described.Names())
		return &typereader.Decl{}, problem{
			diag.UnknownType, fmt.Sprintf("%s has no type %q", key.importPath, key.name), unknown.Hint, true,
		}
	}
	return decl, noSchema(key.importPath+"."+key.name, decl.Problem)
}

func noSchema(id, reason string) problem {
	return problem{
		code: diag.GoType, message: id + " has no schema: " + reason,
		hint: "write the schema here, and name the Go type with `go: {type}`",
	}
}

// checkExternals reports each use of an outside type that has no schema or cannot be copied.
func (r *schemaReader) checkExternals() {
	report := func(s *model.Schema, p problem) {
		r.diags.Errorf(s.Pos, p.code, "%s", p.message).WithHint("%s", p.hint)
		s.Broken = true
	}
	for _, external := range r.externals.types {
		external.typ.Schema.Walk(requireListKeys)
	}
	r.eachSchema(func(s *model.Schema) {
		if s.Type != nil && s.Type.Package.External {
			if p, found := r.schemaProblem(s.Type); found {
				report(s, p)
				return
			}
		}
		for _, held := range []*model.Schema{s.Go(), s.Key} {
			for held != nil && held != s && held.Shape != model.Ref {
				held = held.Elem
			}
			if held == nil || held.Type == nil || !held.Type.Package.External {
				continue
			}
			if p := r.externals.problems[held.Type]; p.missing {
				report(s, p)
			} else if !naming.IsExported(held.Type.Name) {
				report(s, problem{
					code: diag.GoType, message: held.Type.ID() + " is not exported",
					hint: "generated code can name only exported types",
				})
			} else if culprit := uncopyable(held, map[*model.Type]bool{}); culprit != nil {
				report(s, problem{
					code: diag.GoType, message: culprit.ID() + " cannot be deep-copied",
					hint: "it has hidden references: give it a DeepCopyInto method",
				})
			}
		}
	})
}

func (r *schemaReader) schemaProblem(typ *model.Type) (problem, bool) {
	p, found := r.externals.problems[typ]
	if found || len(r.externals.problems) == 0 {
		return p, found
	}
	typ.Schema.Reach(map[*model.Schema]bool{}, func(s *model.Schema) {
		if !found && s.Type != nil {
			p, found = r.externals.problems[s.Type]
		}
	})
	return p, found
}

func uncopyable(s *model.Schema, seen map[*model.Type]bool) *model.Type {
	s = s.Go()
	parts := s.Children()
	if typ := s.Type; typ != nil {
		if typ.Copy == model.CopyNone {
			return typ
		}
		if seen[typ] || typ.Copy != model.CopyStructure || !typ.Package.External {
			return nil
		}
		seen[typ], parts = true, []*model.Schema{typ.Schema}
	}
	for _, part := range parts {
		if culprit := uncopyable(part, seen); culprit != nil {
			return culprit
		}
	}
	return nil
}

// requireListKeys requires the keys of a list that Go always writes. Some of Kubernetes' types mark them optional,
// which a CRD may not.
func requireListKeys(list *model.Schema) {
	if list.Shape != model.List {
		return
	}
	for _, name := range list.ListKeys() {
		key := list.Elem.Property(name)
		if key != nil && key.MayBeAbsent() && !key.OmitsZero() {
			key.Required = true
		}
	}
}
