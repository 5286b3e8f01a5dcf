package yamldoc

import (
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// yamlReader converts the library's nodes.
type yamlReader struct {
	*reader
	anchors map[*yaml.Node]*anchor
	deepest int
}

// anchor is a node that aliases may repeat, with what each repetition costs. node is nil while it is being read.
type anchor struct {
	node                     *Node
	height, values, textSize int
}

func (r *reader) readYAML() ([]*Node, bool) {
	// The library builds a whole document before it can be counted, so count the marks that make its values.
	marks := 0
	for _, mark := range []string{",", ":", "- ", "-\n", "[", "{", "?"} {
		marks += strings.Count(r.text, mark)
	}
	if marks > MaxValues {
		r.tooMany(diag.Pos{File: r.name, Line: 1, Column: 1})
		return nil, false
	}
	y := &yamlReader{reader: r, anchors: map[*yaml.Node]*anchor{}}
	decoder := yaml.NewDecoder(strings.NewReader(r.text))
	var documents []*Node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, true
		} else if err != nil {
			r.syntaxError(err)
			return documents, false
		}
		node := y.value(document.Content[0], 0)
		if r.stopped {
			return nil, false
		}
		if !node.IsNull() {
			documents = append(documents, node)
		}
	}
}

func (y *yamlReader) value(in *yaml.Node, depth int) *Node {
	pos := diag.Pos{File: y.name, Line: in.Line, Column: in.Column}
	if in.Kind == yaml.AliasNode {
		return y.alias(in, pos, depth)
	}
	node := &Node{Pos: pos}
	if in.Anchor != "" {
		target := &anchor{values: -y.values, textSize: -y.textSize}
		y.anchors[in] = target
		outer := y.deepest
		y.deepest = depth
		defer func() {
			*target = anchor{node, y.deepest - depth, target.values + y.values, target.textSize + y.textSize}
			y.deepest = max(outer, y.deepest)
		}()
	}
	y.deepest = max(y.deepest, depth)
	if !y.admit(pos, depth, 1, len(in.Value)) {
		return node
	}
	switch in.Kind {
	case yaml.MappingNode:
		y.mapping(node, in, depth)
	case yaml.SequenceNode:
		node.Kind = Sequence
		for _, item := range in.Content {
			node.Items = append(node.Items, y.value(item, depth+1))
		}
	default:
		y.scalar(node, in)
	}
	return node
}

func (y *yamlReader) alias(in *yaml.Node, pos diag.Pos, depth int) *Node {
	target := y.anchors[in.Alias]
	if target == nil || target.node == nil {
		if !y.stopped {
			y.stopped = true
			y.diags.Errorf(pos, diag.Syntax, "alias *%s is inside its own anchor", in.Value).
				WithHint("for recursion, use a named type with maxDepth")
		}
		return &Node{Pos: pos}
	}
	y.deepest = max(y.deepest, depth+target.height)
	if !y.admit(pos, depth+target.height, target.values, target.textSize) {
		return &Node{Pos: pos}
	}
	return target.node
}

