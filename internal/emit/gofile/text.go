package gofile

import (
	"strconv"
	"strings"
	"unicode"
)

// CommentText returns text as a comment can hold it, inert: no line of it is a marker or a build constraint.
func CommentText(text string) string {
	text = strings.Map(func(r rune) rune {
		// The compiler refuses a NUL or a byte order mark, and other controls would hide text.
		if r == '\uFEFF' || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, "\uFFFD"))
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		if trimmed := strings.TrimLeftFunc(line, unicode.IsSpace); strings.HasPrefix(trimmed, "+") {
			line = line[:len(line)-len(trimmed)] + `\` + trimmed
		}
		lines[i] = line
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// Comment returns text as inert comment lines, each with its line break. Empty text gives no lines.
func Comment(text string) string {
	var out strings.Builder
	for line := range strings.Lines(CommentText(text)) {
		// The space keeps a line from being a directive.
		out.WriteString(strings.TrimSpace("// " + line))
		out.WriteByte('\n')
	}
	return out.String()
}

// Quote returns a string literal, in backquotes where that saves escapes.
func Quote(text string) string {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
