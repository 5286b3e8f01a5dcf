package helpers

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These stand in for hooks where a move says how a value changes. What they round off travels in the annotation.

type zzInteger interface{ ~int32 | ~int64 }

// zzRename replaces the listed values. Any other stays as it is, or becomes zero if the type cannot hold it.
func zzRename[In comparable, Out any](values map[In]Out) func(In) (Out, error) {
	return func(in In) (Out, error) {
		out, isListed := values[in]
		if !isListed {
			_ = json.Unmarshal([]byte(zzJSON(in)), &out)
		}
		return out, nil
	}
}

// zzResize gives the nearest value that another size of integer holds.
func zzResize[In, Out zzInteger](in In) (Out, error) {
	if int64(Out(in)) == int64(in) {
		return Out(in), nil
	}
	return Out(min(max(int64(in), math.MinInt32), math.MaxInt32)), nil
}

func zzToDuration[In zzInteger](unit time.Duration) func(In) (metav1.Duration, error) {
	most := int64(math.MaxInt64 / unit)
	return func(in In) (metav1.Duration, error) {
		return metav1.Duration{Duration: time.Duration(min(max(int64(in), -most), most)) * unit}, nil
	}
}

func zzFromDuration[Out zzInteger](unit time.Duration) func(metav1.Duration) (Out, error) {
	return func(in metav1.Duration) (Out, error) { return zzResize[time.Duration, Out](in.Duration / unit) }
}

// zzToQuantity takes a suffix such as Mi.
func zzToQuantity[In zzInteger](unit string) func(In) (resource.Quantity, error) {
	return func(in In) (resource.Quantity, error) {
		return resource.ParseQuantity(strconv.FormatInt(int64(in), 10) + unit)
	}
}

func zzFromQuantity[Out zzInteger](unit string) func(resource.Quantity) (Out, error) {
	one := resource.MustParse("1" + unit)
	return func(in resource.Quantity) (Out, error) {
		// A large exponent would take long to write out.
		if about := in.AsApproximateFloat64() / one.AsApproximateFloat64(); math.Abs(about) > 9e18 {
			return zzResize[int64, Out](int64(in.Sign()) * math.MaxInt64)
		} else if in.IsZero() {
			return 0, nil
		}
		ratio, _ := new(big.Rat).SetString(in.AsDec().String())
		divisor, _ := new(big.Rat).SetString(one.AsDec().String())
		ratio.Quo(ratio, divisor)
		return zzResize[int64, Out](new(big.Int).Quo(ratio.Num(), ratio.Denom()).Int64())
	}
}
