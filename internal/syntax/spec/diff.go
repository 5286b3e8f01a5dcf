package spec

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Diff returns the patch that turns one kind or schema into another, or nil if they are equal.
func Diff(old, now *yamldoc.Node) *yamldoc.Node {
	if old.Kind != yamldoc.Mapping || now.Kind != yamldoc.Mapping {
		return diffValue("", old, now)
	}
	if old.Get("type").String() != now.Get("type").String() {
		if now.Get("type") == nil && now.Get("properties") != nil {
			now = &yamldoc.Node{Kind: yamldoc.Mapping, Pos: now.Pos, Pairs: slices.Clone(now.Pairs)}
			now.Set("type", yamldoc.FromJSON("object"))
		}
		// A changed type drops most of the old schema. Ask the format what is left.
		if typ := now.Get("type"); typ != nil {
			old = Patch(old, typ, new(diag.List))
			old.Delete("type")
		}
	}
	return DiffEntries(old, now, func(key string, old, now *yamldoc.Node) *yamldoc.Node {
		switch key {
		case "properties":
			return DiffEntries(old, now, func(_ string, old, now *yamldoc.Node) *yamldoc.Node {
				return Diff(old, now)
			})
		case "spec", "status", "items", "additionalProperties":
			return Diff(old, now)
		}
		return diffValue(key, old, now)
	})
}

// MergePatch returns the JSON merge patch that turns one object into another.
// The json-patch library can do that too, but it rounds large integers.
func MergePatch(old, now jsonval.Object) jsonval.Object {
	patch := DiffEntries(yamldoc.FromJSON(old), yamldoc.FromJSON(now), diffValue)
	if patch == nil {
		return jsonval.Object{}
	}
	return jsonval.Get[jsonval.Object](patch.JSON())
}

// diffValue returns a JSON merge patch, or nil.
func diffValue(_ string, old, now *yamldoc.Node) *yamldoc.Node {
	switch {
	case jsonval.Equal(old.JSON(), now.JSON()):
		return nil
	case old.Kind == yamldoc.Mapping && now.Kind == yamldoc.Mapping:
		return DiffEntries(old, now, diffValue)
	}
	return now
}

// DiffEntries patches a mapping: new entries whole, shared ones by diff, and null for those that are gone.
func DiffEntries(old, now *yamldoc.Node, diff func(key string, old, now *yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
	patch := yamldoc.NewMapping()
	for _, pair := range now.Entries() {
		change := pair.Value
		if before := old.Get(pair.Key); before != nil {
			change = diff(pair.Key, before, pair.Value)
		}
		if change != nil {
			patch.Set(pair.Key, change)
		}
	}
	for _, key := range old.Keys() {
		if now.Get(key) == nil {
			patch.Set(key, yamldoc.FromJSON(nil))
		}
	}
	if len(patch.Pairs) == 0 {
		return nil
	}
	return patch
}

// IsSameSchema compares two kinds or schemas, of which the first may state the `type: object` that `properties`
// implies.
func IsSameSchema(a, b *yamldoc.Node) bool {
	if a.Kind != yamldoc.Mapping || b.Kind != yamldoc.Mapping {
		return jsonval.Equal(a.JSON(), b.JSON())
	}
	extra := 0
	if a.Get("type").String() == "object" && b.Get("type") == nil && b.Get("properties") != nil {
		extra = 1
	}
	return len(a.Pairs) == len(b.Pairs)+extra && !slices.ContainsFunc(b.Pairs, func(pair yamldoc.Pair) bool {
		return a.Get(pair.Key) == nil || !IsSameSchema(a.Get(pair.Key), pair.Value)
	})
}
