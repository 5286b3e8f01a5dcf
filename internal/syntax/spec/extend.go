package spec

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// NotInherited lists the keys of a kind that `extends` leaves behind.
var NotInherited = []string{"storage", "served", "deprecated", "deprecationWarning", "moved", "joined", "computed"}

// Inherit returns a kind as a version that extends its own starts with it.
func Inherit(kind *yamldoc.Node) *yamldoc.Node {
	inherited := *kind
	inherited.Pairs = slices.DeleteFunc(slices.Clone(kind.Pairs), func(pair yamldoc.Pair) bool {
		return slices.Contains(NotInherited, pair.Key)
	})
	return &inherited
}

// Patch applies a JSON merge patch to a kind or a schema, and changes neither. base may be nil.
func Patch(base, patch *yamldoc.Node, diags *diag.List) *yamldoc.Node {
	return patcher{diags: diags}.schema(base, patch)
}

// AsMapping returns a schema as a mapping: a bare type stands for {type: …}.
func AsMapping(node *yamldoc.Node) *yamldoc.Node {
	if node.IsNull() || node.Kind != yamldoc.Scalar {
		return node
	}
	return &yamldoc.Node{
		Kind: yamldoc.Mapping, Pos: node.Pos, Pairs: []yamldoc.Pair{{Key: "type", Pos: node.Pos, Value: node}},
	}
}

type patcher struct {
	diags *diag.List
	// addsRules is set for the patch of a gate.
	addsRules bool
}

func (p patcher) schema(base, patch *yamldoc.Node) *yamldoc.Node {
	if _, isFlag := patch.Bool(); isFlag || base.IsNull() || patch.Kind == yamldoc.Sequence {
		return patch
	}
	if _, isFlag := base.Bool(); isFlag {
		return patch
	}
	base, patch = AsMapping(base), AsMapping(patch)
	if changed := patch.Get("type"); !changed.IsNull() && typeOf(base) != typeOf(patch) {
		kept := *base
		kept.Pairs = slices.DeleteFunc(slices.Clone(base.Pairs), func(pair yamldoc.Pair) bool {
			return pair.Key != "description" && (pair.Key != "required" || pair.Value.Kind != yamldoc.Scalar)
		})
		base = &kept
	}
	patched := merge(base, patch, ShortKey, func(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node {
		switch {
		case pair.Value.IsNull() && old == nil && Kind.Key(pair.Key) == nil:
			// Kept, so that the misspelt key is reported.
			return pair.Value
		case pair.Value.IsNull():
			return nil
		case pair.Key == "properties":
			return p.properties(old, pair.Value)
		case p.addsRules && ShortKey(pair.Key) == "validations" && pair.Value.Kind == yamldoc.Sequence:
			return addRules(old, pair.Value)
		case pair.Key == "union":
			return patchUnion(old, pair.Value)
		case pair.Key == "known":
			return merge(old, pair.Value, sameKey, nullMayAdd)
		case slices.Contains([]string{"spec", "status", "items", "additionalProperties"}, pair.Key):
			return p.schema(old, pair.Value)
		}
		return plain(old, pair)
	})
	return p.rebaseGates(base, patch, patched)
}

// ShortKey returns the short name of a key of a kind or schema.
func ShortKey(name string) string {
	if key := Kind.Key(name); key != nil {
		return key.Name
	}
	return name
}

// typeOf returns a schema's type in one form, also where it is implied.
func typeOf(node *yamldoc.Node) string {
	written := node.Get("type").String()
	switch {
	case written == "boolean":
		return "bool"
	case written != "":
		if expr, err := ParseType(written); err == nil {
			return expr.String()
		}
	case node.Get("items") != nil:
		return "array"
	case slices.ContainsFunc([]string{"properties", "embeds", "additionalProperties", "spec", "status"},
		func(key string) bool { return node.Get(key) != nil }):
		return "object"
	}
	return written
}

func (p patcher) properties(base, patch *yamldoc.Node) *yamldoc.Node {
	return merge(base, patch, sameKey, func(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node {
		if !pair.Value.IsNull() {
			return p.schema(old, pair.Value)
		}
		if old == nil {
			NothingRemoved(pair, "property", base.Keys(), p.diags)
		}
		return nil
	})
}

// NothingRemoved warns of a null for something that the extended version does not have.
func NothingRemoved(pair yamldoc.Pair, what string, present []string, diags *diag.List) {
	diags.Warnf(pair.Pos, diag.NothingRemoved, "the extended version has no %s %q to remove", what, pair.Key).
		Suggest(pair.Key, present)
}

func plain(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node {
	switch {
	case pair.Value.IsNull():
		return nil
	case old == nil:
		return pair.Value
	}
	return merge(old, pair.Value, sameKey, plain)
}

// patchUnion changes the members of a union. A patch that names the discriminator states the whole union anew.
func patchUnion(base, patch *yamldoc.Node) *yamldoc.Node {
	if patch.Get("discriminator") != nil {
		return patch
	}
	return merge(base, patch, sameKey, func(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node {
		return merge(old, pair.Value, sameKey, nullMayAdd)
	})
}

// nullMayAdd is for mappings in which null is a value: it removes an entry that is there, and adds one that is not.
func nullMayAdd(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node {
	if old == nil {
		return pair.Value
	}
	return plain(old, pair)
}

func sameKey(key string) string { return key }

// merge combines two mappings key by key, and keeps the order of base. combine returns nil to remove a key.
func merge(base, patch *yamldoc.Node, canonical func(string) string,
	combine func(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node) *yamldoc.Node {
	if patch.Kind != yamldoc.Mapping {
		return patch
	}
	merged := &yamldoc.Node{Kind: yamldoc.Mapping, Pos: patch.Pos, Pairs: slices.Clone(base.Entries())}
	index := make(map[string]int, len(merged.Pairs))
	for i, pair := range merged.Pairs {
		index[canonical(pair.Key)] = i
	}
	for _, pair := range patch.Pairs {
		if i, inherited := index[canonical(pair.Key)]; inherited {
			pair.Value = combine(merged.Pairs[i].Value, pair)
			merged.Pairs[i] = pair
		} else {
			pair.Value = combine(nil, pair)
			merged.Pairs = append(merged.Pairs, pair)
		}
	}
	merged.Pairs = slices.DeleteFunc(merged.Pairs, func(pair yamldoc.Pair) bool { return pair.Value == nil })
	return merged
}
