package scaffold

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// specFile is the text of a spec file while it is edited. Line ends and byte order marks stay as they were saved.
type specFile struct {
	path, text string
	encoding   encoding.Encoding
	newline    string
	marks      []mark
}

// mark is something to tell the user about a place in the text.
type mark struct {
	offset  int
	message string
	// rewrote is set if a line that was there had to change.
	rewrote bool
}

// splice replaces the text between two offsets.
type splice struct {
	from, to int
	text     string
}

const byteOrderMark = "\ufeff"

var (
	lineEnd = regexp.MustCompile(`\r\n|\r|\n`)
	// The YAML reader counts these as line ends too.
	yamlLineEnd = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
)

func newSpecFile(path string, data []byte) (*specFile, error) {
	s := &specFile{path: path, encoding: yamldoc.Encoding(data), newline: "\n"}
	text, err := s.encoding.NewDecoder().Bytes(data)
	s.text = string(text)
	if first := lineEnd.FindString(s.text); first != "" {
		s.newline = first
	}
	return s, err
}

func (s *specFile) bytes() ([]byte, error) { return s.encoding.NewEncoder().Bytes([]byte(s.text)) }

func (s *specFile) isJSON() bool { return yamldoc.IsJSON(yamldoc.Decode([]byte(s.text))) }

// documents returns the documents of the text, or none if it does not parse.
func (s *specFile) documents() []*yamldoc.Node {
	var diags diag.List
	documents, _ := yamldoc.Parse(s.path, []byte(s.text), yamldoc.Spec, diag.Sources{}, &diags)
	if diags.Errors() > 0 {
		return nil
	}
	return documents
}

// lineStarts returns the offset of each line, and then the end of the text unless that starts a line.
func (s *specFile) lineStarts() []int {
	ends := yamlLineEnd
	if s.isJSON() {
		ends = lineEnd
	}
	starts := []int{0}
	for _, end := range ends.FindAllStringIndex(s.text, -1) {
		starts = append(starts, end[1])
	}
	return slices.Compact(append(starts, len(s.text)))
}

func (s *specFile) offset(pos diag.Pos) int {
	starts := s.lineStarts()
	rest := strings.TrimLeft(s.text[starts[min(pos.Line, len(starts))-1]:], byteOrderMark)
	for range pos.Column - 1 {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	return len(s.text) - len(rest)
}

// lineAt returns the number of the line that holds an offset.
func (s *specFile) lineAt(offset int) int { return len(lineEnd.FindAllString(s.text[:offset], -1)) + 1 }

// with returns a copy that has the splice applied, in the file's own line ends.
func (s *specFile) with(change splice) *specFile {
	edited, text := *s, strings.ReplaceAll(change.text, "\n", s.newline)
	edited.text = s.text[:change.from] + text + s.text[change.to:]
	edited.marks = slices.Clone(s.marks)
	for i, m := range edited.marks {
		if m.offset >= change.to {
			edited.marks[i].offset += len(text) - (change.to - change.from)
		}
	}
	return &edited
}

// lines returns the splice that puts whole lines at the start of a line, or after the last one.
func (s *specFile) lines(offset int, text string) splice {
	if offset == len(s.text) && !strings.HasSuffix(s.text, s.newline) && !strings.HasSuffix(s.text, "\n") {
		text = "\n" + text
	}
	return splice{offset, offset, text}
}

// keeps reports whether edited still has every key and value of s, in order.
// Lines next to a block scalar or inside a quoted one can change it without touching its text.
func (s *specFile) keeps(edited *specFile) bool {
	wanted := scalars(nil, s.documents()...)
	for _, text := range scalars(nil, edited.documents()...) {
		if len(wanted) > 0 && wanted[0] == text {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func scalars(texts []string, nodes ...*yamldoc.Node) []string {
	for _, node := range nodes {
		if text := node.String(); text != "" {
			texts = append(texts, text)
		}
		for _, pair := range node.Pairs {
			texts = scalars(append(texts, pair.Key), pair.Value)
		}
		texts = scalars(texts, node.Items...)
	}
	return texts
}
