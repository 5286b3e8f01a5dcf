package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// A patch under `with` is written against its node. When another gate or a later version changes that node, the patch
// is rebased, as a branch is: it then makes the same change to the new node, and so undoes nothing that the other did.

// PatchGate applies the patch that a kind or a schema has for a gate. Unlike Patch, it adds to `validations`.
func PatchGate(node *yamldoc.Node, gate string, diags *diag.List) *yamldoc.Node {
	others := *node.Get("with")
	others.Pairs = slices.DeleteFunc(slices.Clone(others.Pairs), func(pair yamldoc.Pair) bool { return pair.Key == gate })
	return patcher{diags: diags, addsRules: true}.schema(withPair(node, "with", &others), node.Get("with", gate))
}

// addRules returns the rules of a node followed by those of a gate. A gate's list that starts with null replaces them.
func addRules(rules, gated *yamldoc.Node) *yamldoc.Node {
	if replacesRules(gated) {
		return withItems(gated, gated.Items[1:])
	}
	text := func(rule *yamldoc.Node) string { return cmp.Or(rule.Get("rule"), rule).String() }
	kept := slices.DeleteFunc(slices.Clone(rules.Elements()), func(rule *yamldoc.Node) bool {
		return slices.ContainsFunc(gated.Items, func(other *yamldoc.Node) bool { return text(other) == text(rule) })
	})
	return withItems(gated, slices.Concat(kept, gated.Items))
}

func replacesRules(gated *yamldoc.Node) bool {
	return gated.IsNull() || len(gated.Items) > 0 && gated.Items[0].IsNull()
}

// rebaseGates returns now, which a patch has made of old, with the `with` that it has from old rebased.
func (p patcher) rebaseGates(old, patch, now *yamldoc.Node) *yamldoc.Node {
	if old.Get("with") == nil || now.Get("with").IsNull() {
		return now
	}
	gates := now.Get("with")
	for _, pair := range gates.Entries() {
		if pair.Value.Kind == yamldoc.Mapping {
			r := rebaser{pair.Key, p.diags}
			gates = withPair(gates, pair.Key, r.mapping(pair.Value, old, now, patch.Get("with", pair.Key)))
		}
	}
	return withPair(now, "with", gates)
}

// rebaser rebases the patch of one gate.
type rebaser struct {
	gate  string
	diags *diag.List
}

