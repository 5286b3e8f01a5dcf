package yamldoc

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// ambiguous matches text that the YAML library leaves bare although other readers take it for something else.
var ambiguous = regexp.MustCompile(`^(=|<<|\d{4}-\d\d?-\d\d?([Tt ]+\d\d?:\S+( \S+)?)?|` +
	`[-+]?(0x[\da-fA-F_]+|0[bo][\d_]+|[\d_.]*\d[\d_.]*[eE][-+]?\d+|\d{300,}))$`)

// Marshal writes JSON as block YAML in controller-gen's layout, so that YAML 1.1 and 1.2 readers agree on it.
func Marshal(value any) []byte {
	// The library has no way to ask for quotes. A control character gets them, and is then taken out.
	q := &quoter{marker: "\x00\x01", escaped: `\0\x01`}
	marked, _ := q.mark(value)
	for q.collides {
		q = &quoter{marker: q.marker + "\x01", escaped: q.escaped + `\x01`}
		marked, _ = q.mark(value)
	}
	out, err := yamlv2.Marshal(marked)
	if err != nil {
		// It fails only on types that JSON does not have.
		panic(err)
	}
	return bytes.ReplaceAll(out, []byte(q.escaped+`"`), []byte(`"`))
}

type quoter struct {
	marker, escaped string
	// collides is set if the input holds the marker.
	collides bool
}

// mark appends the marker to ambiguous text. It copies only what it changes.
func (q *quoter) mark(value any) (marked any, changed bool) {
	switch typed := value.(type) {
	case string:
		if text := q.text(typed); text != typed {
			return text, true
		}
	case []any:
		for i, item := range typed {
			if item, itemChanged := q.mark(item); itemChanged {
				if !changed {
					value, changed = slices.Clone(typed), true
				}
				jsonval.Get[[]any](value)[i] = item
			}
		}
	case jsonval.Object:
		for key, item := range typed {
			item, itemChanged := q.mark(item)
			if markedKey := q.text(key); itemChanged || markedKey != key {
				if !changed {
					value, changed = maps.Clone(typed), true
				}
				object := jsonval.Get[jsonval.Object](value)
				delete(object, key)
				object[markedKey] = item
			}
		}
	}
	return value, changed
}

func (q *quoter) text(text string) string {
	q.collides = q.collides || strings.Contains(text, q.marker) || strings.Contains(text, q.escaped)
	if text != "" && text[0] <= '=' && ambiguous.MatchString(text) {
		return text + q.marker
	}
	return text
}
