package yamldoc

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// IsJSON reports whether text is a stream of JSON values. The YAML reader takes most JSON,
// but not surrogate pairs, long keys, or values without a --- between them.
func IsJSON(text string) bool {
	if trimmed := strings.TrimLeft(text, " \t\n"); trimmed == "" || trimmed[0] != '{' && trimmed[0] != '[' {
		return false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// jsonReader builds nodes from text that is known to be valid JSON.
type jsonReader struct {
	*reader
	decoder *json.Decoder
	offset  int
	pos     diag.Pos
}

func (r *reader) readJSON() ([]*Node, bool) {
	j := &jsonReader{reader: r, decoder: json.NewDecoder(strings.NewReader(r.text))}
	j.pos = diag.Pos{File: r.name, Line: 1, Column: 1}
	j.decoder.UseNumber()
	var documents []*Node
	for j.decoder.More() {
		document := j.value(0)
		if r.stopped {
			return nil, false
		}
		if !document.IsNull() {
			documents = append(documents, document)
		}
	}
	return documents, true
}

// next returns the next token and where it starts.
func (j *jsonReader) next() (json.Token, diag.Pos) {
	start := int(j.decoder.InputOffset())
	for start < len(j.text) && strings.IndexByte(" \t\n,:", j.text[start]) >= 0 {
		start++
	}
	passed := j.text[j.offset:start]
	if newline := strings.LastIndexByte(passed, '\n'); newline >= 0 {
		j.pos.Line, j.pos.Column = j.pos.Line+strings.Count(passed, "\n"), 1
		passed = passed[newline+1:]
	}
	j.pos.Column += utf8.RuneCountInString(passed)
	j.offset = start
	token, err := j.decoder.Token()
	if err != nil && !j.stopped {
		j.stopped = true
		j.diags.Errorf(j.pos, diag.Syntax, "invalid JSON: %v", err)
	}
	return token, j.pos
}

func (j *jsonReader) value(depth int) *Node {
	token, pos := j.next()
	node := &Node{Pos: pos}
	if !j.admit(pos, depth, 1, 0) {
		return node
	}
	switch token := token.(type) {
	case json.Delim:
		j.collection(node, token == '{', depth)
	case json.Number:
		node.Text = token.String()
		if integer, err := token.Int64(); err == nil {
			node.Value = integer
		} else if number, _ := token.Float64(); !math.IsInf(number, 0) {
			node.Value = number
		} else {
			node.Value = node.Text
		}
	default:
		*node = *FromJSON(token)
		node.Pos = pos
	}
	return node
}

func (j *jsonReader) collection(node *Node, isObject bool, depth int) {
	node.Kind = Sequence
	if isObject {
		node.Kind = Mapping
	}
	for !j.stopped && j.decoder.More() {
		if isObject {
			key := j.value(depth + 1)
			node.Pairs = append(node.Pairs, Pair{Key: key.Text, Pos: key.Pos, Value: j.value(depth + 1)})
		} else {
			node.Items = append(node.Items, j.value(depth+1))
		}
	}
	j.next()
	j.dropDuplicates(node)
}
