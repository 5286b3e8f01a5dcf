package apipackage

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
)

// handlerFile is the file of the install package that has the conversion webhook.
const handlerFile = "zz_generated.handler.go"

// Handler is the data of its template.
type Handler struct {
	// Name is that of the package, and Converter that of the engine's.
	Name, Converter string
	// Tables has the table of each conversion package.
	Tables []string
	// Validators has, for a table, the function that validates its hidden fields.
	Validators map[string]string
}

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
		handler := &Handler{Name: location.Name, Validators: map[string]string{}}
		handler.Converter = file.ImportPackage(wanted[0].API.FixedPackages()[fixed.Converter])
		var packages []model.Location
		for _, by := range wanted {
			for _, group := range by.API.Groups {
				if group.Converts() {
					packages = append(packages, group.Conversion)
				}
				if slices.ContainsFunc(group.Resources, (*model.Resource).HidesFields) {
					validate := file.Name(by.API.Output.Validation, "Kinds.ValidateConverted")
					handler.Validators[file.Name(group.Conversion, "Table")] = validate
				}
			}
		}
		slices.SortFunc(packages, func(a, b model.Location) int { return cmp.Compare(a.ImportPath, b.ImportPath) })
		for _, pkg := range packages {
			handler.Tables = append(handler.Tables, file.Name(pkg, "Table"))
		}
		return handler
	}
	return gofile.Job{Template: "install.webhook.go.tmpl", Package: location, Name: handlerFile, Data: data}
}
