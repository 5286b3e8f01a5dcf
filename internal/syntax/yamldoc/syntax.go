package yamldoc

import (
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindsmith/kindsmith/internal/diag"
)

var (
	errorLine   = regexp.MustCompile(`^line (\d+): `)
	goTypeValue = regexp.MustCompile(`(:\s+)(\[\]|map\[\w+\]|\*[A-Za-z])[\w.\[\]*]*`)
)

// Text that is copied from a web page often has no-break spaces.
const (
	noBreakSpace     = "\u00a0"
	noBreakSpaceHint = "the line has a no-break space (U+00A0); replace it with a space"
)

// misplacedNoBreakSpace matches a line that has one as indentation, or after its key or dash.
var misplacedNoBreakSpace = regexp.MustCompile(`^ *(-|\S+:)?` + noBreakSpace)

// syntaxError reports the library's error at the line that causes it, with the likely cause.
func (r *reader) syntaxError(err error) {
	problem, line := splitError(err)
	lines := strings.SplitAfter(r.text, "\n")
	if strings.Contains(problem, "exceeded max depth") {
		r.tooDeep(diag.Pos{File: r.name, Line: min(line, len(lines)), Column: 1})
		return
	}
	line = offendingLine(lines, min(line, len(lines)), problem)
	// A line with such a space is valid in some unintended way, so the library stumbles only on the next.
	if line > 1 && misplacedNoBreakSpace.MatchString(lines[line-2]) {
		line--
	}
	text := lines[line-1]
	indent := len(text) - len(strings.TrimLeft(text, " "))
	pos := diag.Pos{File: r.name, Line: line, Column: indent + 1}
	hint := "check the indentation, and quote text that holds ': ', ' #', a comma or a bracket"
	goType := goTypeValue.FindStringSubmatchIndex(text)
	switch {
	case strings.HasPrefix(text[indent:], "\t"):
		problem, hint = "the line is indented with a tab", "YAML is indented with spaces only"
	case strings.Contains(text, noBreakSpace):
		hint = noBreakSpaceHint
	case strings.HasPrefix(text[indent:], "```"):
		hint = "this is the fence of a Markdown code block: remove it, and the one that closes it"
	case goType != nil && r.dialect == Spec:
		pos.Column = len([]rune(text[:goType[3]])) + 1
		hint = "this looks like a Go type: write list<string> for []string, map<string> for map[string]string, " +
			"and no * for a pointer"
	}
	r.diags.Errorf(pos, diag.Syntax, "invalid YAML: %s", problem).WithHint("%s", hint)
}

func splitError(err error) (problem string, line int) {
	problem, line = strings.TrimPrefix(err.Error(), "yaml: "), 1
	if match := errorLine.FindStringSubmatch(problem); match != nil {
		line, _ = strconv.Atoi(match[1])
		problem = problem[len(match[0]):]
	}
	return problem, max(line, 1)
}

// offendingLine finds the first line with which the text has the problem.
// The library names the line where the enclosing block starts, or none.
func offendingLine(lines []string, from int, problem string) int {
	const searchLimit = 2 << 20
	size := 0
	for _, line := range lines {
		size += len(line)
	}
	if size > searchLimit {
		return from
	}
	found := from + sort.Search(len(lines)-from+1, func(extra int) bool {
		decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines[:from+extra], "")))
		for {
			var document yaml.Node
			if err := decoder.Decode(&document); err != nil {
				partial, _ := splitError(err)
				return !errors.Is(err, io.EOF) && partial == problem
			}
		}
	})
	return min(found, len(lines))
}
