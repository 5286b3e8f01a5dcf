package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// CheckResourceNames reports names that the server, or a scheme, would find taken.
func CheckResourceNames(resources []*model.Resource, diags *diag.List) {
	type claim struct{ key, name string }
	owners := map[string]*model.Resource{}
	for _, resource := range resources {
		claims := []claim{
			{"kind", resource.Kind}, {"listKind", resource.ListKind}, {"plural", resource.Plural},
			{"singular", resource.Singular},
		}
		for _, name := range resource.ShortNames {
			claims = append(claims, claim{"shortNames", name})
		}
		if resource.Kind == "List" {
			diags.Warnf(resource.Pos("kind"), diag.ListKind,
				"kubectl takes an object of the kind List for a list of other objects").
				WithHint("choose another name")
		}
		for _, c := range claims {
			// Kinds and resource names are separate namespaces on the server.
			key := resource.Group + " resource " + c.name
			if c.key == "kind" || c.key == "listKind" {
				key = resource.Group + " kind " + c.name
			}
			switch other := owners[key]; {
			case slices.Contains(optionKinds, c.name):
				diags.Errorf(resource.Pos(c.key), diag.InvalidName, "apimachinery registers a kind %s in every version", c.name).
					WithHint("choose another name")
			case other != nil && other != resource:
				diags.Errorf(resource.Pos(c.key), diag.Duplicate,
					"%s and %s (at %s) both use the name %q", resource.Kind, other.Kind, other.Pos(c.key), c.name).
					WithHint("the server would not serve the second: give one another `%s`", c.key)
			}
			owners[key] = resource
		}
	}
}
