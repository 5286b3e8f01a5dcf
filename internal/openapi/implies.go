package openapi

import (
	"math/big"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// KeywordImplies reports whether one keyword of b accepts every value that the same keyword of a does.
// Apart from bounds, enums, required fields and rules, it knows that only of equal keywords.
func KeywordImplies(keyword string, a, b *Schema) bool {
	first, second := a.Keyword(keyword), b.Keyword(keyword)
	firstBound, isFirstNumber := new(big.Rat).SetString(jsonval.Text(first))
	secondBound, isSecondNumber := new(big.Rat).SetString(jsonval.Text(second))
	switch {
	case second == nil:
		return true
	case keyword == "required":
		return hasAll(a.Required, b.Required, func(x, y string) bool { return x == y })
	case keyword == "enum":
		return first != nil && hasAll(b.Enum, a.Enum, jsonval.Equal)
	case keyword == Validations:
		return hasAll(a.Rules, b.Rules, func(x, y Rule) bool { return x.Rule == y.Rule })
	case isFirstNumber && isSecondNumber && strings.HasPrefix(keyword, "min"):
		return firstBound.Cmp(secondBound) >= 0
	case isFirstNumber && isSecondNumber && strings.HasPrefix(keyword, "max"):
		return firstBound.Cmp(secondBound) <= 0
	}
	return jsonval.Equal(first, second)
}

func hasAll[T any](list, part []T, equal func(T, T) bool) bool {
	return !slices.ContainsFunc(part, func(item T) bool {
		return !slices.ContainsFunc(list, func(other T) bool { return equal(item, other) })
	})
}
