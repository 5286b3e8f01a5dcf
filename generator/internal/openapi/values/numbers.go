package values

import (
	"math"

	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// Limit returns a keyword such as minLength, or fallback where the schema does not state it.
func Limit(schema jsonval.Object, keyword string, fallback int) int {
	if limit, ok := jsonval.Number(schema[keyword]); ok {
		return int(min(limit, math.MaxInt32))
	}
	return fallback
}

// Integer proposes the integer nearest to wanted that the schema's format, bounds and multipleOf allow.
func Integer(schema jsonval.Object, wanted int64) int64 {
	low, high := int64(math.MinInt64), int64(math.MaxInt64)
	if schema["format"] == "int32" {
		low, high = math.MinInt32, math.MaxInt32
	}
	if bound, ok := jsonval.Number(schema["minimum"]); ok {
		low = max(low, saturate(math.Ceil(bound)))
		if schema["exclusiveMinimum"] == true && float64(low) == bound && low < high {
			low++
		}
	}
	if bound, ok := jsonval.Number(schema["maximum"]); ok {
		high = min(high, saturate(math.Floor(bound)))
		if schema["exclusiveMaximum"] == true && float64(high) == bound && low < high {
			high--
		}
	}
	value := min(max(wanted, low), high)
	factor, _ := jsonval.Number(schema["multipleOf"])
	step := saturate(factor)
	if step <= 1 || value%step == 0 {
		return value
	}
	inner := value - value%step
	outer := inner + step
	if value < 0 {
		outer = inner - step
	}
	// An overflow turns the sign.
	if (outer < 0) == (value < 0) && low <= outer && outer <= high {
		return outer
	}
	return inner
}

func saturate(number float64) int64 {
	if number >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(max(number, math.MinInt64))
}

// Number proposes a number near wanted that the schema's bounds and multipleOf allow.
// A whole one is an int64, as it is after a trip through JSON.
func Number(schema jsonval.Object, wanted float64) any {
	low, high := -math.MaxFloat64, math.MaxFloat64
	if schema["format"] == "float" {
		low, high = -math.MaxFloat32, math.MaxFloat32
	}
	if bound, ok := jsonval.Number(schema["minimum"]); ok {
		low = bound
	}
	if bound, ok := jsonval.Number(schema["maximum"]); ok {
		high = bound
	}
	margin := min(1, high/2-low/2)
	value := min(max(wanted, low), high)
	lowIsOut, highIsOut := schema["exclusiveMinimum"] == true, schema["exclusiveMaximum"] == true
	if value == low && lowIsOut {
		value += margin
	} else if value == high && highIsOut {
		value -= margin
	}
	if step, _ := jsonval.Number(schema["multipleOf"]); step > 0 && !math.IsInf(value/step, 0) {
		multiple := math.Ceil(value/step) * step
		if multiple > high || multiple == high && highIsOut {
			multiple = math.Floor(value/step) * step
		}
		value = multiple
	}
	if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
		return int64(value)
	}
	return value
}

// Fit pads or cuts text to the schema's minLength and maxLength.
func Fit(schema jsonval.Object, text string) string {
	runes := []rune(text)
	for least := min(Limit(schema, "minLength", 0), MaxLength); len(runes) < least; {
		runes = append(runes, 'x')
	}
	return string(runes[:min(len(runes), max(0, Limit(schema, "maxLength", MaxLength)))])
}
