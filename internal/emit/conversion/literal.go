package conversion

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/model/convtable"
)

// expression stands in the table for a value of a type that is only generated.
type expression struct {
	runtime.Object
	text string
}

// maxInline is the length past which a composite literal gets a line for each element.
const maxInline = 84

// literal prints a table as Go, in a file that knows the engine's package as pkg.
func literal(pkg string, table *converter.Table) string {
	return printer{pkg}.value(reflect.ValueOf(table), false)
}

type printer struct{ pkg string }

// value prints a value. Go lets the elements of a slice or map leave out their type.
func (p printer) value(v reflect.Value, isElement bool) string {
	switch special := v.Interface().(type) {
	case expression:
		return special.text
	case convtable.Hook:
		return fmt.Sprintf("%s.Func(%s)", p.pkg, special)
	case converter.Struct:
		return fmt.Sprintf("%s.Struct(%s)", p.pkg, gofile.Quote(string(special)))
	case converter.Side:
		return p.pkg + [...]string{converter.Before: ".Before", converter.After: ".After"}[special]
	case converter.ZeroUse:
		return p.pkg + [...]string{
			converter.Written: ".Written", converter.Omitted: ".Omitted", converter.Implied: ".Implied",
		}[special]
	case string:
		return gofile.Quote(special)
	case bool:
		return fmt.Sprint(special)
	}
	if v.Kind() == reflect.Interface {
		return p.value(v.Elem(), false)
	}
	typeName := ""
	if !isElement {
		typeName = strings.ReplaceAll(v.Type().String(), "converter.", p.pkg+".")
	}
	if v.Kind() == reflect.Pointer {
		typeName, v = strings.Replace(typeName, "*", "&", 1), v.Elem()
	}
	elements := p.elements(v)
	if inline := strings.Join(elements, ", "); len(inline) <= maxInline && !strings.Contains(inline, "\n") {
		return typeName + "{" + inline + "}"
	}
	return typeName + "{\n" + strings.Join(elements, ",\n") + ",\n}"
}

func (p printer) elements(v reflect.Value) (elements []string) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			isEmpty := value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0
			// The zero Side is Before, which reads better when it is said.
			if field.IsExported() && (!isEmpty || field.Type == reflect.TypeFor[converter.Side]()) {
				elements = append(elements, field.Name+": "+p.value(value, false))
			}
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			elements = append(elements, p.value(key, true)+": "+p.value(value, true))
		}
		slices.Sort(elements)
	default:
		for _, value := range v.Seq2() {
			elements = append(elements, p.value(value, true))
		}
	}
	return elements
}
