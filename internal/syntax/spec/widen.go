package spec

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Widen returns a kind or a schema that holds the values of base, and those of base under a patch. It is what Go has to
// hold of a node with `with`, so it leaves out the keys that do not shape a Go type.
func Widen(base, patch *yamldoc.Node, diags *diag.List) *yamldoc.Node {
	if base.IsNull() || patch.IsNull() || patch.Kind == yamldoc.Sequence {
		return base
	}
	if _, isFlag := patch.Bool(); isFlag {
		return base
	}
	base, patch = AsMapping(base), AsMapping(patch)
	return merge(base, patch, ShortKey, func(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node {
		switch key := ShortKey(pair.Key); key {
		case "type", "go", "embeds", "partial", "moved", "joined", "computed":
			if key != "type" || typeOf(base) != typeOf(patch) {
				diags.Errorf(pair.Pos, diag.Gate, "`with` cannot change %q: one Go type serves every set of CRDs", key).
					WithHint("add another property, with a `gate`")
			}
		case "spec", "status":
			return widenProperty(old, pair.Value, diags)
		case "items", "additionalProperties":
			return Widen(old, pair.Value, diags)
		case "properties":
			return widenProperties(old, pair.Value, diags)
		case "enum":
			return unite(old, pair.Value)
		case "required":
			return requiredByBoth(old, pair.Value)
		case "nullable", "preserveUnknownFields", "embeddedResource", "served":
			if on, _ := pair.Value.Bool(); on {
				return pair.Value
			}
		case "union":
			added := cmp.Or(pair.Value.Get("members"), yamldoc.NewMapping())
			members := merge(old.Get("members"), added, sameKey, keepOld)
			if old != nil {
				return withPair(old, "members", members)
			}
		case "known", "subresources":
			if !pair.Value.IsNull() {
				return merge(old, pair.Value, sameKey, keepOld)
			}
		}
		return old
	})
}

func keepOld(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node { return cmp.Or(old, pair.Value) }

func widenProperties(base, patch *yamldoc.Node, diags *diag.List) *yamldoc.Node {
	if patch.IsNull() {
		return base
	}
	return merge(base, patch, sameKey, func(old *yamldoc.Node, pair yamldoc.Pair) *yamldoc.Node {
		return widenProperty(old, pair.Value, diags)
	})
}

// widenProperty makes a property optional if only one of base and patch has it.
func widenProperty(base, patch *yamldoc.Node, diags *diag.List) *yamldoc.Node {
	if base != nil && !patch.IsNull() {
		return Widen(base, patch, diags)
	}
	only := AsMapping(cmp.Or(base, patch))
	if _, isFlag := only.Get("required").Bool(); isFlag {
		return withPair(only, "required", yamldoc.FromJSON(false))
	}
	if only.IsNull() {
		return nil
	}
	return only
}

func unite(base, patch *yamldoc.Node) *yamldoc.Node {
	if base.IsNull() {
		return base
	}
	united := *base
	united.Items = slices.Clone(base.Items)
	for _, item := range patch.Elements() {
		if !slices.ContainsFunc(united.Items, sameText(item)) {
			united.Items = append(united.Items, item)
		}
	}
	return &united
}

func requiredByBoth(base, patch *yamldoc.Node) *yamldoc.Node {
	if on, _ := patch.Bool(); on || base.IsNull() {
		return base
	}
	if base.Kind != yamldoc.Sequence {
		return nil
	}
	both := *base
	both.Items = slices.DeleteFunc(slices.Clone(base.Items), func(name *yamldoc.Node) bool {
		return !slices.ContainsFunc(patch.Elements(), sameText(name))
	})
	return &both
}

func sameText(node *yamldoc.Node) func(*yamldoc.Node) bool {
	return func(other *yamldoc.Node) bool { return other.Text == node.Text }
}

// withPair returns a copy of a mapping in which a key has another value.
func withPair(mapping *yamldoc.Node, key string, value *yamldoc.Node) *yamldoc.Node {
	changed := *mapping
	changed.Pairs = slices.Clone(mapping.Pairs)
	changed.Set(key, value)
	return &changed
}
