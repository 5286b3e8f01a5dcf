package document

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/components"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// maxVariants bounds the schemas for one object, whose unions multiply. A union past it stays a rule.
const maxVariants = 64

// variant is one way to fill in the unions of an object. No value fits two variants.
type variant struct {
	// suffix follows the object's name in that of the variant.
	suffix     string
	set, unset []string
	// values has the value of each discriminator.
	values map[string]string
}

// splitUnions replaces the schema of an object that has unions with a oneOf of its variants. Each variant is a whole
// object, because generators of clients ignore a branch that only lists required fields.
func (b *builder) splitUnions(name string) {
	schema, variants := b.Schemas[name], []variant{{}}
	for _, union := range b.Unions[name] {
		if product := multiply(variants, b.variantsOf(union, schema)); len(product) > 0 && len(product) <= maxVariants {
			variants = product
		}
	}
	if variants[0].suffix == "" {
		return
	}
	var branches []any
	for _, v := range variants {
		branches = append(branches, components.Reference(b.Define(name+v.suffix, v.restrict(schema)), nil))
	}
	// The keyword discriminator would make generators read a reference under allOf as inheritance.
	split := jsonval.Object{"oneOf": branches}
	for _, keyword := range []string{"description", gvkKeyword} {
		if schema[keyword] != nil {
			split[keyword] = schema[keyword]
		}
	}
	b.Schemas[name] = split
}

func (b *builder) variantsOf(union model.Union, schema jsonval.Object) (variants []variant) {
	var members []string
	for _, member := range union.Members {
		members = append(members, member.Value)
	}
	without := func(member string) []string {
		return slices.DeleteFunc(slices.Clone(members), func(other string) bool { return other == member })
	}
	if union.Keyword == model.Discriminated {
		name := union.Discriminator.Value
		for _, value := range b.enumOf(jsonval.Get[jsonval.Object](schema, "properties", name)) {
			v := variant{suffix: "With" + naming.Exported(value), set: []string{name}, values: map[string]string{name: value}}
			v.unset = members
			if i := slices.IndexFunc(union.Cases, func(c model.UnionCase) bool { return c.Value == value }); i >= 0 {
				if member := union.Cases[i].Member; member != "" {
					v.set, v.unset = append(v.set, member), without(member)
				}
			}
			variants = append(variants, v)
		}
		if hasDefault(schema, name) || slices.Contains(jsonval.Strings(schema["required"]), name) {
			return variants
		}
		return append(variants, variant{suffix: "Without" + naming.Exported(name), unset: append(members, name)})
	}
	for i, member := range members {
		v := variant{suffix: "With" + naming.Exported(member), set: []string{member}, unset: without(member)}
		if union.Keyword == "atLeastOneOf" {
			// The first member that is set picks the variant.
			v.unset = members[:i]
		}
		variants = append(variants, v)
	}
	if union.Keyword == "atMostOneOf" {
		variants = append(variants, variant{suffix: "WithNone", unset: members})
	}
	return variants
}

// enumOf returns the values of a property, which may have a named type.
func (b *builder) enumOf(property jsonval.Object) []string {
	if all := jsonval.Get[[]any](property, "allOf"); len(all) == 1 && property["enum"] == nil {
		property = jsonval.Get[jsonval.Object](all[0])
	}
	if name, isReference := strings.CutPrefix(jsonval.Get[string](property, "$ref"), components.Prefix); isReference {
		property = b.Schemas[name]
	}
	return jsonval.Strings(property["enum"])
}

func hasDefault(schema jsonval.Object, property string) bool {
	return jsonval.Get[any](schema, "properties", property, "default") != nil
}

// multiply returns the variants that fit one of each list.
func multiply(left, right []variant) (product []variant) {
	for _, a := range left {
		for _, b := range right {
			both := variant{
				suffix: a.suffix + b.suffix, set: slices.Concat(a.set, b.set), unset: slices.Concat(a.unset, b.unset),
				values: map[string]string{},
			}
			maps.Copy(both.values, a.values)
			isPossible := !slices.ContainsFunc(both.set, func(name string) bool { return slices.Contains(both.unset, name) })
			for name, value := range b.values {
				if other, isTaken := both.values[name]; isTaken && other != value {
					isPossible = false
				}
				both.values[name] = value
			}
			if isPossible {
				product = append(product, both)
			}
		}
	}
	return product
}

// restrict returns the schema of an object as it is in the variant.
func (v variant) restrict(schema jsonval.Object) jsonval.Object {
	result, properties := maps.Clone(schema), maps.Clone(jsonval.Get[jsonval.Object](schema, "properties"))
	result["properties"] = properties
	delete(result, gvkKeyword)
	for name, value := range v.values {
		only := jsonval.Object{"type": "string", "enum": []any{value}}
		if jsonval.Get[any](properties, name, "default") == value {
			only["default"] = value
		}
		properties[name] = only
	}
	for _, name := range v.set {
		if !hasDefault(result, name) {
			require(result, name)
		}
		// A member that is null is not set.
		member := maps.Clone(jsonval.Get[jsonval.Object](properties, name))
		delete(member, "nullable")
		properties[name] = member
	}
	for _, name := range v.unset {
		// The server drops a null. Unlike `not: {}`, this is a form that generators understand.
		properties[name] = jsonval.Object{"nullable": true, "enum": []any{nil}}
	}
	return result
}
