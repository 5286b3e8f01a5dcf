package yamledit

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

var (
	layout = yamldoc.Layout{AsWritten: true}
	// modeline names the JSON Schema for editors, and holds for its own document only.
	modeline = regexp.MustCompile(`#\s*yaml-language-server\s*:.*\n`)
)

// printer writes the documents of a file once.
type printer struct {
	*File
	out []string
	// misread has the values that an earlier round got wrong. Their old lines are not used.
	misread map[*yamldoc.Node]bool
	// anchors has the names that the lines so far define.
	anchors map[string]bool
}

func newPrinter(f *File, misread map[*yamldoc.Node]bool) *printer {
	return &printer{File: f, misread: misread, anchors: map[string]bool{}}
}

func (p *printer) write(lines ...string) { p.out = append(p.out, lines...) }

func (p *printer) file() string {
	printed := 0
	for i, d := range p.Documents {
		switch hasStart := slices.ContainsFunc(slices.Concat(d.head, d.root.text[:1]), documentStart.MatchString); {
		case d.Node == nil && i == 0:
			// The comments at the top are the file's. Those above a later document go with it.
			p.write(d.head...)
			continue
		case d.Node == nil:
			continue
		case printed == 0 && i > 0:
			// The document is now the first, so only the comments above it are needed.
			p.comments(new(entry).commentsIn(d.head), p.out, 0)
		case printed > 0 && !hasStart:
			p.write("---\n", modeline.FindString(strings.Join(p.lines, "")))
			fallthrough
		default:
			p.write(d.head...)
		}
		p.document(d)
		p.write(d.foot...)
		printed++
	}
	p.write(p.tail...)
	return strings.Join(p.out, "")
}

func (p *printer) document(d *Document) {
	if d.IsFlow() {
		p.write(p.flowDocument(d))
	} else {
		p.mapping(d.Node, d.root, d.borrowed, d.root.children[0].margin)
		if len(d.Node.Pairs) == 0 {
			p.write("{}\n")
		}
	}
}

// mapping writes the entries of a block mapping. own is what stood in its place, or nil.
func (p *printer) mapping(want *yamldoc.Node, own *entry, borrowed []*entry, margin int) {
	// What is left of the entries that go stays in its place, which is before the next entry that does not go.
	goneBefore, gone := map[string][]*entry{}, []*entry(nil)
	merges := false
	for i := 0; own != nil && i < len(own.children); i++ {
		child := own.children[i]
		if want.Get(child.key) != nil {
			goneBefore[child.key], gone = gone, nil
			continue
		}
		gone = append(gone, child)
		merges = merges || child.key == mergeKey && !p.misread[want] && p.defineAnchors(child.syntax)
	}
	start := len(p.out)
	for _, pair := range want.Pairs {
		p.leftovers(goneBefore[pair.Key], merges, margin)
		old := own.child(pair.Key)
		if old != nil && old.dropsComments && pair.Value.IsNull() {
			old = nil
		}
		if merges && old != nil && old.text == nil && same(old.value, pair.Value) {
			continue
		}
		var others []*entry
		for _, other := range borrowed {
			if child := other.child(pair.Key); child != nil {
				others = append(others, child)
			}
		}
		wasFirst := old != nil && len(old.above) > 0 && old == own.children[0]
		p.entry(pair, old, others, margin, len(p.out) == start && !wasFirst)
	}
	p.leftovers(gone, merges, margin)
	for len(gone) > 0 && len(p.out) > start && p.out[len(p.out)-1] == "\n" {
		// There is no entry left for this line to set apart.
		p.out = p.out[:len(p.out)-1]
	}
}

// leftovers writes the comments of entries that go, and the merge key if the mapping keeps it.
func (p *printer) leftovers(gone []*entry, merges bool, margin int) {
	for _, e := range gone {
		if e.key == mergeKey && merges {
			p.write(slices.Concat(e.above, e.text)...)
		} else if !e.dropsComments {
			p.writeAbove(e.above, false)
			p.comments(e.comments(true), e.above, margin)
		}
	}
}

// writeAbove writes the lines above an entry. At the top, or after an empty line, they need not start with one.
func (p *printer) writeAbove(above []string, atTop bool) {
	for len(above) > 0 && isEmpty(above[0]) && (atTop || len(p.out) > 0 && p.out[len(p.out)-1] == "\n") {
		above = above[1:]
	}
	p.write(above...)
}

// comments writes each comment that some lines lack on a line of its own.
func (p *printer) comments(comments, lines []string, margin int) {
	present := strings.Join(lines, "")
	for _, comment := range comments {
		if line := strings.TrimLeft(comment, " \t") + "\n"; !strings.Contains(present, line) {
			p.write(strings.Repeat(" ", margin) + line)
			present += line
		}
	}
}