// mapping rebases a part of the gate's patch from old onto now. restated has the keys that were written against now.
func (r rebaser) mapping(gated, old, now, restated *yamldoc.Node) *yamldoc.Node {
	get := func(node *yamldoc.Node, key string) *yamldoc.Node {
		for _, pair := range node.Entries() {
			if ShortKey(pair.Key) == ShortKey(key) {
				return pair.Value
			}
		}
		return nil
	}
	return merge(nil, gated, sameKey, func(_ *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node {
		old, now, restated := get(old, pair.Key), get(now, pair.Key), get(restated, pair.Key)
		isUnchanged := jsonval.Equal(old.JSON(), now.JSON()) || jsonval.Equal(pair.Value.JSON(), now.JSON())
		if isUnchanged || restated != nil && restated.Kind != yamldoc.Mapping {
			return pair.Value
		}
		return r.value(pair, old, now, restated)
	})
}

// value rebases an entry that the gate and the other change have both changed. It returns nil to drop the entry.
func (r rebaser) value(pair yamldoc.Pair, old, now, restated *yamldoc.Node) *yamldoc.Node {
	key, gated := ShortKey(pair.Key), pair.Value
	is := func(kind yamldoc.Kind) bool { return gated.Kind == kind || now != nil && now.Kind == kind }
	switch {
	case key == "validations" && !is(yamldoc.Mapping):
		if !replacesRules(gated) {
			return gated
		}
		rules := gated.Items
		if gated.IsNull() {
			rules = []*yamldoc.Node{gated}
		}
		return withItems(gated, rebaseItems(rules, old, now))
	case gated.IsNull():
		return gated
	case now.IsNull() && (gated.Kind == yamldoc.Mapping || key == "enum"):
		// The property is gone, or takes every value.
		return nil
	case key == "union" && gated.Get("discriminator") != nil:
		changes := DiffEntries(old.Get("members"), now.Get("members"), diffValue)
		if changes == nil {
			return gated
		}
		return withPair(gated, "members", merge(gated.Get("members"), changes, sameKey, nullMayAdd))
	case is(yamldoc.Mapping):
		return r.mapping(AsMapping(gated), AsMapping(old), AsMapping(now), restated)
	case isSetOfItems(key, gated) && (now.IsNull() || isSetOfItems(key, now)):
		return withItems(gated, rebaseItems(gated.Items, old, now))
	case slices.Contains([]string{"description", "title", "example", "deprecated"}, key):
		return gated
	}
	if bound := furthestBound(key, gated, old, now); bound != nil {
		return bound
	}
	other := "is removed by another gate or a later version"
	if now != nil {
		other = "gets another value at " + now.Pos.String()
	}
	r.diags.Errorf(pair.Pos, diag.Gate, "the gate %s changes %q, which also %s", r.gate, pair.Key, other).
		WithHint("two gates must agree on it; a later version must state the gate's value again under its own `with`")
	return gated
}

// isSetOfItems reports whether a value is a list in which each item has a meaning of its own.
func isSetOfItems(key string, value *yamldoc.Node) bool {
	isList := func(item *yamldoc.Node) bool { return item.Kind == yamldoc.Sequence }
	return value.Kind == yamldoc.Sequence && key != "default" && key != "listMapKeys" &&
		(key == "enum" || !slices.ContainsFunc(value.Items, isList))
}

// rebaseItems returns a gate's items, without those that have left the list, and with those that have joined it.
func rebaseItems(gated []*yamldoc.Node, old, now *yamldoc.Node) []*yamldoc.Node {
	has := func(items []*yamldoc.Node, item *yamldoc.Node) bool {
		return slices.ContainsFunc(items, func(other *yamldoc.Node) bool {
			return other.Text == item.Text && (item.Kind == yamldoc.Scalar || jsonval.Equal(other.JSON(), item.JSON()))
		})
	}
	items := slices.DeleteFunc(slices.Clone(gated), func(item *yamldoc.Node) bool {
		return has(old.Elements(), item) && !has(now.Elements(), item)
	})
	// What has joined goes before what the gate adds, so that the order is that of the changes.
	at := slices.IndexFunc(items, func(item *yamldoc.Node) bool { return !item.IsNull() && !has(now.Elements(), item) })
	if at < 0 {
		at = len(items)
	}
	return slices.Insert(items, at, slices.DeleteFunc(slices.Clone(now.Elements()), func(item *yamldoc.Node) bool {
		return has(old.Elements(), item) || has(gated, item)
	})...)
}

// furthestBound returns the one of two limits that is further from the old limit, if both have moved it the same way.
func furthestBound(key string, gated, old, now *yamldoc.Node) *yamldoc.Node {
	a, isNumber := jsonval.Number(gated.JSON())
	b, isOtherNumber := jsonval.Number(now.JSON())
	if !isNumber || !isOtherNumber || !strings.HasPrefix(key, "min") && !strings.HasPrefix(key, "max") {
		return nil
	}
	// Where there was no limit, both tighten.
	rises := strings.HasPrefix(key, "min")
	if from, had := jsonval.Number(old.JSON()); had {
		if rises = b > from; a != from && rises != (a > from) {
			return nil
		}
	}
	if rises == (a > b) {
		return gated
	}
	return now
}

func withItems(at *yamldoc.Node, items []*yamldoc.Node) *yamldoc.Node {
	return &yamldoc.Node{Kind: yamldoc.Sequence, Pos: at.Pos, Items: items}
}
