package channel

import (
	"cmp"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Gating is what a gate does to one schema or version. The zero value does nothing.
type Gating struct {
	Gate string
	// Adds is set if the schema or version exists only with the gate on.
	Adds bool
	// Patch has the spec keys that differ with the gate on. A nil value removes its key.
	Patch jsonval.Object
}

// And returns a gating that does what both do.
func (g Gating) And(other Gating) Gating {
	return Gating{cmp.Or(g.Gate, other.Gate), g.Adds || other.Adds, specwrite.Merged(g.Patch, other.Patch)}
}

// Changes reports whether the gate changes a key.
func (g Gating) Changes(key string) bool {
	_, found := g.Patch[key]
	return found
}

// String is the same for gatings that do the same.
func (g Gating) String() string {
	text := ""
	if g.Adds {
		text = g.Gate
	}
	if len(g.Patch) > 0 {
		text += jsonval.Text(g.Patch)
	}
	return text
}

// Apply writes `gate` and `with` on a node of a spec, and returns the node.
func (g Gating) Apply(node *yamldoc.Node) *yamldoc.Node {
	if g.Adds {
		node.Set("gate", yamldoc.FromJSON(g.Gate))
	}
	for _, key := range jsonval.Keys(g.Patch) {
		value := g.Patch[key]
		if rules, isList := value.([]any); isList && key == "validations" && node.Get(key) != nil {
			// Without the null, the gate's rules would add to the node's.
			value = append([]any{nil}, rules...)
		}
		node.Ensure("with", g.Gate).Set(key, yamldoc.FromJSON(value))
	}
	return node
}