// entry writes a key with its value, and with the comments of all the entries that it comes from.
func (p *printer) entry(pair yamldoc.Pair, own *entry, borrowed []*entry, margin int, movedToTop bool) {
	sources := slices.DeleteFunc(slices.Concat([]*entry{own}, borrowed), func(e *entry) bool { return e == nil })
	for _, source := range sources {
		borrowed, sources = slices.Concat(borrowed, source.replaces), slices.Concat(sources, source.replaces)
	}
	lines, isHeader := p.linesFor(pair, own, sources, margin)
	var above, comments []string
	for _, source := range sources {
		if len(above) == 0 && (own == nil || source.text != nil) {
			above = shift(source.above, margin-source.margin)
		}
		if len(lines) == 1 && !strings.Contains(lines[0], " #") {
			lines[0] = strings.Replace(lines[0], "\n", source.lineComment()+"\n", 1)
		}
		comments = append(comments, source.comments(!isHeader || source.value.Kind != pair.Value.Kind)...)
	}
	p.writeAbove(above, movedToTop)
	p.comments(comments, slices.Concat(above, lines), margin)
	p.write(lines...)
	switch {
	case !isHeader:
	case pair.Value.Kind == yamldoc.Sequence:
		p.list(pair.Value, own)
	case isBlockOf(own, pair.Value):
		p.mapping(pair.Value, own, borrowed, own.children[0].margin)
	default:
		p.mapping(pair.Value, own, borrowed, margin+p.Step)
	}
}

// linesFor returns the lines of an entry, or only its header if the entries of its value are to be written one by one.
func (p *printer) linesFor(pair yamldoc.Pair, own *entry, sources []*entry, margin int) (_ []string, isHeader bool) {
	want := pair.Value
	for _, source := range sources {
		// The children of a block may each have comments to take from the other sources.
		mayGain := source.children != nil && (want.Kind == yamldoc.Mapping || source != own && len(sources) > 1)
		if source.key == pair.Key && source.text != nil && (!mayGain || source != own && len(sources) == 1) &&
			!p.misread[want] && same(source.value, want) && p.defineAnchors(source.syntax) {
			return shift(source.text, margin-source.margin), false
		}
	}
	hasBlock := slices.ContainsFunc(sources, func(source *entry) bool { return isBlockOf(source, want) })
	switch {
	case isBlockOf(own, want) && (want.Kind == yamldoc.Mapping || !p.misread[want]):
		p.anchors[own.syntax.Anchor] = true
		return slices.Clone(own.header), true
	case len(want.Pairs) > 0 && (hasBlock || len(sources) == 0):
		return []string{strings.Repeat(" ", margin) + yamldoc.Quote(pair.Key, false) + ":\n"}, true
	}
	if text, ok := p.withAdditions(own, want); ok {
		return slices.Collect(strings.Lines(text)), false
	}
	return slices.Collect(strings.Lines(layout.Entry(pair, margin))), false
}

// isBlockOf reports whether an entry, which may be nil, is a block that can take the entries or items of a value.
func isBlockOf(e *entry, want *yamldoc.Node) bool {
	return e != nil && e.children != nil && e.value.Kind == want.Kind && len(want.Pairs)+len(want.Items) > 0
}

// list writes the items of a block list.
func (p *printer) list(want *yamldoc.Node, own *entry) {
	margin, unused := own.children[0].margin, slices.Clone(own.children)
	for _, item := range want.Items {
		i := slices.IndexFunc(unused, func(old *entry) bool { return same(old.value, item) })
		if i >= 0 && p.defineAnchors(unused[i].syntax) {
			p.leftovers(unused[:i], false, margin)
			p.write(slices.Concat(unused[i].above, unused[i].text)...)
			unused = unused[i+1:]
			continue
		}
		// A new item takes the place, and so the comments, of one that goes.
		isNext := func(other *yamldoc.Node) bool { return other != item && same(unused[0].value, other) }
		if len(unused) > 0 && !slices.ContainsFunc(want.Items, isNext) {
			p.leftovers(unused[:1], false, margin)
			unused = unused[1:]
		}
		p.write(strings.Repeat(" ", margin) + "- " + layout.Flow(item) + "\n")
	}
	p.leftovers(unused, false, margin)
}

// defineAnchors reports whether every alias in a value has an anchor before it. If so, it records the value's anchors.
func (p *printer) defineAnchors(syntax *yaml.Node) bool {
	defined := map[string]bool{}
	var isUndefined func(node *yaml.Node) bool
	isUndefined = func(node *yaml.Node) bool {
		defined[node.Anchor] = true
		return node.Kind == yaml.AliasNode && !defined[node.Value] && !p.anchors[node.Value] ||
			slices.ContainsFunc(node.Content, isUndefined)
	}
	if syntax != nil && isUndefined(syntax) {
		return false
	}
	maps.Copy(p.anchors, defined)
	return true
}
