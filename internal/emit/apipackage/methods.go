package apipackage

import (
	"strconv"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// Copy is the deep-copy methods of one type.
type Copy struct {
	Name string
	// Body is that of DeepCopyInto, from in to out.
	Body string
	// Collection is set for a slice or map, and Object for a runtime.Object.
	Collection, Object bool
}

func copiesData(pkg Package, _ *diag.List) any {
	var copies []Copy
	for _, t := range pkg.model.Types {
		if !gofile.HasCopyMethods(t) {
			continue
		}
		code, isCollection := pkg.file.Code(), !t.Opaque && t.Schema.IsGoCollection()
		if isCollection {
			code.CopyInside("*out", "in", t)
		} else {
			code.CopyInside("*out", "*in", t)
		}
		copies = append(copies, Copy{Name: t.Name, Body: code.String(), Collection: isCollection, Object: t.Kind != nil})
		if t.Kind != nil {
			code = pkg.file.Code()
			code.Line("*out = *in\nin.ListMeta.DeepCopyInto(&out.ListMeta)")
			code.Copy("out.Items", "in.Items", &model.Schema{Shape: model.List, Elem: use(t)})
			copies = append(copies, Copy{Name: t.Kind.ListName, Body: code.String(), Object: true})
		}
	}
	return struct {
		Package
		Copies []Copy
	}{pkg, copies}
}

// use is a plain use of a type.
func use(t *model.Type) *model.Schema {
	return &model.Schema{Shape: model.Ref, Type: t, Base: t.Schema}
}

// JSONMethods is the JSON methods of a struct that keeps unknown fields.
type JSONMethods struct {
	Name string
	// Embeds is set if an embedded type would promote its own methods.
	Embeds bool
	// Known are the quoted names of the properties.
	Known []string
}

func hasJSONMethods(t *model.Type) bool { return t.IsWideIntOrString() || t.KeepsUnknown }

func jsonData(pkg Package, _ *diag.List) any {
	data := struct {
		Package
		Structs []JSONMethods
		// WideIntOrString is the name of the package's 64-bit int-or-string, if it has one.
		WideIntOrString string
	}{Package: pkg}
	for _, t := range pkg.model.Types {
		if t.IsWideIntOrString() {
			data.WideIntOrString = t.Name
		} else if t.KeepsUnknown {
			methods := JSONMethods{Name: t.Name}
			for _, field := range t.Schema.Fields {
				methods.Embeds = methods.Embeds || field.Embedded && field.Schema.GoNamed().KeepsUnknown
			}
			for _, name := range t.Schema.PropertyNames() {
				methods.Known = append(methods.Known, strconv.Quote(name))
			}
			data.Structs = append(data.Structs, methods)
		}
	}
	return data
}
