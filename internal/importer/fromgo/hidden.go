package fromgo

import (
	"strings"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// describeHidingFields follows controller-gen, which gives a field that hides an embedded one the description of that.
// The field's own comment stays in Go.
func (im *importer) describeHidingFields() error {
	for _, t := range im.types {
		if !t.inSpec() {
			continue
		}
		for _, embedded := range t.model.Schema.Fields {
			if !embedded.Inline() {
				continue
			}
			for _, hidden := range embedded.Schema.Properties() {
				node := t.node.Get("properties", hidden.Name)
				own, theirs := node.Get("description").String(), hidden.Schema.Text("description")
				if node == nil || own == theirs || t.pkg.isEjected() {
					continue
				}
				if comment := strings.TrimSpace(own + "\n" + node.Get("go", "comment").String()); comment != "" {
					node.Ensure("go").Set("comment", yamldoc.FromJSON(comment))
				}
				node.Set("description", yamldoc.FromJSON(theirs))
			}
		}
	}
	return nil
}
