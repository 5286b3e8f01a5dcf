package resolve

import (
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
)

// snapshot copies what `partial` changes in place in a use of a type, or in a list or map of one.
func snapshot(s *model.Schema) *model.Schema {
	c := *s
	c.Keywords = maps.Clone(s.Keywords)
	if s.Elem != nil {
		c.Elem = snapshot(s.Elem)
	}
	return &c
}

// addFieldMerge gives a struct a method for its partial property s, unless the property's type is a partial copy, which
// has its own method. A type that is written under the `partial` itself has no whole form to merge into.
func addFieldMerge(holder *model.Type, s, whole *model.Schema) {
	i := slices.IndexFunc(holder.Schema.Fields, func(field *model.Field) bool { return field.Schema == s })
	item := whole
	for item.Type == nil && item.Elem != nil {
		item = item.Elem
	}
	if i >= 0 && (s.Type == nil || s.Type.PartialOf == nil) && item.Type != nil && !item.Type.Inline() {
		addMerge(holder, model.Merge{Field: holder.Schema.Fields[i], Whole: whole})
	}
}

// addMerge adds a method where Go allows it: not on an alias, and not beside a field with its name.
func addMerge(receiver *model.Type, merge model.Merge) {
	hasName := func(field *model.Field) bool { return field.GoName == merge.Method() }
	if !receiver.IsAlias() && !slices.ContainsFunc(receiver.Schema.Fields, hasName) {
		receiver.Merges = append(receiver.Merges, merge)
	}
}

// canBeNamed reports whether generated code can refer to a type. Another module's types may hold ones that it cannot.
func canBeNamed(typ *model.Type) bool {
	isInternal := slices.Contains(strings.Split(typ.Package.ImportPath, "/"), "internal")
	return !typ.Package.External || token.IsExported(typ.Name) && !typ.Inline() && !isInternal
}
