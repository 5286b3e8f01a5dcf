package scaffold

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// entry is a key and its value to put into a mapping.
type entry struct {
	// document counts the file's documents, and path leads from it to the mapping.
	document int
	path     []string
	// text is block YAML in the starter's indentation.
	text string
	// message tells the user what was done.
	message string
}

// way is one way to make an edit: splices from the last place to the first.
type way struct {
	splices []splice
	rewrote bool
}

const gap = `(?:\s|#[^\r\n]*)*`

var (
	// aliasValue and emptyValue match from the start of a key.
	aliasValue = regexp.MustCompile(`^[^:]*:` + gap + `(\*[\w-]+)`)
	emptyValue = regexp.MustCompile(`^[^:]*:([ \t]*(?:\{[ \t]*\}|null|Null|NULL|~)?)`)
	// flowStart matches from the start of a mapping, which may have an anchor and a tag.
	flowStart = regexp.MustCompile(`^(?:[&!]\S*\s` + gap + `)*\{`)
	marker    = regexp.MustCompile(`^(---|\.\.\.)(\s|$)`)
	// modeline names the JSON Schema for editors, and holds for its own document only.
	modeline = regexp.MustCompile(`#\s*yaml-language-server\s*:[^\r\n]*`)
	// keptEnd matches the header of a block scalar that takes in the line end after it.
	keptEnd = regexp.MustCompile(`^((?:[&!]\S*\s+)*[|>]\d?)(\+?)`)
)

// insert adds an entry in the first way that leaves the meaning of the rest alone.
func (s *specFile) insert(e entry) error {
	key := parseEntry(e.text).Pairs[0].Key
	path := append(slices.Clone(e.path), key)
	if !s.documents()[e.document].Get(path...).IsNull() {
		// An earlier entry has reached this mapping through an alias.
		return nil
	}
	for _, w := range s.ways(e) {
		edited := s
		for _, change := range w.splices {
			edited = edited.with(change)
		}
		if !s.keeps(edited) {
			continue
		}
		if pair, found := edited.documents()[e.document].Get(e.path...).Find(key); found {
			edited.marks = append(edited.marks, mark{edited.offset(pair.Pos), e.message, w.rewrote})
			*s = *edited
			return nil
		}
	}
	return fmt.Errorf("%s: cannot add %s without changing what the lines around it mean: add it by hand",
		s.documents()[e.document].Pos, strings.Join(path, "."))
}

func (s *specFile) ways(e entry) []way {
	mapping, step := s.documents()[e.document], starterStep
	var owner yamldoc.Pair
	inFlow := false
	for _, key := range e.path {
		inFlow = flowStart.MatchString(s.text[s.offset(mapping.Pos):])
		owner, _ = mapping.Find(key)
		mapping = owner.Value
	}
	if len(e.path) > 0 {
		if alias := s.find(aliasValue, s.offset(owner.Pos)); alias != nil {
			alias.text = "{<<: " + alias.text + ", " + s.flow(e.text) + "}"
			return []way{{[]splice{*alias}, true}}
		}
		if len(mapping.Pairs) == 0 {
			return s.emptyWays(owner, e.text, inFlow)
		}
	}
	if open := flowStart.FindString(s.text[s.offset(mapping.Pos):]); open != "" {
		return []way{s.flowWay(s.offset(mapping.Pos)+len(open), e.text)}
	}
	first := s.nextContent(mapping.Pos.Line, e.path != nil && mapping.Pos.Line == owner.Pos.Line)
	if margin := first.margin - (owner.Pos.Column - 1); e.path != nil && margin > 0 {
		step = margin
	}
	return s.blockWays(first, indent(e.text, first.margin, step))
}

// find matches a pattern at an offset, and returns the place and text of its group.
func (s *specFile) find(pattern *regexp.Regexp, offset int) *splice {
	match := pattern.FindStringSubmatchIndex(s.text[offset:])
	if match == nil {
		return nil
	}
	from, to := offset+match[2], offset+match[3]
	return &splice{from, to, s.text[from:to]}
}

