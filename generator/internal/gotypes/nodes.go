package gotypes

import (
	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/generator/internal/spec"
	"github.com/kindsmith/kindsmith/generator/internal/yamldoc"
)

func text(value string) *yamldoc.Node { return yamldoc.FromJSON(value) }

func clone(node *yamldoc.Node) *yamldoc.Node {
	if node == nil {
		return nil
	}
	copied := &yamldoc.Node{Kind: node.Kind, Quoted: node.Quoted, Pos: node.Pos, Text: node.Text, Value: node.Value}
	for _, pair := range node.Pairs {
		copied.Pairs = append(copied.Pairs, yamldoc.Pair{Key: pair.Key, Pos: pair.Pos, Value: clone(pair.Value)})
	}
	for _, item := range node.Items {
		copied.Items = append(copied.Items, clone(item))
	}
	return copied
}

// shorten gives a schema's own keys their short spelling.
func shorten(node *yamldoc.Node) {
	for i, pair := range node.Pairs {
		node.Pairs[i].Key = spec.ShortName(pair.Key)
	}
}

// mergeInto lays keys over a schema. Unlike in a merge patch, a null stays: it removes a keyword of the type.
func mergeInto(node, keys *yamldoc.Node) {
	for _, pair := range keys.Entries() {
		key := spec.ShortKey(pair.Key)
		if key == RemainderSchemaless {
			continue
		}
		nested := key == "items" || key == "additionalProperties" || key == "go"
		if old := node.Get(key); nested && old != nil && old.Kind == yamldoc.Mapping && pair.Value.Kind == yamldoc.Mapping {
			mergeInto(old, pair.Value)
		} else {
			node.Set(key, clone(pair.Value))
		}
	}
}

// aliased returns the declared type that a schema is a plain use of.
func aliased(node *yamldoc.Node) (types.Name, bool) {
	expr, err := spec.ParseType(node.Get("type").String())
	return types.Name{Package: expr.Qualifier, Name: expr.Name}, err == nil && len(expr.Collections) == 0 && expr.Qualifier != ""
}
