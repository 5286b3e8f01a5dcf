package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// unions reads a list of names, or a list of such lists.
func (r *schemaReader) unions(entry spec.Entry) []model.Union {
	var nested []model.Union
	for _, item := range entry.Node.Items {
		if item.Kind == yamldoc.Sequence {
			nested = append(nested, model.Union{Pos: item.Pos, Keyword: entry.Key.Name, Members: locatedItems(item)})
		}
	}
	switch len(nested) {
	case 0:
		return []model.Union{{Pos: entry.Pos, Keyword: entry.Key.Name, Members: locatedItems(entry.Node)}}
	case len(entry.Node.Items):
		return nested
	}
	r.diags.Errorf(entry.Node.Pos, diag.Union, "%s mixes names and lists", entry.Written).
		WithHint("write [a, b] for one union, or [[a, b], [c, d]] for several")
	return nil
}

// discriminated reads a `union` block.
func (r *schemaReader) discriminated(entry spec.Entry, block spec.Block) []model.Union {
	if !block.Has("discriminator") || len(block.Get("members").Node.Entries()) == 0 {
		r.diags.Errorf(entry.Pos, diag.Union, "a union needs a `discriminator` and `members`").
			WithHint("write {discriminator: type, members: {Git: git, None: null}}")
		return nil
	}
	discriminator := located(block.Get("discriminator").Node)
	union := model.Union{Pos: entry.Pos, Keyword: model.Discriminated, Discriminator: discriminator}
	for _, pair := range block.Get("members").Node.Entries() {
		c := model.UnionCase{Located: model.Located[string]{Value: pair.Key, Pos: pair.Pos}}
		if !pair.Value.IsNull() {
			if c.Member = pair.Value.Text; union.ValuesOf(c.Member) == nil {
				union.Members = append(union.Members, located(pair.Value))
			}
		}
		union.Cases = append(union.Cases, c)
	}
	return []model.Union{union}
}

// withImpliedEnum returns a property of an object. If it is a plain string and the discriminator of the object's union,
// the result has the union's values as its enum.
func withImpliedEnum(property yamldoc.Pair, union spec.Block) yamldoc.Pair {
	node := spec.AsMapping(property.Value)
	if property.Key != union.Text("discriminator") || node.Get("type").String() != "string" || node.Get("enum") != nil {
		return property
	}
	enum := &yamldoc.Node{Kind: yamldoc.Sequence, Pos: property.Pos}
	for _, pair := range union.Get("members").Node.Entries() {
		value := yamldoc.FromJSON(pair.Key)
		value.Pos = pair.Pos
		enum.Items = append(enum.Items, value)
	}
	implied := *node
	implied.Pairs = append(slices.Clip(node.Pairs), yamldoc.Pair{Key: "enum", Pos: union.Get("members").Pos, Value: enum})
	property.Value = &implied
	return property
}