// emptyWays gives a first entry to a key whose value is null or {}.
func (s *specFile) emptyWays(owner yamldoc.Pair, text string, inFlow bool) []way {
	var ways []way
	if empty := s.find(emptyValue, s.offset(owner.Pos)); empty != nil {
		if !inFlow {
			below := s.lines(s.lineStarts()[owner.Pos.Line], indent(text, owner.Pos.Column-1+starterStep, starterStep))
			if strings.TrimSpace(empty.text) == "" {
				empty.to = empty.from
			}
			ways = append(ways, way{[]splice{below, {empty.from, empty.to, ""}}, empty.to > empty.from})
		} else if strings.TrimSpace(empty.text) != "" || owner.Value.IsNull() {
			ways = append(ways, way{[]splice{{empty.from, empty.to, " {" + s.flow(text) + "}"}}, true})
		}
	}
	// The braces may have an anchor, a comment or a line end in or before them.
	if open := flowStart.FindString(s.text[s.offset(owner.Value.Pos):]); open != "" {
		inside := s.offset(owner.Value.Pos) + len(open)
		ways = append(ways, way{[]splice{{inside, inside, s.flow(text)}}, true})
	}
	return ways
}

// flowWay puts an entry first inside braces, on a line of its own if the entries have theirs.
func (s *specFile) flowWay(inside int, text string) way {
	starts := s.lineStarts()
	next, _ := slices.BinarySearch(starts, inside+1)
	if rest := strings.TrimSpace(s.text[inside:starts[next]]); rest != "" && rest[0] != '#' {
		return way{[]splice{{inside, inside, s.flow(text) + ", "}}, true}
	}
	first := s.nextContent(next, true)
	margin := s.text[starts[first.number-1]:][:first.margin]
	return way{splices: []splice{s.lines(starts[next], margin+s.flow(text)+",\n")}}
}

// blockWays puts a long entry after the others, and a short one, or one that cannot go there, before them.
func (s *specFile) blockWays(first line, text string) []way {
	lines, starts := s.split(), s.lineStarts()
	// A comment belongs to the key below it, unless it is indented further.
	before := func(number int) int {
		for number > 1 && lines[number-2].isEmpty() && (lines[number-2].content == "" || lines[number-2].margin <= first.margin) {
			number--
		}
		return starts[number-1]
	}
	atStart := way{splices: []splice{s.lines(before(first.number), text)}}
	if strings.Count(text, "\n") == 1 {
		return []way{atStart}
	}
	end := first.number
	for _, next := range lines[first.number:] {
		if !next.isEmpty() && (next.margin < first.margin || next.margin == 0 && marker.MatchString(next.content)) {
			break
		}
		end++
	}
	return []way{{splices: []splice{s.lines(before(end+1), "\n"+text)}}, atStart}
}

// line is a line of the text, numbered from 1.
type line struct {
	number, margin int
	content        string
}

func (l line) isEmpty() bool { return l.content == "" || l.content[0] == '#' }

func (s *specFile) split() []line {
	starts := s.lineStarts()
	lines := make([]line, len(starts)-1)
	for i := range lines {
		text := strings.TrimLeft(s.text[starts[i]:starts[i+1]], byteOrderMark)
		lines[i] = line{i + 1, len(text) - len(strings.TrimLeft(text, " \t")), strings.TrimSpace(text)}
	}
	return lines
}

// nextContent returns the first line from a line, or after it, that is neither blank nor a comment.
func (s *specFile) nextContent(number int, after bool) line {
	lines := s.split()
	if after {
		number++
	}
	for number < len(lines) && lines[number-1].isEmpty() {
		number++
	}
	return lines[min(number, len(lines))-1]
}

// appendDocument adds a document, given as block YAML, at the end of the file.
func (s *specFile) appendDocument(text, message string) error {
	separator := "---\n"
	if comment := modeline.FindString(s.text); comment != "" {
		separator += comment + "\n"
	}
	if s.isJSON() {
		separator, text = "", indentedJSON(text)
	}
	end := s.lines(len(s.text), separator+text)
	edited := s.with(end)
	if !s.keeps(edited) {
		// A block scalar at the end of a file without a line end would gain one.
		documents := s.documents()
		start := s.offset(documents[len(documents)-1].End())
		if match := keptEnd.FindStringSubmatchIndex(s.text[start:]); match != nil {
			edited = edited.with(splice{start + match[4], start + match[5], "-"})
			edited.marks = append(edited.marks, mark{start, "added `-`, so that this text still ends without a newline", true})
		}
	}
	if !s.keeps(edited) {
		return fmt.Errorf("%s: cannot add a document without changing what the last one means: end the file with a newline", s.path)
	}
	documents := edited.documents()
	edited.marks = append(edited.marks, mark{offset: edited.offset(documents[len(documents)-1].Pos), message: message})
	*s = *edited
	return nil
}
