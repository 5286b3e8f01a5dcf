package yamldoc

import (
	"bytes"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// The limits on one file.
const (
	MaxFileSize = 32 << 20
	MaxDepth    = 256
	// MaxValues counts keys and values, with aliases expanded.
	MaxValues = 2_000_000
	// maxExpandedText bounds the text that aliases can multiply.
	maxExpandedText = 4 * MaxFileSize
)

// Dialect says how unquoted scalars are read.
type Dialect uint8

const (
	// Spec is YAML 1.2: on, off, yes and no are text.
	Spec Dialect = iota
	// Manifest reads as kubectl does: they are booleans.
	Manifest
)

// ReadFile reads a file, but no more of it than Parse needs to see that it is too large.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file)
}

// ReadAll is ReadFile for a stream.
func ReadAll(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, MaxFileSize+1))
}

// Parse returns the documents of a file that are not empty, and records its text in sources.
// It reports false if the file could not be read to its end.
func Parse(name string, data []byte, dialect Dialect, sources diag.Sources, diags *diag.List) ([]*Node, bool) {
	if len(data) > MaxFileSize {
		diags.Errorf(diag.Pos{File: name, Line: 1, Column: 1}, diag.Limit,
			"the file is larger than the file size limit of %d MiB", MaxFileSize>>20).
			WithHint("split it into several files")
		return nil, false
	}
	text := Decode(data)
	sources[name] = text
	if pos, found := firstUnreadable(name, text); found {
		diags.Errorf(pos, diag.Syntax, "the file has a byte that is not text in UTF-8 or UTF-16").
			WithHint("save it as UTF-8")
		return nil, false
	}
	r := &reader{name: name, text: text, dialect: dialect, diags: diags}
	if IsJSON(text) {
		return r.readJSON()
	}
	return r.readYAML()
}

// Encoding returns UTF-16 for data that is in it, and else one that changes nothing. Either keeps a byte order mark.
func Encoding(data []byte) encoding.Encoding {
	switch wide := len(data) >= 2; {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), wide && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), wide && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// Decode returns a file's text as UTF-8 without a byte order mark, and with LF line ends.
func Decode(data []byte) string {
	if wide := Encoding(data); wide != encoding.Nop {
		if decoded, err := wide.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	text := strings.TrimLeft(string(data), "\ufeff")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	// Files that were joined with cat keep their marks at the start of a line.
	return strings.ReplaceAll(text, "\n\ufeff", "\n")
}

func firstUnreadable(name, text string) (diag.Pos, bool) {
	pos := diag.Pos{File: name, Line: 1, Column: 1}
	for i, r := range text {
		switch {
		case r == '\n':
			pos.Line, pos.Column = pos.Line+1, 1
		case r < ' ' && r != '\t', r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			return pos, true
		default:
			pos.Column++
		}
	}
	return pos, false
}

// reader reads one file.
type reader struct {
	name, text string
	dialect    Dialect
	diags      *diag.List
	// values and textSize measure the file with its aliases expanded.
	values, textSize int
	stopped          bool
}

// admit counts values against the limits, and reports whether reading may go on.
func (r *reader) admit(pos diag.Pos, depth, values, textSize int) bool {
	r.values += values
	r.textSize += textSize
	switch {
	case r.stopped:
	case depth > MaxDepth:
		r.tooDeep(pos)
	case r.values > MaxValues, r.textSize > maxExpandedText:
		r.tooMany(pos)
	}
	return !r.stopped
}

func (r *reader) tooDeep(pos diag.Pos) {
	r.stopped = true
	r.diags.Errorf(pos, diag.Limit, "the file is nested deeper than the nesting limit of %d levels", MaxDepth)
}

func (r *reader) tooMany(pos diag.Pos) {
	r.stopped = true
	r.diags.Errorf(pos, diag.Limit,
		"with its aliases expanded, the file is past the expansion limit of %d values or %d MiB",
		MaxValues, maxExpandedText>>20).
		WithHint("look for aliases that repeat other aliases, or split the file")
}

// dropDuplicates reports each key that comes again, and keeps its first value.
func (r *reader) dropDuplicates(node *Node) {
	seen := make(map[string]int, len(node.Pairs))
	kept := node.Pairs[:0]
	for _, pair := range node.Pairs {
		if line, again := seen[pair.Key]; again {
			r.diags.Errorf(pair.Pos, diag.DuplicateKey, "duplicate key %q", pair.Key).
				WithHint("it is already set on line %d; remove one", line)
			continue
		}
		seen[pair.Key] = pair.Pos.Line
		kept = append(kept, pair)
	}
	node.Pairs = kept
}
