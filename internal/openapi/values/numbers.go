package values

import (
	"math"

	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Integer proposes the integer nearest to wanted that the schema's format, bounds and multipleOf allow.
func Integer(schema *openapi.Schema, wanted int64) int64 {
	low, high := int64(math.MinInt64), int64(math.MaxInt64)
	if schema.Format == "int32" {
		low, high = math.MinInt32, math.MaxInt32
	}
	if schema.Minimum != nil {
		bound := schema.Minimum.Float64()
		low = max(low, saturate(math.Ceil(bound)))
		if schema.ExclusiveMinimum && float64(low) == bound && low < high {
			low++
		}
	}
	if schema.Maximum != nil {
		bound := schema.Maximum.Float64()
		high = min(high, saturate(math.Floor(bound)))
		if schema.ExclusiveMaximum && float64(high) == bound && low < high {
			high--
		}
	}
	value := min(max(wanted, low), high)
	step := saturate(MultipleOf(schema))
	if step <= 1 || value%step == 0 {
		return value
	}
	towardZero := value - value%step
	awayFromZero := towardZero + step
	if value < 0 {
		awayFromZero = towardZero - step
	}
	// An overflow flips the sign.
	if (awayFromZero < 0) == (value < 0) && low <= awayFromZero && awayFromZero <= high {
		return awayFromZero
	}
	return towardZero
}

// MultipleOf returns the schema's multipleOf, or 0 if it has none.
func MultipleOf(schema *openapi.Schema) float64 {
	if schema.MultipleOf == nil {
		return 0
	}
	return schema.MultipleOf.Float64()
}

// saturate converts a number to the nearest int64 without overflow.
func saturate(number float64) int64 {
	if number >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(max(number, math.MinInt64))
}

// Number proposes a number near wanted that the schema's bounds and multipleOf allow.
// A whole number is returned as an int64, as in decoded JSON.
func Number(schema *openapi.Schema, wanted float64) any {
	low, high := -math.MaxFloat64, math.MaxFloat64
	if schema.Format == "float" {
		low, high = -math.MaxFloat32, math.MaxFloat32
	}
	if schema.Minimum != nil {
		low = schema.Minimum.Float64()
	}
	if schema.Maximum != nil {
		high = schema.Maximum.Float64()
	}
	margin := min(1, high/2-low/2)
	value := min(max(wanted, low), high)
	if value == low && schema.ExclusiveMinimum {
		value += margin
	} else if value == high && schema.ExclusiveMaximum {
		value -= margin
	}
	if step := MultipleOf(schema); step > 0 && !math.IsInf(value/step, 0) {
		multiple := math.Ceil(value/step) * step
		if multiple > high || multiple == high && schema.ExclusiveMaximum {
			multiple = math.Floor(value/step) * step
		}
		value = multiple
	}
	if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
		return int64(value)
	}
	return value
}
