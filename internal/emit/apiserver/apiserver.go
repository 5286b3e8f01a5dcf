// Package apiserver writes the package of an aggregated API server, which hands the kinds to fixed/aggregated, and the
// objects that register that server with a cluster.
package apiserver

import (
	"path"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// Emitter writes the package and the manifests.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	if api.Output.APIServer.Dir == "" {
		return nil
	}
	return []string{api.Output.APIServer.Dir, path.Dir(api.Output.APIServer.Manifests)}
}

// Files implements emit.Emitter.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	server := in.API.Output.APIServer
	if server.Dir == "" || len(in.CRDs) == 0 {
		return nil
	}
	job := gofile.Job{
		Template: "apiserver.go.tmpl", Package: server.Location, Name: "zz_generated.apiserver.go",
		Data: func(file *gofile.File, diags *diag.List) any { return newPackageData(in, file, diags) },
	}
	posOf := func(string) diag.Pos { return server.Pos }
	files := in.Templates.RenderBesideUserCode(in.Dir, []gofile.Job{job}, posOf, diags)
	return append(files, output.File{Path: server.Manifests, Content: manifests(server, in.CRDs)})
}

// packageData is what the template sees.
type packageData struct {
	// Name is that of the package. Aggregated and Converter are those of fixed packages.
	Name, Aggregated, Converter string
	// WritePath and AddToScheme are Go expressions.
	WritePath, AddToScheme string
	Protobuf               bool
	Kinds                  []kindData
}

// kindData is a kind, with the Go expression of its conversion table, if it has one.
type kindData struct{ Group, Kind, Table string }

func newPackageData(in emit.Input, file *gofile.File, diags *diag.List) packageData {
	out, packages := in.API.Output, in.API.FixedPackages()
	data := packageData{
		Name: out.APIServer.Name, Aggregated: file.ImportPackage(packages[fixed.Aggregated]), Protobuf: out.Protobuf,
		WritePath: file.Name(out.Validation, "Kinds"), AddToScheme: file.Name(out.Install, "AddToScheme"),
	}
	isServed := map[string]bool{}
	for _, crd := range in.CRDs {
		isServed[crd.Name] = true
	}
	for _, group := range in.API.Groups {
		for _, resource := range group.Resources {
			kind := kindData{Group: group.Name, Kind: resource.Kind}
			switch {
			case !isServed[resource.Name()]:
				continue
			case len(resource.Versions) == 1:
			case resource.Converts:
				kind.Table, data.Converter = file.Name(group.Conversion, "Table"), file.ImportPackage(packages[fixed.Converter])
			case resource.Conversion["strategy"] == "Webhook":
				diags.Errorf(resource.Pos("conversion"), diag.Conflict,
					"the aggregated server cannot convert %s, whose conversions are not generated", resource.Kind).
					WithHint("remove `go: {conversion: false}`, and write hooks for what needs code")
			}
			data.Kinds = append(data.Kinds, kind)
		}
	}
	return data
}
