package gofile

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
)

var unknownField = regexp.MustCompile(`can't evaluate field (\w+) in type \*?(\S+)$`)

// suggestField tells what a template could have written where it names a field that its data lacks.
func suggestField(d *diag.Diagnostic, data any) {
	if match := unknownField.FindStringSubmatch(d.Message); match != nil {
		if names := fieldsOf(match[2], reflect.TypeOf(data), map[reflect.Type]bool{}); names != nil {
			d.WithHint("it has %s", strings.Join(names, ", ")).Suggest(match[1], names)
		}
	}
}

// fieldsOf lists the exported fields of the struct with a name, if that is t or inside it.
func fieldsOf(name string, t reflect.Type, seen map[reflect.Type]bool) []string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return nil
	}
	seen[t] = true
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		switch {
		case !field.IsExported():
		case t.String() == name:
			names = append(names, field.Name)
		case names == nil:
			names = fieldsOf(name, field.Type, seen)
		}
	}
	return names
}
