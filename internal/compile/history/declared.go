package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// pairUndeclared says how to convert two sizes of integer, or one value and a list. It is nil for any other change.
func (p *pairer) pairUndeclared(schemas [2]*model.Schema) *model.ValuePair {
	if value := throughCollections(schemas, pairSizes, 0); value != nil {
		return value
	}
	for _, list := range model.Sides {
		one, inner := schemas[list.Other()], schemas
		if schemas[list].GoShape() != model.List || one.IsGoCollection() {
			continue
		}
		inner[list] = elementOf(schemas[list])
		if !inner[list].Pointer && compatible(inner[list], one, 0) {
			return &model.ValuePair{Method: model.ByFirstItem, Schemas: schemas, List: list, Element: p.pairValues(inner, nil)}
		}
	}
	return nil
}

func pairSizes(schemas [2]*model.Schema) *model.ValuePair {
	if isInteger(schemas[model.Before]) && isInteger(schemas[model.After]) {
		return &model.ValuePair{Method: model.ByResize, Schemas: schemas}
	}
	return nil
}

func isInteger(s *model.Schema) bool { return s.GoBasic() == "int32" || s.GoBasic() == "int64" }

// throughCollections pairs the innermost elements of two lists or maps, or else the values themselves.
// It is nil if pair is.
func throughCollections(
	schemas [2]*model.Schema, pair func([2]*model.Schema) *model.ValuePair, depth int,
) *model.ValuePair {
	shape := schemas[model.Before].GoShape()
	method, isCollection := map[model.Shape]model.Method{model.List: model.ByItems, model.Map: model.ByEntries}[shape]
	if !isCollection || shape != schemas[model.After].GoShape() || depth > maxCollectionDepth {
		return pair(schemas)
	}
	element := throughCollections([2]*model.Schema{elementOf(schemas[model.Before]), elementOf(schemas[model.After])},
		pair, depth+1)
	if element == nil {
		return nil
	}
	return &model.ValuePair{Method: method, Schemas: schemas, Element: element}
}

// pairDeclared says how to convert a value as its move declares. After an error, the value is copied.
func (p *pairer) pairDeclared(schemas [2]*model.Schema, move *model.Move) *model.ValuePair {
	d := declared{p, move}
	var value *model.ValuePair
	switch byValues, byUnit, byKey := move.Values != nil, move.Unit.Value != "", move.Key.Value != ""; {
	case !byKey && move.Value.Value != "":
		d.errorf(move.Value.Pos, "`value` needs `key`").WithHint("name the field of an item that is the key of the map")
	case byValues && byUnit, byKey && (byValues || byUnit):
		d.errorf(move.From.Pos, "a move has only one of `values`, `unit` and `key`").
			WithHint("for more, leave them out and write the functions for the changed type")
	case byValues:
		value = throughCollections(schemas, d.pairValues, 0)
	case byUnit:
		value = throughCollections(schemas, d.pairUnits, 0)
	default:
		value = d.pairListAndMap(schemas)
	}
	return cmp.Or(value, &model.ValuePair{Schemas: schemas})
}

// declared checks one move against the types at its ends.
type declared struct {
	pairer *pairer
	move   *model.Move
}

func (d declared) errorf(pos diag.Pos, format string, arguments ...any) *diag.Diagnostic {
	return d.pairer.diags.Errorf(pos, diag.Moved, format, arguments...)
}

func (d declared) pairValues(schemas [2]*model.Schema) *model.ValuePair {
	value := &model.ValuePair{Method: model.ByValues, Schemas: schemas, Move: d.move}
	var types [2]string
	for s, schema := range schemas {
		if types[s] = model.Basics[schema.GoBasic()].Type; types[s] == "" || schema.GoBasic() == "[]byte" {
			d.errorf(d.move.From.Pos, "%s has no string, boolean or number there to rename", d.pairer.current[s].Version).
				WithHint("`values` is for enums and booleans, and for lists and maps of them")
			return nil
		}
	}
	for _, renamed := range d.move.Values {
		both := [2]any{renamed.From.Value, renamed.To}
		if types[model.Before] != "string" {
			// YAML's keys are read as text.
			_ = utiljson.Unmarshal([]byte(renamed.From.Value), &both[model.Before])
		}
		for s, schema := range schemas {
			enum := jsonval.Get[[]any](schema.Value("enum"))
			if !fitsBasic(both[s], schema.GoBasic()) || enum != nil && !hasValue(enum, both[s]) {
				d.errorf(renamed.From.Pos, "%s does not allow the value %s there", d.pairer.current[s].Version,
					jsonval.Text(both[s])).
					WithHint("the left value is one of %s, the right one of %s", d.pairer.current[model.Before].Version,
						d.pairer.current[model.After].Version).
					Suggest(fmt.Sprint(both[s]), jsonval.Strings(enum))
				return nil
			}
		}
		value.Values = append(value.Values, both)
	}
	// A value that is not listed stays as it is, which a boolean cannot do in another type.
	for s := range schemas {
		for _, flag := range []any{false, true} {
			isListed := slices.ContainsFunc(value.Values, func(both [2]any) bool { return both[s] == flag })
			if types[s] == "boolean" && types[model.Before] != types[model.After] && !isListed {
				d.errorf(d.move.From.Pos, "`values` does not say what %v of %s becomes", flag, d.pairer.current[s].Version).
					WithHint("list both true and false")
				return nil
			}
		}
	}
	return value
}

