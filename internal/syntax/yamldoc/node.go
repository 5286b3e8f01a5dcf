// Package yamldoc reads YAML and JSON into trees that keep their positions.
// It is the one place where input is decoded, whatever its encoding, and where the limits on input apply.
package yamldoc

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Kind is a node's structure.
type Kind uint8

// The kinds of node.
const (
	Scalar Kind = iota
	Mapping
	Sequence
)

// Node is a value with its place. Aliases and merge keys are resolved, so one node may have several parents.
type Node struct {
	Kind Kind
	// Quoted is set for a scalar that is text however it looks.
	Quoted bool
	// Tagged is set for a number or boolean with a tag, such as `!!int 1`, which is one also where text is wanted.
	Tagged bool
	Pos    diag.Pos
	// Text is a scalar as it was written, and Value what it means: nil, bool, int64, float64 or string.
	Text  string
	Value any
	Pairs []Pair
	Items []*Node
}

// Pair is an entry of a mapping. Pos is the place of the key.
type Pair struct {
	Key   string
	Pos   diag.Pos
	Value *Node
}

// IsNull reports whether n is absent or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Scalar && n.Value == nil }

// Find returns the pair with a key. Like Get and Entries, it accepts a nil node.
func (n *Node) Find(key string) (Pair, bool) {
	for _, pair := range n.Entries() {
		if pair.Key == key {
			return pair, true
		}
	}
	return Pair{}, false
}

// Get returns the value at a path of keys, or nil.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		pair, _ := n.Find(key)
		n = pair.Value
	}
	return n
}

// Entries returns a mapping's pairs.
func (n *Node) Entries() []Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

// Elements returns a sequence's items.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Keys returns a mapping's keys in order.
func (n *Node) Keys() []string {
	var keys []string
	for _, pair := range n.Entries() {
		keys = append(keys, pair.Key)
	}
	return keys
}

// String returns a scalar's text, and "" for null or a collection.
func (n *Node) String() string {
	if n.IsNull() {
		return ""
	}
	return n.Text
}

// Set replaces the value of a key, or appends it.
func (n *Node) Set(key string, value *Node) {
	for i := range n.Pairs {
		if n.Pairs[i].Key == key {
			n.Pairs[i].Value = value
			return
		}
	}
	n.Pairs = append(n.Pairs, Pair{Key: key, Pos: value.Pos, Value: value})
}

// Ensure returns the mapping at a path of keys, and makes what is missing.
func (n *Node) Ensure(path ...string) *Node {
	for _, key := range path {
		if n.Get(key).IsNull() {
			n.Set(key, NewMapping())
		}
		n = n.Get(key)
	}
	return n
}

// Delete removes a key.
func (n *Node) Delete(key string) {
	n.Pairs = slices.DeleteFunc(n.Pairs, func(pair Pair) bool { return pair.Key == key })
}

// Clone returns a copy that shares nothing with n, which may be nil.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	copied := &Node{Kind: n.Kind, Quoted: n.Quoted, Tagged: n.Tagged, Pos: n.Pos, Text: n.Text, Value: n.Value}
	for _, pair := range n.Pairs {
		copied.Pairs = append(copied.Pairs, Pair{Key: pair.Key, Pos: pair.Pos, Value: pair.Value.Clone()})
	}
	for _, item := range n.Items {
		copied.Items = append(copied.Items, item.Clone())
	}
	return copied
}

// End returns the place of the last token that is written inside n.
func (n *Node) End() diag.Pos {
	end := n.Pos
	extend := func(pos diag.Pos) {
		if pos.File == end.File && pos.Compare(end) > 0 {
			end = pos
		}
	}
	for _, pair := range n.Pairs {
		extend(pair.Pos)
		extend(pair.Value.End())
	}
	for _, item := range n.Items {
		extend(item.End())
	}
	return end
}

// JSON returns what n means.
func (n *Node) JSON() any {
	switch {
	case n == nil:
		return nil
	case n.Kind == Mapping:
		object := make(jsonval.Object, len(n.Pairs))
		for _, pair := range n.Pairs {
			object[pair.Key] = pair.Value.JSON()
		}
		return object
	case n.Kind == Sequence:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = item.JSON()
		}
		return list
	}
	return n.Value
}

// Describe names what n is, for a message.
func (n *Node) Describe() string {
	switch {
	case n.IsNull():
		return "null"
	case n.Kind == Mapping:
		return "a mapping"
	case n.Kind == Sequence:
		return "a list"
	}
	if text, ok := n.Value.(string); ok {
		const longest = 60
		if len(text) > longest {
			return "a long text"
		}
		return jsonval.Text(text)
	}
	return n.Text
}

// NewMapping makes an empty mapping.
func NewMapping() *Node { return &Node{Kind: Mapping} }

// FromJSON makes a tree without positions, with keys in sorted order.
func FromJSON(value any) *Node {
	switch value := value.(type) {
	case jsonval.Object:
		node := NewMapping()
		for _, key := range jsonval.Keys(value) {
			node.Pairs = append(node.Pairs, Pair{Key: key, Value: FromJSON(value[key])})
		}
		return node
	case []any:
		node := &Node{Kind: Sequence}
		for _, item := range value {
			node.Items = append(node.Items, FromJSON(item))
		}
		return node
	case string:
		return &Node{Text: value, Value: value, Quoted: true}
	}
	return &Node{Text: jsonval.Text(value), Value: value}
}

// MarshalJSON writes n with its keys in their order.
func (n *Node) MarshalJSON() ([]byte, error) { return n.appendJSON(nil), nil }

func (n *Node) appendJSON(out []byte) []byte {
	switch n.Kind {
	case Mapping:
		out = append(out, '{')
		for i, pair := range n.Pairs {
			if i > 0 {
				out = append(out, ',')
			}
			out = pair.Value.appendJSON(append(append(out, jsonval.Text(pair.Key)...), ':'))
		}
		return append(out, '}')
	case Sequence:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	}
	return append(out, jsonval.Text(n.Value)...)
}
