package client

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
)

// place is a struct inside an apply configuration: itself, or one that it embeds.
type place struct {
	// path selects the struct, once the statements in prepare have run.
	path, prepare string
	// isConfiguration is false for a type of another package, whose fields are those of the API.
	isConfiguration bool
}

// metaSetters has, for the two structs of every object, the parameter of each With method that is passed on to them.
var metaSetters = map[string][][2]string{
	model.TypeMeta: {{"Kind", "value string"}, {"APIVersion", "value string"}},
	model.ObjectMeta: {
		{"Name", "value string"}, {"GenerateName", "value string"}, {"Namespace", "value string"}, {"UID", "value types.UID"},
		{"ResourceVersion", "value string"}, {"Generation", "value int64"}, {"CreationTimestamp", "value metav1.Time"},
		{"DeletionTimestamp", "value metav1.Time"}, {"DeletionGracePeriodSeconds", "value int64"},
		{"Labels", "entries map[string]string"}, {"Annotations", "entries map[string]string"},
		{"OwnerReferences", "values ...*applymetav1.OwnerReferenceApplyConfiguration"}, {"Finalizers", "values ...string"},
	},
}

// addSetters adds the With methods for the fields of a struct. Of two fields with one name, the first gets the method.
func (w applyWriter) addSetters(t *ApplyType, structure *model.Schema, at place) {
	add := func(setter Setter) {
		if !slices.ContainsFunc(t.Setters, func(other Setter) bool { return other.Name == setter.Name }) {
			t.Setters = append(t.Setters, setter)
		}
	}
	for _, field := range structure.Fields {
		if !field.Embedded {
			add(w.setter(field, at))
			continue
		}
		inner := w.embedded(field, at)
		switch id := field.Schema.GoID(); {
		case metaSetters[id] != nil && inner.isConfiguration:
			if id == model.TypeMeta {
				t.TypeMeta = inner.path
			} else if inner.prepare != "" && at.prepare == "" {
				t.ObjectMeta = inner.path
			}
			for _, setter := range metaSetters[id] {
				add(w.forwardingSetter(setter[0], setter[1], inner))
			}
		case field.Schema.GoStructure() != nil && id != model.ObjectMeta:
			w.addSetters(t, field.Schema.GoStructure(), inner)
		}
	}
}

func (w applyWriter) embedded(field *model.Field, outer place) place {
	typ, isPointer := w.file.ValueType(field.Schema), field.Schema.Pointer
	inner := place{prepare: outer.prepare}
	if outer.isConfiguration {
		typ, isPointer = w.valueType(field.Schema), !field.Inline()
		inner.isConfiguration = w.configuration(field.Schema) != ""
	}
	inner.path = outer.path + "." + typ[strings.LastIndexByte(typ, '.')+1:]
	if isPointer {
		inner.prepare += fmt.Sprintf("if %s == nil {\n%[1]s = new(%s)\n}\n", inner.path, typ)
	}
	return inner
}

func (w applyWriter) forwardingSetter(name, parameter string, to place) Setter {
	for alias, pkg := range map[string]model.Location{
		" types.": {ImportPath: "k8s.io/apimachinery/pkg/types"}, " metav1.": {ImportPath: model.MetaV1},
		"*applymetav1.": metaConfigurations,
	} {
		if strings.Contains(parameter, alias) {
			parameter = strings.Replace(parameter, alias[1:], w.file.ImportPackage(pkg)+".", 1)
			break
		}
	}
	argument, _, _ := strings.Cut(parameter, " ")
	doc := map[string]string{"value": "sets", "values": "adds to", "entries": "adds to"}[argument]
	if argument == "values" {
		argument += "..."
	}
	return Setter{name, doc, parameter, fmt.Sprintf("%s%s.With%s(%s)", to.prepare, to.path, name, argument)}
}

func (w applyWriter) setter(field *model.Field, at place) Setter {
	s, target := field.Schema, at.path+"."+field.GoName
	typ, held, configuration := w.file.ValueType(s), unnamed(s), ""
	if at.isConfiguration {
		typ, configuration = w.valueType(s), w.configuration(s)
	}
	setter := func(doc, parameter, format string) Setter {
		body := strings.NewReplacer("TARGET", target, "TYPE", typ).Replace(format)
		return Setter{field.GoName, doc, parameter, at.prepare + body}
	}
	const ensure = "if TARGET == nil {\nTARGET = TYPE{}\n}\n"
	isList := held != nil && held.Shape != model.Map
	switch {
	case isList && at.isConfiguration && held.Elem != nil && w.configuration(held.Elem) != "":
		format := ensure + "for _, value := range values {\nTARGET = append(TARGET, *value)\n}"
		if s.Pointer {
			throughPointer := strings.NewReplacer("TARGET = append(", "*TARGET = append(*", "= TYPE", "= &TYPE")
			format = throughPointer.Replace(format)
		}
		return setter("adds to", "values ...*"+typ[len("[]"):], format)
	case isList && !s.Pointer:
		return setter("adds to", "values ..."+w.elementType(held), ensure+"TARGET = append(TARGET, values...)")
	case held != nil && !s.Pointer:
		return setter("adds to", "entries "+typ, ensure+w.file.Import("maps")+".Copy(TARGET, entries)")
	case configuration != "":
		return setter("sets", "value *"+typ, "TARGET = value")
	case at.isConfiguration || s.Pointer:
		return setter("sets", "value "+typ, "TARGET = &value")
	}
	return setter("sets", "value "+typ, "TARGET = value")
}

func (w applyWriter) elementType(list *model.Schema) string {
	if list.Elem == nil {
		return "byte"
	}
	return w.file.Type(list.Elem)
}
