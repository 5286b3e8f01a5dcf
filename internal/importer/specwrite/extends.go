package specwrite

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// WithExtends writes each document as changes to an earlier one of its group, where that is shorter.
func WithExtends(documents []*yamldoc.Node) []*yamldoc.Node {
	lines := func(document *yamldoc.Node) int {
		return Lines(File{Content: Marshal(document)})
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
			change := spec.Diff(old, now)
			isExact = isExact && (change == nil || spec.IsSameSchema(spec.Patch(old, change, new(diag.List)), now))
			return change
		}
		changes := spec.DiffEntries(base.Get(section), document.Get(section), diffDeclaration)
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

// inherited returns what a later version of a kind has to take back if it differs. The keys of the resource hold for
// all versions.
func inherited(kind *yamldoc.Node) *yamldoc.Node {
	kind = spec.Inherit(kind)
	for _, key := range spec.ResourceKeys {
		kind.Delete(key.Name)
	}
	return kind
}
