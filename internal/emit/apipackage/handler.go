package apipackage

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// handlerFile is the file of the install package that has the conversion webhook.
const handlerFile = "zz_generated.handler.go"

// Handler is the data of its template.
type Handler struct {
	Name       string
	Converters []Converter
}

// Converter is a kind, and the Go function that converts its JSON.
type Converter struct{ Group, Kind, Function string }

func handlerPaths(in emit.Input) []string {
	if !slices.ContainsFunc(in.API.Groups, (*model.Group).Converts) {
		return nil
	}
	return []string{handlerJob([]emit.Wanted{{Input: in}}).Path()}
}

func renderHandler(wanted []emit.Wanted, diags *diag.List) []byte {
	return renderShared(wanted[0], handlerJob(wanted), diags)
}

func handlerJob(wanted []emit.Wanted) gofile.Job {
	location := wanted[0].API.Output.Install
	data := func(file *gofile.File, _ *diag.List) any {
		handler := &Handler{Name: location.Name}
		for _, by := range wanted {
			for _, group := range by.API.Groups {
				for _, resource := range group.Resources {
					if resource.Converts {
						function := file.Name(group.Conversion, "ConvertJSON")
						handler.Converters = append(handler.Converters, Converter{group.Name, resource.Kind, function})
					}
				}
			}
		}
		slices.SortFunc(handler.Converters, func(a, b Converter) int {
			return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
		})
		return handler
	}
	return gofile.Job{Template: "install.handler.go.tmpl", Package: location, Name: handlerFile, Data: data}
}
