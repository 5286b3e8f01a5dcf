package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
)

// hasCanonicalForm reports whether s holds a duration or quantity, which Go writes back in
// canonical form (4h as 4h0m0s).
func hasCanonicalForm(s *model.Schema, seen map[*model.Schema]bool) bool {
	if id := s.GoID(); id == model.Duration || id == model.Quantity {
		return true
	}
	object := s.Underlying()
	if seen[object] {
		return false
	}
	seen[object] = true
	return slices.ContainsFunc(object.Children(), func(child *model.Schema) bool { return hasCanonicalForm(child, seen) })
}

// Past these, a comparison by value is too long to read, and far over the cost budget.
const (
	maxComparisonDepth  = 6
	maxComparisonLength = 20_000
)

// equalByValue returns CEL that compares a and b, with the durations and quantities in them by value.
func equalByValue(s *model.Schema, a, b string, depth int) (string, bool) {
	switch {
	case s.GoID() == model.Duration:
		return fmt.Sprintf("duration(%s) == duration(%s)", a, b), true
	case s.GoID() == model.Quantity:
		return fmt.Sprintf("quantity(string(%s)).compareTo(quantity(string(%s))) == 0", a, b), true
	case !hasCanonicalForm(s, map[*model.Schema]bool{}):
		return a + " == " + b, true
	case depth > maxComparisonDepth || s.Flag(openapi.PreserveUnknown) || s.Flag(openapi.EmbeddedResource) ||
		s.Underlying().MaxDepth > 0:
		return "", false
	case s.Element() != nil:
		return equalElements(s, a, b, depth)
	}
	var terms []string
	length := 0
	for _, property := range s.Properties() {
		name, visible := celName(property.Field)
		left, right := a+"."+name, b+"."+name
		term, ok := equalByValue(property.Schema, left, right, depth+1)
		length += len(term)
		if !visible || !ok || length > maxComparisonLength {
			return "", false
		}
		if property.MayBeAbsent() {
			term = fmt.Sprintf("has(%s) == has(%s) && (!has(%[1]s) || %[3]s)", left, right, term)
		}
		terms = append(terms, term)
	}
	return strings.Join(terms, " && "), true
}

func equalElements(s *model.Schema, a, b string, depth int) (string, bool) {
	if s.Element().Flag("nullable") {
		return "", false
	}
	key, item, other := fmt.Sprint("k", depth), fmt.Sprint("a", depth), fmt.Sprint("b", depth)
	var left, right, loop string
	switch {
	case s.Underlying().Shape == model.Map:
		left, right, loop = a+"["+key+"]", b+"["+key+"]", fmt.Sprintf("%s.all(%s, %[2]s in %[3]s && %%s)", a, key, b)
	case s.Text(openapi.ListType) == "map" || s.Text(openapi.ListType) == "set":
		left, right, loop = item, other, fmt.Sprintf("%s.all(%s, %s.exists(%s, %%s))", a, item, b, other)
	default:
		left, right, loop = item, b+"["+key+"]", fmt.Sprintf("%s.all(%s, %s, %%s)", a, key, item)
	}
	term, ok := equalByValue(s.Element(), left, right, depth+1)
	return fmt.Sprintf("size(%s) == size(%s) && ", a, b) + fmt.Sprintf(loop, term), ok
}