func fitsBasic(value any, basic string) bool {
	switch kind := model.Basics[basic].Type; value := value.(type) {
	case string:
		return kind == "string"
	case bool:
		return kind == "boolean"
	case int64:
		return kind == "number" || basic == "int64" || basic == "int32" && value == int64(int32(value))
	case float64:
		return kind == "number"
	}
	return false
}

func hasValue(values []any, value any) bool {
	return slices.ContainsFunc(values, func(item any) bool { return jsonval.Equal(item, value) })
}

var (
	durationUnits = []string{"h", "m", "ms", "ns", "s", "us"}
	quantityUnits = []string{"n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}
)

func (d declared) pairUnits(schemas [2]*model.Schema) *model.ValuePair {
	known := map[string][]string{model.Duration: durationUnits, model.Quantity: quantityUnits}
	for _, s := range model.Sides {
		units := known[schemas[s].GoID()]
		if units == nil || !isInteger(schemas[s.Other()]) {
			continue
		}
		if unit := d.move.Unit; !slices.Contains(units, unit.Value) {
			d.errorf(unit.Pos, "%q is not a unit of a %s", unit.Value, strings.ToLower(schemas[s].GoNamed().Name)).
				WithHint("write one of %s", strings.Join(units, ", "))
			return nil
		}
		return &model.ValuePair{Method: model.ByUnit, Schemas: schemas, Move: d.move}
	}
	d.errorf(d.move.Unit.Pos, "`unit` needs an integer in one version, and a duration or a quantity in the other").
		WithHint("for another change, leave it out and write the functions for the changed type")
	return nil
}

func (d declared) pairListAndMap(schemas [2]*model.Schema) *model.ValuePair {
	value := &model.ValuePair{Method: model.ByKey, Schemas: schemas, Move: d.move}
	if schemas[model.After].GoShape() == model.List {
		value.List = model.After
	}
	list, other := schemas[value.List], schemas[value.List.Other()]
	if list.GoShape() != model.List || other.GoShape() != model.Map ||
		!isStruct(elementOf(list)) || elementOf(list).Pointer {
		d.errorf(d.move.Key.Pos, "`key` needs a list of objects in one version, and a map in the other").
			WithHint("for another change, leave it out and write the functions for the changed type")
		return nil
	}
	item := elementOf(list)
	if value.Key = d.itemField(item, d.move.Key); value.Key == nil {
		return nil
	}
	if value.Key.Schema.GoBasic() != "string" {
		d.errorf(d.move.Key.Pos, "%s is not a string", value.Key.Name).WithHint("the keys of a map are strings")
		return nil
	}
	var inner [2]*model.Schema
	inner[value.List], inner[value.List.Other()] = item, elementOf(other)
	key := rule{isKey: true}
	key.paths[value.List] = openapi.Path{value.Key.Name}
	rules := []rule{key}
	if d.move.Value.Value != "" {
		if value.Value = d.itemField(item, d.move.Value); value.Value == nil {
			return nil
		}
		inner[value.List], rules = value.Value.Schema, nil
	}
	if value.Value == value.Key || !compatible(inner[model.Before], inner[model.After], 0) {
		d.errorf(d.move.Value.Pos.Or(d.move.Key.Pos), "the values of the map have another type than %s",
			cmp.Or(d.move.Value.Value, "the items")).
			WithHint("with `value`, name the other field of an item that has their type")
		return nil
	}
	value.Element = d.pairer.pairValues(inner, rules)
	return value
}

// itemField returns the field of an item that a move names, or nil.
func (d declared) itemField(item *model.Schema, name model.Located[string]) *model.Field {
	for _, p := range properties(item) {
		if p.Name == name.Value && !slices.ContainsFunc(p.Via, func(via *model.Field) bool { return via.Schema.Pointer }) {
			return p.Field
		}
	}
	d.errorf(name.Pos, "the items of the list have no field %q", name.Value).
		WithHint("they have %s", strings.Join(propertyNames(item), ", ")).Suggest(name.Value, propertyNames(item))
	return nil
}
