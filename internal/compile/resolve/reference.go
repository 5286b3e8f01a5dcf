package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

func refTo(typ *model.Type, pos diag.Pos) *model.Schema {
	return &model.Schema{
		Pos: pos, Shape: model.Ref, Type: typ, Base: typ.Schema, Keywords: map[string]model.Located[any]{},
	}
}

// namedType is a named type with the syntax that declares it.
type namedType struct {
	typ  *model.Type
	node *yamldoc.Node
	pkg  *specPackage
}

// derivation is the copying of a named type for a use that changes its structure.
type derivation struct {
	namedType
	// tokens has the YAML nodes of the copied type. A type name among them is looked up in that type's package.
	tokens map[*yamldoc.Node]bool
	outer  *derivation
}

// reference shapes a use of a named type.
func (r *schemaReader) reference(s *model.Schema, use *typeUse, block spec.Block, at schemaContext) spec.Block {
	found, ok := r.lookup(use, at)
	switch {
	case !ok:
		breakSchema(s)
		return nil
	case changesStructure(block) || at.isRoot():
		return r.derive(s, found, block, at)
	}
	r.checkGatedUse(block.Get("with").Node, found.node.Get("with"))
	s.Shape, s.Type, s.Base = model.Ref, found.typ, found.typ.Schema
	r.refineElements(s, block, at)
	return block
}

func changesStructure(block spec.Block) bool {
	return block.Has("properties") || block.Has("embeds") || block.Get("additionalProperties").Value != nil ||
		replacesElements(block.Get("items").Node) || replacesElements(block.Get("additionalProperties").Node)
}

func replacesElements(node *yamldoc.Node) bool {
	return !node.IsNull() && (node.Kind == yamldoc.Scalar ||
		node.Get("type") != nil || node.Get("properties") != nil || node.Get("embeds") != nil ||
		replacesElements(node.Get("items")) || replacesElements(node.Get("additionalProperties")))
}

// refineElements reads `items` or `additionalProperties` beside a named collection. linkRefinements gives it its Base.
func (r *schemaReader) refineElements(s *model.Schema, block spec.Block, at schemaContext) {
	for _, key := range []string{"items", "additionalProperties"} {
		if entry := block.Get(key); entry.Node != nil {
			inner := at.child(entry.Pos, at.name)
			inner.implied = &typeUse{}
			innerBlock := r.read(entry.Node, inner)
			s.Elem = &model.Schema{Pos: inner.pos, Shape: model.Ref, Keywords: map[string]model.Located[any]{}}
			r.refineElements(s.Elem, innerBlock, inner)
			r.constrain(s.Elem, innerBlock, nil)
		}
	}
}

func (r *schemaReader) linkRefinements() {
	for _, parsed := range r.schemas {
		if parsed.schema.Type != nil {
			r.linkRefinement(parsed.schema)
		}
	}
}

func (r *schemaReader) linkRefinement(s *model.Schema) {
	if s.Shape != model.Ref || s.Elem == nil || s.Elem.Base != nil {
		return
	}
	r.linkRefinement(s.Base)
	s.Elem.Base = s.Base.Element()
	if s.Elem.Base != nil {
		r.linkRefinement(s.Elem)
		return
	}
	if !s.Underlying().Broken {
		r.diags.Errorf(s.Elem.Pos, diag.Conflict, "the type is not a list or map, so it has no elements to constrain").
			WithHint("remove this key")
	}
	breakSchema(s.Elem)
	s.Elem = nil
}

// derive shapes s as a copy of a named type, with the use's keys merged in.
func (r *schemaReader) derive(s *model.Schema, base namedType, block spec.Block, at schemaContext) spec.Block {
	for outer := at.derived; outer != nil; outer = outer.outer {
		if outer.typ == base.typ {
			base.node = nil
		}
	}
	if base.node.IsNull() || base.typ.Kind != nil {
		r.diags.Errorf(at.pos, diag.Cycle, "this cannot be a changed copy of %s", base.typ.SpecName).
			WithHint("a type cannot hold a changed copy of itself or of a kind; declare the shape as a type of its own")
		breakSchema(s)
		return nil
	}
	original := *spec.AsMapping(base.node)
	original.Pairs = slices.DeleteFunc(slices.Clone(original.Pairs), func(pair yamldoc.Pair) bool {
		return pair.Key == "go" || pair.Key == "waive"
	})
	patch := yamldoc.NewMapping()
	for _, entry := range block {
		node := entry.Node
		inherited := cmp.Or(original.Get(entry.Key.Name), original.Get(entry.Key.Keyword()))
		if name := entry.Key.Name; (name == "validations" || name == "required" || name == "embeds") &&
			node.Kind == yamldoc.Sequence {
			node = &yamldoc.Node{
				Kind: yamldoc.Sequence, Pos: node.Pos, Items: slices.Concat(node.Items, inherited.Elements()),
			}
		}
		if !slices.Contains([]string{"type", "waive", "with"}, entry.Key.Name) {
			patch.Pairs = append(patch.Pairs, yamldoc.Pair{Key: entry.Written, Pos: entry.Pos, Value: node})
		}
	}
	at.implied, at.derived = nil, &derivation{base, map[*yamldoc.Node]bool{}, at.derived}
	markScalars(base.node, at.derived.tokens)
	return r.shape(s, r.read(spec.Patch(&original, patch, r.diags), at), at)
}

