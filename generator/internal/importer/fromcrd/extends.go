package fromcrd

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// withExtends writes each document as changes to an earlier one of its group, where that is shorter.
func withExtends(documents []*yamldoc.Node) []*yamldoc.Node {
	lines := func(document *yamldoc.Node) int {
		return specwrite.Lines(specwrite.File{Content: specwrite.Marshal(document)})
	}
	shortest := slices.Clone(documents)
	for i, document := range documents {
		for _, base := range slices.Backward(documents[:i]) {
			if patch := extend(base, document); patch != nil && lines(patch) < lines(shortest[i]) {
				shortest[i] = patch
			}
		}
	}
	return shortest
}

// extend returns a document as a patch on base, or nil if it is no later form of base or no patch can say it.
func extend(base, document *yamldoc.Node) *yamldoc.Node {
	isShared := func(kind string) bool { return base.Get("kinds", kind) != nil }
	if base.Get("group").String() != document.Get("group").String() ||
		!slices.ContainsFunc(document.Get("kinds").Keys(), isShared) {
		return nil
	}
	patch := &yamldoc.Node{Kind: yamldoc.Mapping, Pairs: slices.Clone(document.Pairs)}
	patch.Set("extends", base.Get("version"))
	for _, section := range []string{"kinds", "types"} {
		isExact := true
		diffDeclaration := func(_ string, old, now *yamldoc.Node) *yamldoc.Node {
			if section == "kinds" {
				old = inherited(old)
			}
			change := diffSchema(old, now)
			isExact = isExact && (change == nil || isSameSchema(spec.Patch(old, change, new(diag.List)), now))
			return change
		}
		changes := diffEntries(base.Get(section), document.Get(section), diffDeclaration)
		if !isExact {
			return nil
		}
		patch.Delete(section)
		if changes != nil {
			patch.Set(section, changes)
		}
	}
	return patch
}

// isSameSchema compares two kinds or schemas, of which the first may state the `type: object` that `properties`
// implies.
func isSameSchema(a, b *yamldoc.Node) bool {
	if a.Kind != yamldoc.Mapping || b.Kind != yamldoc.Mapping {
		return jsonval.Equal(a.JSON(), b.JSON())
	}
	extra := 0
	if a.Get("type").String() == "object" && b.Get("type") == nil && b.Get("properties") != nil {
		extra = 1
	}
	return len(a.Pairs) == len(b.Pairs)+extra && !slices.ContainsFunc(b.Pairs, func(pair yamldoc.Pair) bool {
		return a.Get(pair.Key) == nil || !isSameSchema(a.Get(pair.Key), pair.Value)
	})
}

// inherited returns what a later version of a kind has to take back if it differs. The keys of the resource hold for
// all versions.
func inherited(kind *yamldoc.Node) *yamldoc.Node {
	kind = spec.Inherit(kind)
	for _, key := range spec.ResourceKeys {
		kind.Delete(key.Name)
	}
	return kind
}

// diffSchema returns the patch that turns one kind or schema into another, or nil if they are equal.
func diffSchema(old, now *yamldoc.Node) *yamldoc.Node {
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
			old = spec.Patch(old, typ, new(diag.List))
			old.Delete("type")
		}
	}
	return diffEntries(old, now, func(key string, old, now *yamldoc.Node) *yamldoc.Node {
		switch key {
		case "properties":
			return diffEntries(old, now, func(_ string, old, now *yamldoc.Node) *yamldoc.Node {
				return diffSchema(old, now)
			})
		case "spec", "status", "items", "additionalProperties":
			return diffSchema(old, now)
		}
		return diffValue(key, old, now)
	})
}

// diffValue returns a JSON merge patch, or nil.
func diffValue(_ string, old, now *yamldoc.Node) *yamldoc.Node {
	switch {
	case jsonval.Equal(old.JSON(), now.JSON()):
		return nil
	case old.Kind == yamldoc.Mapping && now.Kind == yamldoc.Mapping:
		return diffEntries(old, now, diffValue)
	}
	return now
}

// diffEntries patches a mapping: new entries whole, shared ones by diff, and null for those that are gone.
func diffEntries(old, now *yamldoc.Node, diff func(key string, old, now *yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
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
