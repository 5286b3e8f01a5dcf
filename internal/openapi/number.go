package openapi

import (
	"cmp"
	"math/big"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Number is a JSON number. It keeps an integer exact, which float64 does not above 2^53.
type Number struct {
	integer int64
	float   float64
	isFloat bool
}

// Int returns an integer as a Number.
func Int(value int64) *Number { return &Number{integer: value, float: float64(value)} }

// Float returns a floating-point value as a Number.
func Float(value float64) *Number { return &Number{float: value, isFloat: true} }

// NumberOf returns a JSON value as a Number, or nil if it is none.
func NumberOf(value any) *Number {
	switch value := value.(type) {
	case int64:
		return Int(value)
	case float64:
		return Float(value)
	}
	return nil
}

// Int64 returns the number if it was written as an integer.
func (n *Number) Int64() (int64, bool) { return n.integer, !n.isFloat }

// Float64 returns the nearest float64, which is what the API server holds.
func (n *Number) Float64() float64 { return n.float }

// JSON returns the number as an int64 or a float64.
func (n *Number) JSON() any {
	if n.isFloat {
		return n.float
	}
	return n.integer
}

// Compare orders two numbers exactly.
func (n *Number) Compare(other *Number) int {
	if order := cmp.Compare(n.float, other.float); order != 0 {
		return order
	}
	return n.exact().Cmp(other.exact())
}

func (n *Number) exact() *big.Float {
	if n.isFloat {
		return big.NewFloat(n.float)
	}
	return new(big.Float).SetInt64(n.integer)
}

func (n *Number) String() string { return jsonval.Text(n.JSON()) }
