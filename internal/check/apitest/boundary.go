package apitest

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model/sample"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/values"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// longest bounds the strings and collections in a suggested test.
const longest = 1 << 18

// boundary returns the last value that a constraint takes, or nil, and values that it may refuse, the nearest first.
func boundary(keyword string, u use, place sample.Place) (inside any, outside iter.Seq[any]) {
	schema := place.Schema()
	direction := int64(1)
	if strings.HasPrefix(keyword, "min") {
		direction = -1
	}
	only := func(values ...any) iter.Seq[any] { return slices.Values(values) }
	if u.rule != nil {
		if bound, isBound := shorthand.BoundOf(*u.rule); isBound && bound.Exclusive {
			return nil, only(bound.Limit)
		} else if isBound {
			return bound.Limit, only(shorthand.Step(bound, direction*1e9), shorthand.Step(bound, direction))
		}
		return nil, place.Variations()
	}
	switch keyword {
	case "required":
		rest := maps.Clone(jsonval.Get[jsonval.Object](place.Value))
		delete(rest, u.name)
		return nil, only(rest)
	case "minimum", "maximum":
		limit := schema.Keyword(keyword)
		if direction < 0 && schema.ExclusiveMinimum || direction > 0 && schema.ExclusiveMaximum {
			return plus(limit, -direction), only(limit, plus(limit, direction))
		}
		return limit, only(plus(limit, direction), plus(limit, direction<<12))
	case "multipleOf":
		number, _ := jsonval.Number(place.Value)
		return nil, only(plus(place.Value, 1), plus(place.Value, -1), number+values.MultipleOf(schema)/2)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		size, _ := jsonval.Number(schema.Keyword(keyword))
		if size > longest {
			return nil, only()
		}
		resized := place.Resized
		if strings.HasSuffix(keyword, "Length") {
			resized = func(length int) any { return ofLength(jsonval.Get[string](place.Value), length) }
		}
		// A test at a large limit doubles the bulk, and shows little.
		if size <= 256 {
			inside = resized(int(size))
		}
		return inside, only(resized(int(size) + int(direction)))
	case "pattern":
		text := jsonval.Get[string](place.Value)
		return nil, only(text+"!", "!"+text, "!", "", " ", "A", "a", "0", "a b", "\n")
	case "enum":
		return nil, slices.Values(unlisted(schema, place))
	}
	return nil, place.Variations()
}

func plus(number any, step int64) any {
	if integer, isInteger := number.(int64); isInteger {
		return integer + step
	}
	float, _ := jsonval.Number(number)
	return float + float64(step)
}

// ofLength cuts a text, or repeats its last character.
func ofLength(text string, length int) string {
	runes := []rune(cmp.Or(text, "x"))
	return string(append(runes, slices.Repeat(runes[len(runes)-1:], max(0, length-len(runes)))...)[:length])
}

// unlisted proposes values of a schema's type that its enum may not have.
func unlisted(schema *openapi.Schema, place sample.Place) []any {
	switch place.Value.(type) {
	case string:
		return []any{"Other", "x", ""}
	case bool:
		return []any{true, false}
	case []any, jsonval.Object:
		return []any{place.Resized(0), place.Resized(1), place.Resized(len(schema.Enum) + 2)}
	}
	var proposed []any
	for _, value := range schema.Enum {
		proposed = append(proposed, plus(value, 1))
	}
	return proposed
}