func markScalars(node *yamldoc.Node, marked map[*yamldoc.Node]bool) {
	marked[node] = true
	for _, pair := range node.Pairs {
		markScalars(pair.Value, marked)
	}
	for _, item := range node.Items {
		markScalars(item, marked)
	}
}

// lookup finds a named type, or reports why not.
func (r *schemaReader) lookup(use *typeUse, at schemaContext) (namedType, bool) {
	scope, pos := at.pkg, use.node.Pos.Or(at.pos)
	for d := at.derived; d != nil; d = d.outer {
		if d.tokens[use.node] {
			scope = d.pkg
			break
		}
	}
	owner, importPath := scope, ""
	if use.Qualifier != "" {
		owner, importPath = r.qualified(use.Qualifier, scope)
	}
	if owner != nil {
		if d := owner.byName[use.Name]; d != nil {
			return namedType{d.typ, d.node, owner}, true
		}
	}
	switch {
	case importPath != "":
		return r.external(importPath, use.Name, at.fromCatalog), true
	case owner == nil:
		r.diags.Errorf(pos, diag.UnknownType, "%q names no package or version", use.Qualifier).
			WithHint("name a Go package under `imports`").Suggest(use.Qualifier, r.qualifiers(scope))
	default:
		d := r.diags.Errorf(pos, diag.UnknownType, "unknown type %q", strings.TrimPrefix(use.Qualifier+"."+use.Name, ".")).
			WithHint("declare it under `types`; a hand-written Go type is named through `imports`")
		if r.diags.Errors() <= maxSuggestions {
			suggestType(d, use.Name, owner)
		}
	}
	return namedType{}, false
}

// foreignTypeNames are what people write for a built-in type, from Go and other languages.
var foreignTypeNames = map[string]string{
	"int": "int32", "uint": "int64", "uint32": "int64", "uint64": "int64", "long": "int64",
	"float": "float64", "float32": "float64", "double": "float64",
	"str": "string", "text": "string", "byte": "bytes", "interface{}": "any",
	"date": "time", "datetime": "time", "timestamp": "time",
	"list": "list<string>", "set": "set<string>", "map": "map<string>",
}

func suggestType(d *diag.Diagnostic, name string, owner *specPackage) {
	candidates := slices.Sorted(maps.Keys(owner.byName))
	for _, builtin := range spec.BuiltinTypes {
		candidates = append(candidates, builtin.Name)
	}
	d.Suggest(name, candidates)
	if builtin := foreignTypeNames[name]; builtin != "" {
		d.WithHint("did you mean %q?", builtin)
	}
}

// qualified returns the package of the spec that a qualifier names, and the import path where
// Go source may have more types.
func (r *schemaReader) qualified(qualifier string, scope *specPackage) (owner *specPackage, importPath string) {
	if scope != nil {
		group, name, hasGroup := strings.Cut(qualifier, "/")
		if !hasGroup {
			group, name = scope.Group, qualifier
		}
		importPath = scope.imports[qualifier].Value
		if importPath == "" {
			owner = r.packages.find(group, name)
			if owner != nil {
				return owner, ""
			}
			isShared := func(p *specPackage) bool { return p.Group == "" && p.Name == qualifier }
			if i := slices.IndexFunc(r.packages, isShared); i >= 0 {
				return r.packages[i], ""
			}
			importPath = typereader.Aliases[qualifier]
			if importPath == "" && (!hasGroup || len(r.packages.versionsOf(group)) > 0 && !strings.Contains(name, "/")) {
				return nil, ""
			}
		}
	}
	importPath = cmp.Or(importPath, qualifier)
	if i := slices.IndexFunc(r.packages, func(p *specPackage) bool { return p.ImportPath == importPath }); i >= 0 {
		owner = r.packages[i]
	}
	return owner, importPath
}

func (r *schemaReader) qualifiers(scope *specPackage) []string {
	names := slices.Sorted(maps.Keys(typereader.Aliases))
	if scope != nil {
		names = slices.Concat(slices.Sorted(maps.Keys(scope.imports)), r.packages.versionsOf(scope.Group), names)
	}
	for _, p := range r.packages {
		if p.Group == "" {
			names = append(names, p.Name)
		} else {
			names = append(names, p.Group+"/"+p.Version)
		}
	}
	return names
}
