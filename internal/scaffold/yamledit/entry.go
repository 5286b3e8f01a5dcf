package yamledit

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// entry is the lines of a key with its value, of an item of a list, or of a whole document.
type entry struct {
	key   string
	value *yamldoc.Node
	// syntax is the value as it is written. It is nil in JSON.
	syntax *yaml.Node
	// line is the number of the first line of text, and margin its indentation.
	line, margin int
	// above is the comments and empty lines before text. An entry inside braces has no lines of its own.
	above, text []string
	// children is set for a block mapping or list. header is then the part of text before them.
	children []*entry
	header   []string
	// replaces has the entries that this one renames.
	replaces      []*entry
	dropsComments bool
}

const mergeKey = "<<"

func isBlock(syntax *yaml.Node) bool {
	return syntax != nil && len(syntax.Content) > 0 && syntax.Style&yaml.FlowStyle == 0
}

// split divides the lines of a block mapping or list among its children.
func (f *File) split(e *entry) {
	if !isBlock(e.syntax) || e.value == nil {
		return
	}
	var children []*entry
	for i, item := range e.value.Items {
		children = append(children, &entry{value: item, line: e.syntax.Content[i].Line, syntax: e.syntax.Content[i]})
	}
	for i := 0; e.value.Kind == yamldoc.Mapping && i < len(e.syntax.Content); i += 2 {
		key, line := e.syntax.Content[i].Value, e.syntax.Content[i].Line
		children = append(children, &entry{
			key: key, value: e.value.Get(key), line: line, syntax: e.syntax.Content[i+1],
		})
	}
	end := e.line - 1 + len(e.text)
	for i, child := range slices.Backward(children) {
		previous := e.line
		if i > 0 {
			previous = children[i-1].line
		}
		if child.line > end || child.line < previous {
			// The library's position of an empty item is that of the next token. The collection stays one piece.
			return
		}
		child.text, child.margin = f.lines[child.line-1:end], marginOf(f.lines[child.line-1])
		end = f.commentsBefore(child.line-1, previous, child.margin)
		child.above = f.lines[end : child.line-1]
		if e.value.Kind == yamldoc.Mapping {
			f.entries[child.line] = child
			f.split(child)
		}
	}
	e.children, e.header = children, f.lines[e.line-1:end]
	if step := children[0].margin - e.margin; step > 0 && e.value.Kind == yamldoc.Mapping {
		f.Step = step
	}
}

// commentsBefore returns the index, not below floor, at which the comments and empty lines before lines[end] start.
// A comment that is indented by more than margin belongs to the entry above it.
func (f *File) commentsBefore(end, floor, margin int) int {
	for ; end > floor; end-- {
		if line := f.lines[end-1]; !isEmpty(line) && (strings.TrimSpace(line)[0] != '#' || marginOf(line) > margin) {
			break
		}
	}
	return end
}

func isEmpty(line string) bool { return strings.TrimSpace(line) == "" }

func marginOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// child returns the entry with a key, or nil. It accepts a nil entry.
func (e *entry) child(key string) *entry {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		if child.key == key && child.value != nil {
			return child
		}
	}
	if value := e.value.Get(key); value != nil {
		return &entry{key: key, value: value}
	}
	return nil
}

// only returns a copy of e without the entries that are beside a path, or nil if e lacks the path.
func (e *entry) only(path []string) *entry {
	if e == nil || len(path) == 0 {
		return e
	}
	child := e.child(path[0]).only(path[1:])
	if child == nil {
		return nil
	}
	value := yamldoc.NewMapping()
	value.Set(child.key, child.value)
	return &entry{
		key: e.key, value: value, margin: e.margin, above: e.above, header: e.header, children: []*entry{child},
	}
}

// quotedOrComment matches quoted text too, so that a # inside it is passed over.
var quotedOrComment = regexp.MustCompile(`(?:^|[\s\[{,:])(?:"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*')|(?m:^|[ \t]+)#.*`)

// commentsIn returns the comments in some of an entry's lines, each with the spaces before it.
func (e *entry) commentsIn(lines []string) []string {
	joined := strings.Join(lines, "")
	if !strings.Contains(joined, "#") {
		return nil
	}
	return slices.DeleteFunc(quotedOrComment.FindAllString(joined, -1), func(match string) bool {
		text := strings.TrimSpace(match)
		return text[0] != '#' || holdsText(e.value, text)
	})
}

// holdsText reports whether what looks like a comment is part of a block scalar.
func holdsText(value *yamldoc.Node, text string) bool {
	holds := func(inner *yamldoc.Node) bool { return holdsText(inner, text) }
	return strings.Contains(value.String(), text) || slices.ContainsFunc(value.Elements(), holds) ||
		slices.ContainsFunc(value.Entries(), func(pair yamldoc.Pair) bool { return holds(pair.Value) })
}

// ownLines returns the lines of an entry that are not its children's.
func (e *entry) ownLines() []string {
	if e.children != nil {
		return e.header
	}
	return e.text
}

// comments returns the comments above and in an entry, with or without those of its children.
func (e *entry) comments(withChildren bool) []string {
	comments := append(new(entry).commentsIn(e.above), e.commentsIn(e.ownLines())...)
	for _, child := range e.children {
		if withChildren && !child.dropsComments {
			comments = append(comments, child.comments(true)...)
		}
	}
	return comments
}

// lineComment returns the comment on an entry's first line, with the spaces before it, or "".
func (e *entry) lineComment() string {
	if lines := e.ownLines(); len(lines) > 0 {
		for _, comment := range e.commentsIn(lines) {
			if strings.HasSuffix(lines[0], comment+"\n") {
				return comment
			}
		}
	}
	return ""
}

// shift moves lines to the right, or to the left as far as each can go.
func shift(lines []string, by int) []string {
	shifted := slices.Clone(lines)
	for i, line := range lines {
		if line != "\n" {
			shifted[i] = strings.Repeat(" ", max(0, by)) + line[min(marginOf(line), max(0, -by)):]
		}
	}
	return shifted
}
