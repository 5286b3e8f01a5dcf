package jsonschemas

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// The server reads a pattern as Go does. Validators of JSON Schema read it as JavaScript does with the flag u, or as
// Go does. This file writes patterns that mean the same to all of them.

const (
	escapedSign = `\\[$()*+./?[\\\]^{|}]`
	classMember = `(?:[^-[\\\]]|\\-|` + escapedSign + `)`
	plainClass  = `\[\^?-?(?:` + classMember + `(?:-` + classMember + `)?|\\[dw])+-?\]`
)

var (
	// plainPattern has only parts that both languages read alike, unless it also has an oddPart.
	plainPattern = regexp.MustCompile(`^(?:[^.[\\\]{}]|\\[dDwWb]|\{(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*)?)?\}|` +
		escapedSign + `|` + plainClass + `)*$`)
	// oddPart is a group with flags or a name, or an anchor that is repeated.
	oddPart = regexp.MustCompile(`\(\?[^:]|(?:[$^]|\\b)[*+?{]`)
)

// portable returns a pattern that means the same in JavaScript as a valid one does in Go. There is none for the
// anchors of (?m), since Go cannot look around.
func portable(pattern string) (result string, ok bool) {
	if plainPattern.MatchString(pattern) && !oddPart.MatchString(pattern) {
		return pattern, true
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || hasLineAnchor(parsed) {
		return "", false
	}
	return printPattern(parsed), true
}

func hasLineAnchor(re *syntax.Regexp) bool {
	return re.Op == syntax.OpBeginLine || re.Op == syntax.OpEndLine || slices.ContainsFunc(re.Sub, hasLineAnchor)
}

var (
	fixedParts = map[syntax.Op]string{
		syntax.OpNoMatch: `[^\s\S]`, syntax.OpAnyChar: `[\s\S]`, syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpBeginText: "^",
		syntax.OpEndText: "$", syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
	}
	repeats = map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}
)

func printPattern(re *syntax.Regexp) string {
	var parts []string
	for _, sub := range re.Sub {
		part := printPattern(sub)
		isOnePart := sub.Op == syntax.OpCapture || sub.Op == syntax.OpCharClass ||
			sub.Op == syntax.OpLiteral && len(sub.Rune) == 1
		isRepeated := repeats[re.Op] != "" || re.Op == syntax.OpRepeat
		if isRepeated && !isOnePart || re.Op == syntax.OpConcat && sub.Op == syntax.OpAlternate {
			part = "(?:" + part + ")"
		}
		parts = append(parts, part)
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			parts = append(parts, printLiteral(r, re.Flags&syntax.FoldCase != 0))
		}
	case syntax.OpCharClass:
		return printClass(re.Rune)
	case syntax.OpCapture:
		return "(" + parts[0] + ")"
	case syntax.OpAlternate:
		return strings.Join(parts, "|")
	case syntax.OpRepeat:
		if re.Max < 0 {
			return fmt.Sprintf("%s{%d,}", parts[0], re.Min)
		}
		return fmt.Sprintf("%s{%d,%d}", parts[0], re.Min, re.Max)
	}
	return strings.Join(parts, "") + repeats[re.Op] + fixedParts[re.Op]
}

func printLiteral(r rune, ignoresCase bool) string {
	if !ignoresCase || unicode.SimpleFold(r) == r {
		return regexp.QuoteMeta(string(r))
	}
	cases := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other)
	}
	return "[" + string(cases) + "]"
}

// printClass takes pairs of the first and the last character of a range.
func printClass(ranges []rune) string {
	if len(ranges) == 0 {
		return fixedParts[syntax.OpNoMatch]
	}
	var text strings.Builder
	for pair := range slices.Chunk(ranges, 2) {
		// No text has a surrogate, and JSON cannot hold one.
		first, last := pair[0], pair[1]
		if unicode.Is(unicode.Cs, first) {
			first = 0xe000
		}
		if unicode.Is(unicode.Cs, last) {
			last = 0xd7ff
		}
		if first < last {
			text.WriteString(printMember(first) + "-")
		}
		if first <= last {
			text.WriteString(printMember(last))
		}
	}
	if text.Len() == 0 {
		return fixedParts[syntax.OpNoMatch]
	}
	return "[" + text.String() + "]"
}

func printMember(r rune) string {
	if r < ' ' || r == 0x7f || strings.ContainsRune(`-[\]^`, r) {
		return fmt.Sprintf(`\x%02x`, r)
	}
	return string(r)
}
