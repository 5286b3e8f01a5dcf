package apipackage

import (
	"strconv"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// Conditions is what a kind or a named type has for its known conditions.
type Conditions struct {
	Name           string
	Types, Reasons []Constant
	// Field is the Go path from a kind to its status.conditions, or empty.
	Field string
	// Pointers are the steps on that path that may be nil.
	Pointers []Field
}

func hasConditions(t *model.Type) bool {
	return len(t.Conditions) > 0 || t.Kind != nil && t.Kind.ConditionsPath() != nil
}

func conditionsData(pkg Package, _ *diag.List) any {
	data := struct {
		Package
		Holders []Conditions
	}{Package: pkg}
	for _, t := range pkg.model.Types {
		if !hasConditions(t) {
			continue
		}
		holder := Conditions{Name: t.Name, Types: textConstants(t.Conditions), Reasons: textConstants(t.Reasons)}
		if t.Kind != nil {
			for _, field := range t.Kind.ConditionsPath() {
				if holder.Field += "." + field.GoName; field.Schema.Pointer {
					holder.Pointers = append(holder.Pointers, Field{Name: holder.Field, Type: pkg.file.ValueType(field.Schema)})
				}
			}
		}
		data.Holders = append(data.Holders, holder)
	}
	return data
}

func textConstants(constants []model.Constant) []Constant {
	var list []Constant
	for _, constant := range constants {
		list = append(list, Constant{constant.Name, strconv.Quote(model.ConstantText(constant.Value)), constant.Description})
	}
	return list
}
