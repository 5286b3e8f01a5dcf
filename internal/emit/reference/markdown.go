package reference

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var (
	paragraphBreak = regexp.MustCompile(`\n\s*\n`)
	listItem       = regexp.MustCompile(`^(?:[-*+]|\d+[.)]) `)
	// blockStart is what would start a heading, a list or a rule at the start of a line.
	blockStart = regexp.MustCompile(`^(\d*)([-+#=.):])`)
	url        = regexp.MustCompile(`https?://[\w\-./:#?=%+~@]*[\w/]`)
	backquotes = regexp.MustCompile("`+")
)

// prose turns a description into paragraphs that show it as it is written.
func prose(text string) string {
	all := paragraphs(text)
	for i, paragraph := range all {
		all[i] = blockStart.ReplaceAllString(paragraph, `$1\$2`)
	}
	return strings.Join(all, "\n\n")
}

// cell is prose for a table or a list item, on one line.
func cell(text string) string { return strings.Join(paragraphs(text), "<br><br>") }

// paragraphs joins wrapped lines, and keeps the breaks before what looks like a list item or is indented.
func paragraphs(text string) []string {
	var all []string
	for _, paragraph := range paragraphBreak.Split(strings.TrimSpace(text), -1) {
		var out strings.Builder
		for line := range strings.Lines(paragraph) {
			switch {
			case out.Len() == 0:
			case listItem.MatchString(line) || line[0] == ' ' || line[0] == '\t':
				out.WriteString("<br>")
			default:
				out.WriteString(" ")
			}
			out.WriteString(inline(strings.TrimSpace(line)))
		}
		if out.Len() > 0 {
			all = append(all, out.String())
		}
	}
	return all
}

// inline escapes one line, and makes its web addresses links, in which a backslash would show.
func inline(line string) string {
	var out strings.Builder
	done := 0
	for _, match := range url.FindAllStringIndex(line, -1) {
		out.WriteString(escape(line[done:match[0]]) + "<" + line[match[0]:match[1]] + ">")
		done = match[1]
	}
	return out.String() + escape(line[done:])
}

// escape disarms Markdown, HTML, GitHub's maths and the {{ }} of site generators.
func escape(text string) string {
	var out strings.Builder
	runes := []rune(text)
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		switch {
		case r == '_' && isWord(i-1) && isWord(i+1):
			out.WriteRune(r)
		case strings.ContainsRune("\\`*_[]", r):
			out.WriteString(`\` + string(r))
		case entities[r] != "":
			out.WriteString(entities[r])
		case unicode.IsControl(r):
			out.WriteByte(' ')
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// entities stand for the characters that not every renderer lets a backslash escape.
var entities = map[rune]string{
	'<': "&lt;", '>': "&gt;", '&': "&amp;", '|': "&#124;", '{': "&#123;", '~': "&#126;", '$': "&#36;",
}

// code shows text as code on one line, in a table or outside one.
func code(text string) string {
	lines := strings.FieldsFunc(text, unicode.IsControl)
	if len(lines) > 1 {
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line)
		}
	}
	text = strings.Join(lines, " ")
	if text == "" || strings.Contains(text, "|") || strings.Contains(text, "{{") || strings.Contains(text, "{%") {
		// A code span can hide these neither from the table nor from a site generator.
		withoutLinks := strings.NewReplacer("://", "&#58;//", "www.", "www&#46;", "@", "&#64;")
		return "<code>" + withoutLinks.Replace(escape(text)) + "</code>"
	}
	fence := "`"
	for _, run := range backquotes.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func locatedCode(text model.Located[string]) string { return code(text.Value) }

// literal shows a JSON value as code.
func literal(value any) string { return code(jsonval.Text(value)) }

// each shows every item in one way, with commas between them.
func each[T any](items []T, show func(T) string) string {
	shown := make([]string, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return strings.Join(shown, ", ")
}

func link(text, target string) string { return fmt.Sprintf("[%s](%s)", text, target) }