func (y *yamlReader) mapping(node *Node, in *yaml.Node, depth int) {
	node.Kind = Mapping
	node.Pairs = make([]Pair, 0, len(in.Content)/2)
	var merged []*Node
	for i := 0; i+1 < len(in.Content) && !y.stopped; i += 2 {
		key, value := y.value(in.Content[i], depth+1), y.value(in.Content[i+1], depth+1)
		switch {
		case in.Content[i].Tag == "!!merge" && y.dialect == Manifest:
			// For kubectl, a merge replaces the keys before it.
			sources := append(slices.Clip(value.Items), value)[:max(1, len(value.Items))]
			node.Pairs = slices.DeleteFunc(node.Pairs, func(pair Pair) bool {
				return slices.ContainsFunc(sources, func(source *Node) bool { return source.Get(pair.Key) != nil })
			})
			merged = slices.Concat(sources, merged)
		case in.Content[i].Tag == "!!merge" && value.Kind == Sequence:
			merged = append(merged, value.Items...)
		case in.Content[i].Tag == "!!merge":
			merged = append(merged, value)
		case key.Kind != Scalar:
			y.diags.Errorf(key.Pos, diag.Syntax, "a key must be text, not %s", key.Describe()).
				WithHint("quote text that starts with { or [")
		case !key.Quoted && strings.HasPrefix(key.Text, noBreakSpace):
			y.diags.Errorf(key.Pos, diag.Syntax, "the line is not indented with spaces").WithHint(noBreakSpaceHint)
		default:
			node.Pairs = append(node.Pairs, Pair{Key: y.keyText(key), Pos: key.Pos, Value: value})
		}
	}
	y.dropDuplicates(node)
	if len(merged) > 0 {
		y.merge(node, merged)
	}
}

func (y *yamlReader) keyText(key *Node) string {
	if y.dialect == Manifest {
		switch value := key.Value.(type) {
		case bool:
			return strconv.FormatBool(value)
		case int64:
			return strconv.FormatInt(value, 10)
		}
	}
	return key.Text
}

// merge puts the pairs of merged mappings first. A mapping's own keys win, then the earlier source.
func (y *yamlReader) merge(node *Node, sources []*Node) {
	taken := map[string]bool{}
	for _, pair := range node.Pairs {
		taken[pair.Key] = true
	}
	var inherited []Pair
	for _, source := range sources {
		if source.Kind != Mapping && !y.stopped {
			y.diags.Errorf(source.Pos, diag.Syntax, "<< merges mappings, not %s", source.Describe())
		}
		for _, pair := range source.Pairs {
			if !taken[pair.Key] {
				taken[pair.Key] = true
				inherited = append(inherited, pair)
			}
		}
	}
	node.Pairs = append(inherited, node.Pairs...)
}

func (y *yamlReader) scalar(node *Node, in *yaml.Node) {
	node.Text, node.Value = in.Value, in.Value
	switch tag := in.ShortTag(); tag {
	case "!!null":
		node.Value = nil
	case "!!bool", "!!int", "!!float", "!!binary":
		var value any
		if err := in.Decode(&value); err != nil {
			y.diags.Errorf(node.Pos, diag.Syntax, "%q is not a valid %s", in.Value, tag)
			return
		}
		if number, _ := value.(float64); y.dialect == Manifest && (math.IsNaN(number) || math.IsInf(number, 0)) {
			y.diags.Errorf(node.Pos, diag.Syntax, "kubectl cannot send %s, which JSON does not have", in.Value).
				WithHint("quote it, if it is text")
		}
		node.setValue(value)
		node.Tagged = in.Style&yaml.TaggedStyle != 0 && tag != "!!binary"
	case "!!str", "!!timestamp", "!!merge":
		node.Quoted = in.Style != 0
		if truth, ok := node.Bool(); ok && y.dialect == Manifest {
			node.Value = truth
		}
	default:
		y.diags.Errorf(node.Pos, diag.Syntax, "unknown YAML tag %s", tag).WithHint("quote text that starts with !")
	}
}

func (n *Node) setValue(value any) {
	switch value := value.(type) {
	case int:
		n.Value = int64(value)
	case uint64:
		n.Value = float64(value)
	case float64:
		// JSON has no NaN or infinity, so those stay text.
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			n.Value = value
		}
	case string:
		n.Text = strings.ToValidUTF8(value, "\ufffd")
		n.Value = n.Text
	default:
		n.Value = value
	}
}

// Bool reads a scalar where a boolean is wanted, in YAML 1.1's spellings too.
func (n *Node) Bool() (value, ok bool) {
	if n == nil || n.Kind != Scalar || n.Quoted {
		return false, false
	}
	switch n.Text {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	value, ok = n.Value.(bool)
	return value, ok
}
