package resolve

import (
	"maps"
	"math"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/jsonval"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/spec"
)

const (
	fraction = `(\.[0-9]{1,9})?`
	// Each unit has so few digits that their sum fits in a time.Duration.
	orderedUnits = `([0-9]{1,6}` + fraction + `h)?([0-9]{1,7}` + fraction + `m)?([0-9]{1,9}` + fraction + `s)?` +
		`([0-9]{1,12}` + fraction + `ms)?([0-9]{1,15}` + fraction + `[uµμ]s)?([0-9]{1,18}ns)?`
	// longHours is how Go writes what is above a million hours, and its largest value.
	longHours = `(1[0-9]{6}|2[0-4][0-9]{5}|25[0-5][0-9]{4}|256[01][0-9]{3}|25620[0-3][0-9]|256204[0-6])h([0-5]?[0-9]m[0-5]?[0-9]` + fraction + `s)?` +
		`|2562047h47m16\.854775807s`
	// The \b refuses the empty text, which the optional units would match.
	durationPattern = `^[-+]?\b(0|` + orderedUnits + `|` + longHours + `)$`
	// A long exponent would take Go minutes to parse.
	quantityPattern = `^[-+]?([0-9]{1,28}(\.[0-9]{0,9})?|\.[0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$`
)

var intOrStringForms = []any{jsonval.Object{"type": "integer"}, jsonval.Object{"type": "string"}}

// shorthands are the library types, with schemas that admit only what Go decodes.
var shorthands = map[string]struct {
	goType string
	schema jsonval.Object
}{
	"duration": {model.Duration, jsonval.Object{"type": "string", "pattern": durationPattern, "maxLength": int64(64)}},
	"quantity": {model.Quantity, jsonval.Object{"anyOf": intOrStringForms, model.IntOrString: true, "pattern": quantityPattern, "maxLength": int64(48)}},
	"intOrString": {model.IntStr, jsonval.Object{
		"anyOf": intOrStringForms, model.IntOrString: true, "minimum": int64(math.MinInt32), "maximum": int64(math.MaxInt32),
	}},
}

// Shorthand returns the schema of duration, quantity or intOrString, and nil for any other name.
func Shorthand(name string) jsonval.Object { return maps.Clone(shorthands[name].schema) }

func isBuiltin(name string) bool {
	return slices.ContainsFunc(spec.BuiltinTypes, func(builtin spec.BuiltinType) bool { return builtin.Name == name })
}

func (r *resolver) builtin(s *model.Schema, use *typeUse, block spec.Block, at site) {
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
		at.pinned = true
		r.collection(s, "list", &typeUse{spec.TypeExpr{Qualifier: model.MetaV1, Name: "Condition"}, use.node}, block, at)
		if !block.Has("listType") || block.Text("listType") == "map" {
			setKeyword(s, model.ListType, "map", at.pos)
			setKeyword(s, model.ListMapKeys, []any{"type"}, at.pos)
		}
	default:
		r.refuse(s, block, use.Name)
		r.scalar(s, use, block, at)
	}
	s.Shorthand = use.Name
}

func (r *resolver) scalar(s *model.Schema, use *typeUse, block spec.Block, at site) {
	if shorthand, ok := shorthands[use.Name]; ok {
		for name, value := range shorthand.schema {
			setKeyword(s, name, value, at.pos)
		}
		s.As = r.library(shorthand.goType)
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
	case isSet(block.Flag(model.IntOrString)):
		// The server lets this key overrule the type.
		r.pastedIntOrString(s, block, at)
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

// pastedIntOrString chooses a Go type that holds every integer that the schema admits.
func (r *resolver) pastedIntOrString(s *model.Schema, block spec.Block, at site) {
	low, hasLow := jsonval.Number(block.Get("minimum").Value)
	high, hasHigh := jsonval.Number(block.Get("maximum").Value)
	if at.unit == nil || at.wireOnly || hasLow && hasHigh && low >= math.MinInt32 && high <= math.MaxInt32 {
		s.As = r.library(model.IntStr)
		return
	}
	u := at.unit
	if u.wideIntOrString == nil {
		schema := &model.Schema{Keywords: map[string]model.Located[any]{"anyOf": {Value: intOrStringForms}, model.IntOrString: {Value: true}}}
		u.wideIntOrString = &model.Type{
			Name: model.WideIntOrString, SpecName: model.WideIntOrString, Package: u.Package, Schema: schema, Opaque: true, Copy: model.CopyAssign,
		}
	}
	s.As = refTo(u.wideIntOrString, at.pos)
}
