package breaking

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// joinFew joins the first few of a list.
func joinFew(items []string) string {
	const shown = 3
	if len(items) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}

// formatValue prints a JSON value, cut short for a message.
func formatValue(value any) string {
	const longest = 80
	text := []rune(jsonval.Text(value))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// describeChange says what happened to a key, whose value is nil where it is absent.
func describeChange(key string, before, after any) string {
	switch {
	case before == nil:
		return fmt.Sprintf("%s %s was added", key, formatValue(after))
	case after == nil:
		return fmt.Sprintf("%s %s was removed", key, formatValue(before))
	}
	return fmt.Sprintf("%s changed from %s to %s", key, formatValue(before), formatValue(after))
}

// missing returns the items of from that are not in other.
func missing(from, other []string) []string {
	present := make(map[string]bool, len(other))
	for _, item := range other {
		present[item] = true
	}
	return slices.DeleteFunc(slices.Clone(from), func(item string) bool { return present[item] })
}

// orNil turns an empty string into an absent value, for describeChange.
func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// jsonTexts prints each JSON value, so that values can be compared and listed as strings.
func jsonTexts(values []any) []string {
	var all []string
	for _, value := range values {
		all = append(all, jsonval.Text(value))
	}
	return all
}
