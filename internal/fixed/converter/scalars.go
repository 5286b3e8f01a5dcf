package converter

import (
	"math"
	"math/big"
	"reflect"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These convert a scalar as its move declares. What they round off travels in the annotation.

// Renamed has the JSON of each value before and after. Of several values that become one, the first is the way back.
type Renamed [][2]string

func (r Renamed) convert(at place, value any) any {
	return retypeScalar(at, value, func(from Side, value any) (any, error) {
		for _, pair := range r {
			if equal(decode(pair[from]), value) {
				return decode(pair[from.other()]), nil
			}
		}
		// Any other value stays as it is, or becomes zero if the target's type cannot hold it.
		if wanted := reflect.TypeOf(decode(r[0][from.other()])); reflect.TypeOf(value) != wanted {
			return reflect.Zero(wanted).Interface(), nil
		}
		return value, nil
	})
}

// Resized converts between two sizes of integer. A number that does not fit shows as the nearest that does.
type Resized struct{ Int32 Side }

func (r Resized) convert(at place, value any) any {
	return retypeScalar(at, value, func(from Side, value any) (any, error) {
		if number, isInteger := value.(int64); isInteger {
			return clamp(number, from != r.Int32), nil
		}
		return value, nil
	})
}

// Unit converts between an integer and a duration or a quantity. The integer is rounded towards zero.
type Unit struct {
	// One of Duration and Quantity is set, to a suffix such as ms or Mi.
	Duration, Quantity string
	// Integer is the side that has the integer, and Int32 is set if that has 32 bits.
	Integer Side
	Int32   bool
}

func (u Unit) convert(at place, value any) any {
	return retypeScalar(at, value, func(from Side, value any) (any, error) {
		toText, toInteger := u.toQuantity, u.fromQuantity
		if u.Duration != "" {
			toText, toInteger = u.toDuration, u.fromDuration
		}
		if from == u.Integer {
			number, _ := value.(int64)
			return toText(number), nil
		}
		// Text that Go cannot read shows as zero, and is saved like any other value that does not come back.
		return clamp(toInteger(value), u.Int32), nil
	})
}

func (u Unit) durationUnit() time.Duration {
	unit, _ := time.ParseDuration("1" + u.Duration) // The generator has checked the suffix.
	return unit
}

func (u Unit) toDuration(number int64) string {
	most := int64(math.MaxInt64 / u.durationUnit())
	return (time.Duration(min(max(number, -most), most)) * u.durationUnit()).String()
}

func (u Unit) fromDuration(value any) int64 {
	var duration metav1.Duration
	_ = recode(value, &duration)
	return int64(duration.Duration / u.durationUnit())
}

func (u Unit) toQuantity(number int64) string {
	quantity := resource.MustParse(strconv.FormatInt(number, 10) + u.Quantity)
	return quantity.String()
}

func (u Unit) fromQuantity(value any) int64 {
	var quantity resource.Quantity
	_ = recode(value, &quantity)
	one := resource.MustParse("1" + u.Quantity)
	// A large exponent would take long to write out.
	if about := quantity.AsApproximateFloat64() / one.AsApproximateFloat64(); math.Abs(about) > 9e18 {
		return int64(quantity.Sign()) * math.MaxInt64
	} else if quantity.IsZero() {
		return 0
	}
	ratio, _ := new(big.Rat).SetString(quantity.AsDec().String())
	divisor, _ := new(big.Rat).SetString(one.AsDec().String())
	ratio.Quo(ratio, divisor)
	return new(big.Int).Quo(ratio.Num(), ratio.Denom()).Int64()
}

func clamp(number int64, toInt32 bool) int64 {
	if toInt32 {
		return min(max(number, math.MinInt32), math.MaxInt32)
	}
	return number
}

// retypeScalar is retype for a value that stays null if it is.
func retypeScalar(at place, value any, function func(from Side, value any) (any, error)) any {
	if value == nil {
		return nil
	}
	return retype(at, value, function)
}
