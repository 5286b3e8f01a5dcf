package apitest

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/guard"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// checkRefusal reports a last write that is not refused for the reasons that the test gives.
func checkRefusal(test Test, last write) *diag.Diagnostic {
	pos := test.Refused[0].Pos
	if last.Accepted() {
		return failuref(pos, "the %s step is accepted", last.verb).WithHint("it stores %s", jsonval.Text(last.Stored))
	}
	expectsUnknown := false
	for _, text := range test.Refused {
		// Suggest asks for any refusal, with an empty text.
		hasText := func(problem server.Problem) bool { return text.Value == "" || says(problem, text.Value) }
		if !slices.ContainsFunc(last.Problems, hasText) {
			return failuref(pos, "the %s step is refused, but not with %q", last.verb, text.Value).
				WithHint("%s\nthe text has to be whole words, and more than a part of the refused value", last.message())
		}
		expectsUnknown = expectsUnknown || strings.Contains(text.Value, unknownMessagePart)
	}
	// The server stops at an unknown field, so no constraint is put to the test.
	i := slices.IndexFunc(last.Problems, func(problem server.Problem) bool { return problem.Code == server.UnknownField })
	if i >= 0 && !expectsUnknown {
		return failuref(pos, "the %s step is refused for its %s", last.verb, last.Problems[i].Message).
			WithHint("correct the field's name, or expect `refused: unknown field`")
	}
	return nil
}

// message is the server's, with a line for each problem, and with kindsmith's own patterns in words.
func (w write) message() string {
	var lines []string
	for _, problem := range w.Problems {
		lines = append(lines, guard.InWords(problem.Message))
	}
	return strings.Join(lines, "\n")
}

var (
	// joinedWords matches two characters of one word or name.
	joinedWords = regexp.MustCompile(`^[\w-][\w-]$`)
	wholePath   = regexp.MustCompile(`^(spec|status|metadata)[.\[]`)
)

// says reports whether a problem's message has a text as whole words. It does not count where it lies inside the
// value that the message quotes, which is the test's own, or where it is a whole path and only ends a longer one.
func says(problem server.Problem, text string) bool {
	_, value, _ := strings.Cut(field.Invalid(nil, problem.Value, "").ErrorBody(), ": ")
	for _, message := range []string{problem.Message, guard.InWords(problem.Message)} {
		isWordEnd := func(i int) bool { return i == 0 || i == len(message) || !joinedWords.MatchString(message[i-1:i+1]) }
		quotes := indexes(message, value)
		for _, start := range indexes(message, text) {
			end, before := start+len(text), message[:start]
			isQuoted := slices.ContainsFunc(quotes, func(quote int) bool { return quote < start && end < quote+len(value) })
			endsPath := wholePath.MatchString(text) && strings.HasSuffix(before, ".") &&
				!strings.HasSuffix(before, "self.") && !strings.HasSuffix(before, "oldSelf.")
			if isWordEnd(start) && isWordEnd(end) && !isQuoted && !endsPath {
				return true
			}
		}
	}
	return false
}

// indexes returns each place at which a text has a part.
func indexes(text, part string) (found []int) {
	for i := range len(text) {
		if strings.HasPrefix(text[i:], part) {
			found = append(found, i)
		}
	}
	return found
}
