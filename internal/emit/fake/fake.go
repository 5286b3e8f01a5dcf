// Package fake writes the package of the fake client, which hands the validation package and the conversions to
// fixed/fakeserver and fixed/fakeclient.
package fake

import (
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

const fileName = "zz_generated.fake.go"

// Emitter writes the package of the fake client.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string { return []string{api.Output.Fake.Dir} }

// Files implements emit.Emitter.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	names := paths(in)
	if names == nil {
		return nil
	}
	return []output.File{{Path: names[0], Content: render([]emit.Wanted{{Input: in}}, diags)}}
}

// SharedFiles implements emit.Sharer: specs that have one fake are all served by it.
func (Emitter) SharedFiles() []emit.SharedFile {
	return []emit.SharedFile{{Name: fileName, Paths: paths, Render: render}}
}

func paths(in emit.Input) []string {
	if in.API.Output.Fake.Dir == "" || len(in.CRDs) == 0 {
		return nil
	}
	return []string{path.Join(in.API.Output.Fake.Dir, fileName)}
}

// packageData is what the template sees.
type packageData struct {
	// Name is that of the package, and the others are those under which the file knows the fixed packages.
	Name, Client, Server, Converter string
	// Kinds is that variable of the validation package.
	Kinds string
	// Tables has the table of each conversion package.
	Tables []string
}

func render(wanted []emit.Wanted, diags *diag.List) []byte {
	first := wanted[0].API
	for _, by := range wanted {
		checkShared(first, by.API, diags)
	}
	data := func(file *gofile.File, _ *diag.List) any {
		packages := first.FixedPackages()
		data := packageData{
			Name: first.Output.Fake.Name, Kinds: file.Name(first.Output.Validation, "Kinds"),
			Client: file.ImportPackage(packages[fixed.FakeClient]), Server: file.ImportPackage(packages[fixed.FakeServer]),
		}
		for _, by := range wanted {
			for _, group := range by.API.Groups {
				if group.Converts() {
					data.Converter = file.ImportPackage(by.API.FixedPackages()[fixed.Converter])
					data.Tables = append(data.Tables, file.Name(group.Conversion, "Table"))
				}
			}
		}
		slices.Sort(data.Tables)
		data.Tables = slices.Compact(data.Tables)
		return data
	}
	job := gofile.Job{
		Template: "fake.go.tmpl", Package: first.Output.Fake, Name: fileName, Data: data,
		Reserved: []string{"api", "conversionOf", "table", "kinds", "kind", "admit", "validate", "scheme", "objects"},
	}
	return wanted[0].RenderShared(job, first.Output.ValidationPos, diags)
}

// checkShared reports two specs of one fake whose fixed packages, and so whose types, would differ.
func checkShared(first, other *model.API, diags *diag.List) {
	for _, name := range []string{fixed.WritePath, fixed.Converter} {
		a, b := first.FixedPackages()[name].ImportPath, other.FixedPackages()[name].ImportPath
		if a != "" && b != "" && a != b {
			diags.Errorf(other.Output.ValidationPos, diag.OutputPath, "the specs of one fake have both %s and %s", a, b).
				WithHint("give each spec its own `output.fake`, or give them the same `output.go` and `output.validation`")
		}
	}
}
