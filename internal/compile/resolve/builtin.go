package resolve

import (
	"math"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func isBuiltin(name string) bool {
	return slices.ContainsFunc(spec.BuiltinTypes, func(builtin spec.BuiltinType) bool { return builtin.Name == name })
}

func (r *schemaReader) builtin(s *model.Schema, use *typeUse, block spec.Block, at schemaContext) {
	switch use.Name {
	case "object":
		r.object(s, block, at)
		return
	case "array":
		r.collection(s, "list", nil, block, at)
		return
	case "any":
		r.freeForm(s, block, at)
	case "conditions":
		at.fromCatalog = true
		r.collection(s, "list", &typeUse{spec.TypeExpr{Qualifier: model.MetaV1, Name: "Condition"}, use.node}, block, at)
		if !block.Has("listType") || block.Text("listType") == "map" {
			setKeyword(s, openapi.ListType, "map", at.pos)
			setKeyword(s, openapi.ListMapKeys, []any{"type"}, at.pos)
		}
	default:
		r.checkStructureKeys(s, block, use.Name)
		r.scalar(s, use, block, at)
	}
	s.Shorthand = use.Name
}

func (r *schemaReader) scalar(s *model.Schema, use *typeUse, block spec.Block, at schemaContext) {
	if goType := shorthand.GoType(use.Name); goType != "" {
		for name, value := range shorthand.Keywords(use.Name) {
			setKeyword(s, name, value, at.pos)
		}
		s.As = r.library(goType)
		return
	}
	scalar := model.Scalars[use.Name]
	setKeyword(s, "type", scalar.Type, use.node.Pos.Or(at.pos))
	if scalar.Format != "" {
		setKeyword(s, "format", scalar.Format, at.pos)
	}
	if block.Has("format") {
		scalar.Format = block.Text("format")
	}
	switch {
	case isSet(block.Flag(openapi.IntOrString)):
		// The server lets this key overrule the type.
		r.intOrStringByKeyword(s, block, at)
	case scalar == model.Scalars["time"]:
		s.As = r.library(model.Time)
	case scalar == model.Scalars["bytes"]:
		s.Basic = "[]byte"
	case scalar == model.Scalars["int32"]:
		s.Basic = "int32"
	default:
		s.Basic = basicOf[scalar.Type]
	}
}

var basicOf = map[string]string{"string": "string", "boolean": "bool", "integer": "int64", "number": "float64"}

// intOrStringByKeyword chooses a Go type that holds every integer that the schema admits.
func (r *schemaReader) intOrStringByKeyword(s *model.Schema, block spec.Block, at schemaContext) {
	low, hasLow := jsonval.Number(block.Get("minimum").Value)
	high, hasHigh := jsonval.Number(block.Get("maximum").Value)
	if at.pkg == nil || at.jsonOnly || hasLow && hasHigh && low >= math.MinInt32 && high <= math.MaxInt32 {
		s.As = r.library(model.IntStr)
		return
	}
	p := at.pkg
	if p.wideIntOrString == nil {
		schema := &model.Schema{
			Keywords: map[string]model.Located[any]{
				"anyOf": {Value: shorthand.IntOrStringForms}, openapi.IntOrString: {Value: true},
			},
		}
		p.wideIntOrString = &model.Type{
			Name: model.WideIntOrString, SpecName: model.WideIntOrString, Package: p.Package, Schema: schema, Opaque: true,
			Copy: model.CopyAssign,
		}
	}
	s.As = refTo(p.wideIntOrString, at.pos)
}
