package lower

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// CheckVersions warns of an immutable value that a client can change through a neighbouring version, since the server
// runs only the rules of the version that a request names. The model must have its history.
func CheckVersions(api *model.API, diags *diag.List) {
	for _, resource := range api.Resources() {
		for _, link := range resource.Links {
			for _, sides := range [][2]model.Side{{model.Before, model.After}, {model.After, model.Before}} {
				own, other := link.Kinds[sides[0]], link.Kinds[sides[1]]
				if link.Root != nil && other.Served && !own.Type.Package.Internal && !other.Type.Package.Internal {
					versionCheck{diags, sides[0], sides[1], other.Version(), map[*model.StructPair]bool{}}.visit(link.Root)
				}
			}
		}
	}
}

// versionCheck compares what is immutable on one side of a link with the other side, which is version.
type versionCheck struct {
	diags      *diag.List
	own, other model.Side
	version    string
	seen       map[*model.StructPair]bool
}

func (c versionCheck) visit(pair *model.StructPair) {
	if c.seen[pair] || limitsChanges(pair.Types[c.other].Schema) {
		return
	}
	c.seen[pair] = true
	for _, field := range pair.Roots[c.own].Descendants() {
		isLimited := field.Counterpart == nil
		for other := field.Counterpart; other != nil && other.Parent != nil; other = other.Parent {
			isLimited = isLimited || other.Schema != nil && limitsChanges(other.Schema)
		}
		if isLimited {
			continue
		}
		isImmutable := field.Schema != nil && field.Schema.IsImmutable()
		for value := field.Value; value != nil && !isImmutable; value = value.Element {
			if other := value.Schemas[c.other]; other != nil && limitsChanges(other) {
				break
			}
			own := value.Schemas[c.own]
			if isImmutable = own != nil && own.IsImmutable(); !isImmutable && value.Structs != nil {
				c.visit(value.Structs)
			}
		}
		if isImmutable && field.Pos.File != "" {
			c.diags.Warnf(field.Pos, diag.ImmutableVersion, "%q is immutable here, and can be changed through %s",
				field.Name, c.version).
				WithHint("make it immutable in %s too, or stop serving that version", c.version)
		}
	}
}

// limitsChanges reports whether a value is immutable, or has a rule of the author's on how it may change.
func limitsChanges(s *model.Schema) bool {
	return s.IsImmutable() || slices.ContainsFunc(s.AllRules(), func(rule model.Rule) bool {
		return rule.Origin == "" && strings.Contains(rule.Rule, "oldSelf")
	})
}
