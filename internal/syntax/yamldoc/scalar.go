package yamldoc

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var (
	// safeStart rules out indicators, and all that starts as a number or a date does.
	safeStart = regexp.MustCompile(`^(?:[\pL_/$^(]|\.[\pL]|[0-9]+[g-wyzG-WYZ\p{Zs}]+[\pL]*$)`)
	// notText holds the words that some YAML reader takes for another type.
	notText = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null|\.inf|\.nan|_[0-9_.].*)$`)
)

// scalar writes a scalar on one line. inFlow is set inside {…} and […].
func (l Layout) scalar(node *Node, inFlow bool) string {
	_, isText := node.Value.(string)
	if _, isFlag := node.Bool(); l.AsWritten && !node.IsNull() && !node.Tagged && (isFlag || !isText) {
		return node.Text
	}
	if value, ok := node.Value.(string); ok {
		return Quote(value, inFlow)
	}
	tag, written := "!!int ", jsonval.Text(node.Value)
	switch value := node.Value.(type) {
	case bool:
		tag = "!!bool "
	case float64:
		tag = "!!float "
		if math.Abs(value) > 1<<53 {
			// With all its digits, it would be read as an integer that is not exactly this number.
			written = strconv.FormatFloat(value, 'e', -1, 64)
		}
	}
	if node.Tagged {
		return tag + written
	}
	return written
}

// Quote returns text as a one-line scalar that every YAML reader takes for that text. It adds quotes only where
// they are needed. inFlow is set inside {…} and […].
func Quote(value string, inFlow bool) string {
	switch {
	case strings.ContainsFunc(value, isInvisible):
		return strconv.QuoteToGraphic(value)
	case isPlain(value, inFlow):
		return value
	case !strings.ContainsAny(value, `"\`):
		return `"` + value + `"`
	}
	return "'" + strings.ReplaceAll(value, "'", "''") + "'"
}

func isInvisible(r rune) bool { return !unicode.IsGraphic(r) }

func needsEscape(r rune) bool { return r != '\t' && isInvisible(r) }

func isPlain(value string, inFlow bool) bool {
	return safeStart.MatchString(value) && !notText.MatchString(value) && strings.TrimSpace(value) == value &&
		!strings.Contains(value, ": ") && !strings.Contains(value, " #") && !strings.HasSuffix(value, ":") &&
		(!inFlow || !strings.ContainsAny(value, ",[]{}?:"))
}

// blockText returns the header and lines of a block scalar that holds value exactly, or "" if one line is better.
// room is the width left on the key's line, and indent that of the block's lines.
func blockText(value string, room, indent int) (header string, lines []string) {
	body, endsInNewline := strings.CutSuffix(value, "\n")
	lines = strings.Split(body, "\n")
	if body == "" || strings.TrimSpace(body) != body {
		return "", nil
	}
	for _, line := range lines {
		// Editors strip spaces at the end of a line, which would change the text.
		if strings.TrimRightFunc(line, unicode.IsSpace) != line || strings.ContainsFunc(line, needsEscape) {
			return "", nil
		}
	}
	switch {
	case endsInNewline:
		return "|", lines
	case len(lines) > 1:
		return "|-", lines
	case len(value) > room:
		lines = foldLine(value, max(lineWidth-indent, narrowestText))
		if len(lines) > 1 {
			return ">-", lines
		}
	}
	return "", nil
}

// foldLine breaks a line at single spaces, which are all that a folded scalar gives back.
func foldLine(line string, width int) []string {
	var lines []string
	start, lastBreak := 0, 0
	for i := 1; i < len(line); i++ {
		if i-start > width && lastBreak > start {
			lines, start = append(lines, line[start:lastBreak]), lastBreak+1
		}
		if line[i] == ' ' && !isBlank(line[i-1]) && !isBlank(line[i+1]) {
			lastBreak = i
		}
	}
	return append(lines, line[start:])
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }
