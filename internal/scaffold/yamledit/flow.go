package yamledit

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// surrogates matches an escaped backslash too, so that what follows one is not taken for an escape.
var surrogates = regexp.MustCompile(`\\\\|(?i:\\ud[89ab]..\\ud[c-f]..)`)

// flowDocument returns a document that stands in braces. One that was JSON stays JSON.
func (p *printer) flowDocument(d *Document) string {
	isJSON := yamldoc.IsJSON(strings.Join(d.root.text, ""))
	text, ok := p.withAdditions(d.root, d.Node)
	switch {
	case !ok && isJSON:
		return jsonText(d.Node, "") + "\n"
	case !ok:
		if documentStart.MatchString(d.root.text[0]) {
			p.write("---\n")
		}
		p.comments(d.root.comments(true), nil, 0)
		return string(layout.Print(d.Node))
	case isJSON && len(p.Documents) > 1:
		// With `---` in it the file is YAML, which has no surrogate pairs.
		return surrogates.ReplaceAllStringFunc(text, func(escaped string) string {
			var character string
			_ = json.Unmarshal([]byte(`"`+escaped+`"`), &character) // The text is valid JSON.
			return strings.ReplaceAll(character, `\`, `\\`)
		})
	}
	return text
}

func jsonText(value *yamldoc.Node, margin string) string {
	var out bytes.Buffer
	compact, _ := value.MarshalJSON() // Neither call fails for a node.
	_ = json.Indent(&out, compact, margin, "  ")
	return out.String()
}

// withAdditions returns the text of a value in braces, or of an alias, with the keys that want adds to it.
// It reports false if want differs in any other way.
func (p *printer) withAdditions(e *entry, want *yamldoc.Node) (string, bool) {
	if e == nil || e.text == nil || e.children != nil || p.misread[want] {
		return "", false
	}
	a := &additions{entry: e, lines: slices.Clone(e.text), isJSON: yamldoc.IsJSON(strings.Join(e.text, ""))}
	var ok bool
	if e.syntax != nil && e.syntax.Kind == yaml.AliasNode {
		ok = a.addToAlias(want)
	} else {
		ok = a.add(e.value, want)
	}
	return strings.Join(a.lines, ""), ok && p.defineAnchors(e.syntax)
}

// additions puts text into the lines of an entry. It works from the end to the start, so that positions stay right.
type additions struct {
	*entry
	lines  []string
	isJSON bool
}

// cut returns the line of a position, and its text before and after it. line is nil if it is not the entry's.
func (a *additions) cut(number, column int) (line *string, before, after string) {
	if number < a.line || number >= a.line+len(a.lines) {
		return nil, "", ""
	}
	line = &a.lines[number-a.line]
	characters := []rune(*line)
	at := min(column-1, len(characters))
	return line, string(characters[:at]), string(characters[at:])
}

// addToAlias turns *name into {<<: *name, key: value}.
func (a *additions) addToAlias(want *yamldoc.Node) bool {
	added := yamldoc.NewMapping()
	added.Pairs = slices.DeleteFunc(slices.Clone(want.Pairs), func(pair yamldoc.Pair) bool {
		return same(a.value.Get(pair.Key), pair.Value)
	})
	line, before, after := a.cut(a.syntax.Line, a.syntax.Column)
	if line == nil || len(a.value.Pairs) == 0 || len(want.Pairs) != len(a.value.Pairs)+len(added.Pairs) {
		return false
	}
	alias := "*" + a.syntax.Value
	*line = before + "{<<: " + alias + ", " + layout.Flow(added)[1:] + strings.TrimPrefix(after, alias)
	return true
}

// add puts each new key before the old one that follows it. Only the start of a key has a known position.
func (a *additions) add(old, want *yamldoc.Node) bool {
	if same(old, want) {
		return true
	}
	if old.Kind != yamldoc.Mapping || want.Kind != yamldoc.Mapping {
		return false
	}
	if line, before, after := a.cut(old.Pos.Line, old.Pos.Column); strings.HasPrefix(after, "{}") {
		*line = before + a.format(want, before) + after[len("{}"):]
		return true
	}
	next := len(old.Pairs)
	for _, pair := range slices.Backward(want.Pairs) {
		if next > 0 && old.Pairs[next-1].Key == pair.Key {
			if next--; !a.add(old.Pairs[next].Value, pair.Value) {
				return false
			}
		} else if next == len(old.Pairs) || old.Get(pair.Key) != nil || !a.insert(pair, old.Pairs[next]) {
			return false
		}
	}
	return next == 0
}

func (a *additions) insert(pair, next yamldoc.Pair) bool {
	line, before, after := a.cut(next.Pos.Line, next.Pos.Column)
	if line == nil {
		return false
	}
	key, separator := yamldoc.Quote(pair.Key, true), ", "
	if a.isJSON {
		key = jsonval.Text(pair.Key)
	}
	if isEmpty(before) {
		// The comments above a key stay with it.
		for i := next.Pos.Line - a.line - 1; i > 0 && strings.HasPrefix(strings.TrimSpace(a.lines[i]), "#"); i-- {
			line, after = &a.lines[i], strings.TrimLeft(a.lines[i], " \t")
		}
		separator = ",\n" + before
	}
	*line = before + key + ": " + a.format(pair.Value, before) + separator + after
	return true
}

// format writes a value that follows some text on its line.
func (a *additions) format(value *yamldoc.Node, before string) string {
	if a.isJSON {
		return jsonText(value, before[:len(before)-len(strings.TrimLeft(before, " \t"))])
	}
	return layout.Flow(value)
}
