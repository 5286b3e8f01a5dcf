package gofile

import (
	"encoding/json"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// opaqueLiteral prints a value of a type that has its own JSON form. A library type decodes the value here
// first, so that the generated code cannot fail on it.
func (f *File) opaqueLiteral(s *model.Schema, value any) (string, error) {
	named, data := s.GoNamed(), []byte(jsonval.Text(value))
	if value == nil {
		return f.decoded(s, value), nil
	}
	var literal string
	var err error
	switch named.ID() {
	case model.RawExtension, model.JSON:
		literal = fmt.Sprintf("%s{Raw: []byte(%s)}", f.ValueType(s), Quote(string(data)))
	case model.Duration:
		var duration metav1.Duration
		err = json.Unmarshal(data, &duration)
		literal = fmt.Sprintf("%s{Duration: %s}", f.ValueType(s), f.duration(duration.Duration))
	case model.Quantity:
		var quantity resource.Quantity
		err = json.Unmarshal(data, &quantity)
		literal = f.Name(named.Package.Location, "MustParse("+Quote(quantity.String())+")")
	case model.IntStr:
		var either intstr.IntOrString
		err = json.Unmarshal(data, &either)
		literal = f.Name(named.Package.Location, fmt.Sprintf("FromInt32(%d)", either.IntVal))
		if either.Type == intstr.String {
			literal = f.Name(named.Package.Location, "FromString("+Quote(either.StrVal)+")")
		}
	case model.Time:
		literal, err = f.decoded(s, value), json.Unmarshal(data, new(metav1.Time))
	case model.MicroTime:
		literal, err = f.decoded(s, value), json.Unmarshal(data, new(metav1.MicroTime))
	default:
		literal = f.decoded(s, value)
	}
	if err != nil {
		return "", f.misfit(s, value)
	}
	return literal, nil
}

var units = []struct {
	name string
	size time.Duration
}{
	{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second},
	{"Millisecond", time.Millisecond}, {"Microsecond", time.Microsecond},
}

// duration prints a duration in the largest unit that divides it.
func (f *File) duration(d time.Duration) string {
	for _, unit := range units {
		if d != 0 && d%unit.size == 0 {
			return fmt.Sprintf("%d * %s.%s", d/unit.size, f.Import("time"), unit.name)
		}
	}
	return fmt.Sprint(int64(d))
}
