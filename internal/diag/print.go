package diag

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// excerptWidth bounds a quoted line: minified JSON is one line.
const excerptWidth = 160

// Text renders diagnostics for people.
func Text(diagnostics []Diagnostic, colour bool) string {
	paint := func(code, text string) string {
		if !colour {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	var out strings.Builder
	for _, d := range diagnostics {
		tint := "1;31"
		if d.Severity == Warning {
			tint = "1;33"
		}
		if d.Pos.File != "" {
			out.WriteString(paint("1", printable(d.Pos.String())+":") + " ")
		}
		fmt.Fprintf(&out, "%s %s [%s]\n", paint(tint, string(d.Severity)+":"), printable(d.Message), d.Code)
		if d.Source != "" {
			line, column := excerpt(d.Source, d.Pos.Column)
			gutter := fmt.Sprintf("%5d", d.Pos.Line)
			fmt.Fprintf(&out, "%s | %s\n", gutter, printable(line))
			if column > 0 {
				fmt.Fprintf(&out, "%*s | %*s%s\n", len(gutter), "", column-1, "", paint(tint, "^"))
			}
		}
		if d.Hint != "" {
			label := paint("36", "hint:")
			for line := range strings.SplitSeq(d.Hint, "\n") {
				out.WriteString(strings.TrimRight("  "+label+" "+printable(line), " ") + "\n")
				label = "     "
			}
		}
	}
	return out.String()
}

// excerpt cuts a long line down to the part around column, and returns the column within that part.
func excerpt(line string, column int) (string, int) {
	if len(line) <= excerptWidth {
		return line, min(column, len(line)+1)
	}
	var part []rune
	first, index := max(0, column-excerptWidth/2), 0
	for _, r := range line {
		if index >= first {
			if part = append(part, r); len(part) == excerptWidth {
				break
			}
		}
		index++
	}
	return string(part), column - first
}

// printable keeps users' text from moving the cursor or starting a line of its own.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n':
			return ' '
		case unicode.IsControl(r):
			return utf8.RuneError
		}
		return r
	}, s)
}

// JSON renders diagnostics as one array.
func JSON(diagnostics []Diagnostic) (string, error) {
	type record struct {
		File     string   `json:"file"`
		Line     int      `json:"line"`
		Column   int      `json:"column"`
		Severity Severity `json:"severity"`
		Code     Code     `json:"code"`
		Message  string   `json:"message"`
		Hint     string   `json:"hint,omitempty"`
	}
	records := make([]record, len(diagnostics))
	for i, d := range diagnostics {
		records[i] = record{d.Pos.File, d.Pos.Line, d.Pos.Column, d.Severity, d.Code, d.Message, d.Hint}
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(records)
	return out.String(), err
}

var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub renders diagnostics as GitHub Actions annotations.
func GitHub(diagnostics []Diagnostic) string {
	var out strings.Builder
	for _, d := range diagnostics {
		fmt.Fprintf(&out, "::%s ", d.Severity)
		if d.Pos.File != "" {
			fmt.Fprintf(&out, "file=%s,", githubProperty.Replace(d.Pos.File))
		}
		if d.Pos.Line > 0 {
			fmt.Fprintf(&out, "line=%d,col=%d,", d.Pos.Line, max(d.Pos.Column, 1))
		}
		text := fmt.Sprintf("%s [%s]\n%s", d.Message, d.Code, d.Hint)
		// GitHub shows ten annotations. The log has all, and leaves out their places.
		if len(diagnostics) > 10 && d.Pos.File != "" {
			text = d.Pos.String() + ": " + text
		}
		fmt.Fprintf(&out, "title=%s::%s\n", d.Code, githubMessage.Replace(strings.TrimSpace(text)))
	}
	return out.String()
}
