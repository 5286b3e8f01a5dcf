package resolve

import (
	"errors"
	"math"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// schemaContext is where a schema is written, and what it takes from there.
type schemaContext struct {
	// pkg is nil inside a type of another Go package.
	pkg *specPackage
	// fromCatalog takes Go types from the built-in catalog, whatever version the module requires.
	fromCatalog bool
	pos         diag.Pos
	// name is the Go name for a type that is written here. named is set if the author chose it.
	name  string
	named bool
	// declares is the type whose own schema this is.
	declares *model.Type
	// implied is the T of a list<T> or map<T> around this schema.
	implied *typeUse
	// jsonOnly is set below a value that Go holds in another type, where nothing needs a Go name.
	jsonOnly bool
	// isProperty is set for the schema of a field.
	isProperty bool
	// values is set where the document opts out of pointers, and omitEmpty where it opts out of omitzero.
	values, omitEmpty bool
	derived           *derivation
}

// typeUse is a type expression with its token.
type typeUse struct {
	spec.TypeExpr
	node *yamldoc.Node
}

// isRoot reports whether the schema is that of a kind.
func (at schemaContext) isRoot() bool { return at.declares != nil && at.declares.Kind != nil }

// child returns the context of a schema that is written inside this one.
func (at schemaContext) child(pos diag.Pos, name string) schemaContext {
	at.pos, at.name, at.named, at.declares, at.implied = pos.Or(at.pos), name, false, nil, nil
	at.isProperty = false
	return at
}

// schema returns the schema of a field or an element. A struct or enum becomes a type, and the result its use.
func (r *schemaReader) schema(block spec.Block, at schemaContext) *model.Schema {
	settings := block.Block("go")
	if node := settings.Get("typeName").Node; node != nil {
		at.name, at.named = r.identifier(node, at.name), true
	}
	s := &model.Schema{}
	block = r.shape(s, block, at)
	isNamedScalar := s.Basic != "" &&
		(at.named || s.Basic != "[]byte" && (block.Has("enum") || settings.Has("constants")))
	if at.jsonOnly || at.pkg == nil || s.As != nil || s.Shape != model.Struct && !isNamedScalar {
		r.constrain(s, block, nil)
		return s
	}
	typ := &model.Type{Name: at.name, Package: at.pkg.Package, Pos: at.pos, Schema: s}
	use := refTo(typ, at.pos)
	var ofUse, ofType spec.Block
	for _, entry := range block {
		switch entry.Key.Name {
		case "description":
			ofUse, ofType = append(ofUse, entry), append(ofType, entry)
		case "default", "nullable", "example", "immutable", "deprecated", "partial", "with":
			ofUse = append(ofUse, entry)
		default:
			ofType = append(ofType, entry)
		}
	}
	r.constrain(s, ofType, typ)
	r.constrain(use, ofUse, nil)
	return use
}

// fill reads the schema of a declared type.
func (r *schemaReader) fill(s *model.Schema, block spec.Block, at schemaContext) {
	r.constrain(s, r.shape(s, block, at), at.declares)
}

// shape gives s its structure and Go type. It returns the keys that hold for it, which a derived type adds to.
func (r *schemaReader) shape(s *model.Schema, block spec.Block, at schemaContext) spec.Block {
	s.Pos, s.Keywords = at.pos, make(map[string]model.Located[any], len(block))
	use, ok := r.typeOf(block, at)
	if block == nil || !ok || r.tooLarge() {
		breakSchema(s)
		return nil
	}
	override := r.goType(block.Block("go").Get("type").Node, at)
	at.jsonOnly = at.jsonOnly || override != nil
	switch {
	case use == nil:
		r.untyped(s, block, at)
	case len(use.Collections) > 0:
		r.collection(s, use.Collections[0], &typeUse{use.Element(), use.node}, block, at)
	case use.Qualifier == "" && isBuiltin(use.Name):
		r.builtin(s, use, block, at)
	default:
		block = r.reference(s, use, block, at)
	}
	if override != nil {
		r.overrideGoType(s, override, at)
	}
	return block
}

// typeOf returns the type that a schema states or is given, or nil if there is none.
func (r *schemaReader) typeOf(block spec.Block, at schemaContext) (*typeUse, bool) {
	node := block.Get("type").Node
	if node == nil {
		return at.implied, true
	}
	expr, err := spec.ParseType(node.Text)
	switch {
	case errors.Is(err, spec.ErrTypeTooDeep):
		r.diags.Errorf(node.Pos, diag.Limit, "%v", err).WithHint("no API server takes such a schema")
	case err != nil:
		r.diags.Errorf(node.Pos, diag.UnknownType, "%s is not a type", node.Describe()).WithHint("%v", err)
	case at.implied != nil && at.implied.String() != expr.String():
		r.diags.Errorf(node.Pos, diag.Conflict,
			"the elements are %s here and %s in %s", expr, at.implied, at.implied.node.Text).
			WithHint("state their type once")
	default:
		return &typeUse{expr, node}, true
	}
	return nil, false
}

// breakSchema makes s a harmless stand-in for what could not be read.
func breakSchema(s *model.Schema) {
	if s.Shape == model.Ref && s.Elem != nil {
		breakSchema(s.Elem)
	}
	*s = model.Schema{Pos: s.Pos, Basic: "string", Keywords: map[string]model.Located[any]{}, Broken: true}
}

func setKeyword(s *model.Schema, name string, value any, pos diag.Pos) {
	s.Keywords[name] = model.Located[any]{Value: value, Pos: pos}
}

// constrain reads the keys that do not change the structure.
// Those whose value depends on the type follow in readValues.
func (r *schemaReader) constrain(s *model.Schema, block spec.Block, declares *model.Type) {
	r.addSchema(parsedSchema{s, block, declares})
	for _, entry := range block {
		switch name := entry.Key.Name; {
		case entry.Key.Plain && entry.Node.IsNull():
			delete(s.Keywords, entry.Key.Keyword())
			if s.Shape == model.Ref || s.Shape == model.Struct {
				setKeyword(s, entry.Key.Keyword(), nil, entry.Pos)
			}
		case entry.Node.IsNull(), isTyped(name), isTextBound(entry):
		case entry.Key.Plain:
			r.plainKeyword(s, entry)
		case name == "validations":
			s.Rules = append(s.Rules, r.rules(entry)...)
		case name == "union":
			s.Unions = append(s.Unions, r.discriminated(entry, block.Block(name))...)
		case name == "deprecated":
			s.Deprecated = r.deprecation(entry)
		case name == "with":
			s.With = entry.Node.Keys()
		case name == "required":
			s.Required = locatedItems(entry.Node)
		case name == "immutable":
			s.Immutable = block.Flag(name)
		case name == "descriptions":
			s.Descriptions = block.Flag(name)
		case name == "guards":
			s.Guards = block.Flag(name)
		case name == "belowMaxDepth":
			s.BelowMaxDepth = block.Text(name)
			if !block.Has("maxDepth") {
				r.diags.Errorf(entry.Pos, diag.MissingKey, "belowMaxDepth needs a maxDepth beside it").WithHint("add one")
			}
		case name == "maxDepth":
			s.MaxDepth = int(min(jsonval.Get[int64](entry.Value), math.MaxInt32))
			if s.MaxDepth == 0 {
				r.diags.Errorf(entry.Node.Pos, diag.InvalidValue, "maxDepth is at least 1").
					WithHint("it counts the levels that the CRD expands")
			}
		case slices.Contains(shorthand.UnionKeys, name):
			s.Unions = append(s.Unions, r.unions(entry)...)
		}
	}
	if keys := block.Get("listMapKeys"); keys.Written == "listMapKeys" && !block.Has("listType") {
		setKeyword(s, openapi.ListType, "map", keys.Pos)
	}
}

func (r *schemaReader) plainKeyword(s *model.Schema, entry spec.Entry) {
	value := entry.Value
	// A CRD leaves these out, and the server rejects some of them if they are stated.
	if value == false || value == "" {
		delete(s.Keywords, entry.Key.Keyword())
		if s.Shape != model.Ref {
			return
		}
		value = nil
	}
	setKeyword(s, entry.Key.Keyword(), value, entry.Pos)
}

func (r *schemaReader) rules(entry spec.Entry) []model.Rule {
	var list []model.Rule
	for i, value := range jsonval.Get[[]any](entry.Value) {
		rule, isObject := value.(jsonval.Object)
		if !isObject {
			rule = jsonval.Object{"rule": value}
		}
		// A rule without its expression has been reported.
		if rule["rule"] != nil {
			node := entry.Node.Items[i]
			gate := r.gate(node.Get("gate"))
			list = append(list, model.Rule{Pos: node.Pos, ValidationRule: openapi.DecodeRule(rule), Gate: gate})
		}
	}
	return list
}
