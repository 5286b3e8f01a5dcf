package draft

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// useExtends writes each document as changes to an earlier one of its group, where that is shorter. A version that is
// on its way out is no base for one that stays, and may extend that one instead.
func (d *Draft) useExtends() {
	lines := func(document *yamldoc.Node) int {
		return specwrite.Lines(output.File{Content: specwrite.Marshal(document)})
	}
	whole := slices.Clone(d.Documents)
	for i, document := range whole {
		for j, base := range slices.Backward(whole) {
			if isRetiring(base) == isRetiring(document) && j >= i || isRetiring(base) && !isRetiring(document) {
				continue
			}
			if patch := extend(base, document); patch != nil && lines(patch) < lines(d.Documents[i]) {
				d.Documents[i] = patch
			}
		}
	}
}

func isRetiring(document *yamldoc.Node) bool {
	return slices.ContainsFunc(document.Get("kinds").Entries(), func(kind yamldoc.Pair) bool {
		return kind.Value.Get("deprecated").JSON() == true || kind.Value.Get("deprecationWarning") != nil ||
			kind.Value.Get("served").JSON() == false
	})
}

// extend returns a document as a patch on base, or nil if it is no later form of base or no patch can say it.
func extend(base, document *yamldoc.Node) *yamldoc.Node {
	isShared := func(kind string) bool { return base.Get("kinds", kind) != nil }
	if base.Get("group").String() != document.Get("group").String() ||
		!slices.ContainsFunc(document.Get("kinds").Keys(), isShared) {
		return nil
	}
	// The patch gets nodes of its own, since the document may still be the base of a later one.
	document = document.Clone()
	patch := &yamldoc.Node{Kind: yamldoc.Mapping, Pairs: slices.Clone(document.Pairs)}
	patch.Set("extends", base.Get("version"))
	// A version inherits the `go` settings of its base, and of those it can take back only the markers.
	for _, key := range base.Get("go").Keys() {
		switch {
		case key == "package" || document.Get("go", key) != nil:
		case key == "markers":
			patch.Ensure("go").Set(key, &yamldoc.Node{Kind: yamldoc.Sequence})
		default:
			return nil
		}
	}
	for _, section := range []string{"kinds", "types"} {
		isExact := true
		diffDeclaration := func(_ string, old, now *yamldoc.Node) *yamldoc.Node {
			if section == "kinds" {
				old = inherited(old)
			}
			change := spec.Diff(old, now)
			var diags diag.List
			isExact = isExact && (change == nil || spec.IsSameSchema(spec.Patch(old, change, &diags), now)) &&
				diags.Errors() == 0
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

// inherited returns the keys of a kind that a later version takes over. It leaves out the keys of the resource, which
// hold for all versions wherever they stand.
func inherited(kind *yamldoc.Node) *yamldoc.Node {
	kind = spec.Inherit(kind)
	for _, key := range spec.ResourceKeys {
		kind.Delete(key.Name)
	}
	return kind
}
