package typereader

import (
	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

func text(value string) *yamldoc.Node { return yamldoc.FromJSON(value) }

// shorten gives a schema's own keys their short names.
func shorten(node *yamldoc.Node) {
	for i, pair := range node.Pairs {
		node.Pairs[i].Key = spec.ShortName(pair.Key)
	}
}

// mergeInto lays keys over a schema. Unlike in a merge patch, a null stays: it removes a keyword of the type.
func mergeInto(node, keys *yamldoc.Node) {
	for _, pair := range keys.Entries() {
		key := spec.ShortKey(pair.Key)
		if key == kubebuilder.RemainderSchemaless {
			continue
		}
		nested := key == "items" || key == "additionalProperties" || key == "go"
		if key == "properties" {
			for _, property := range pair.Value.Entries() {
				node.Ensure(key).Set(property.Key, property.Value.Clone())
			}
		} else if old := node.Get(key); nested && old != nil && old.Kind == yamldoc.Mapping &&
			pair.Value.Kind == yamldoc.Mapping {
			mergeInto(old, pair.Value)
		} else {
			node.Set(key, pair.Value.Clone())
		}
	}
}

// aliased returns the declared type that a schema is a plain use of.
func aliased(node *yamldoc.Node) (types.Name, bool) {
	expr, err := spec.ParseType(node.Get("type").String())
	isPlainUse := err == nil && len(expr.Collections) == 0 && expr.Qualifier != ""
	return types.Name{Package: expr.Qualifier, Name: expr.Name}, isPlainUse
}
