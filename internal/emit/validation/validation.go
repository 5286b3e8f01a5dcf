// Package validation writes the validation package: the CRDs, and the functions that hand them to fixed/writepath.
// It reads only the CRDs, and the Go packages where the spec has any.
package validation

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const fileName = "zz_generated.validation.go"

// Emitter writes the validation package.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	if !api.NeedsValidation() {
		return nil
	}
	return []string{api.Output.Validation.Dir}
}

// Files implements emit.Emitter.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	names := paths(in)
	if names == nil {
		return nil
	}
	files := []output.File{{Path: names[0], Content: render([]emit.Wanted{{Input: in}}, diags)}}
	for _, crd := range in.CRDs {
		files = append(files, output.File{
			Path:    path.Join(in.API.Output.Validation.Dir, writepath.DefinitionOf(&crd.CustomResourceDefinition).File()),
			Content: []byte(jsonval.Text(embedded(in.API, crd.CRD).JSON())),
		})
	}
	return files
}

// SharedFiles implements emit.Sharer: specs that have one validation package are all validated by it.
func (Emitter) SharedFiles() []emit.SharedFile {
	return []emit.SharedFile{{Name: fileName, Paths: paths, Render: render}}
}

func paths(in emit.Input) []string {
	if !in.API.NeedsValidation() || len(in.CRDs) == 0 {
		return nil
	}
	return []string{path.Join(in.API.Output.Validation.Dir, fileName)}
}

// embedded returns a CRD as the package has it. Descriptions are most of its size, and only a server shows them.
func embedded(api *model.API, crd *openapi.CRD) *openapi.CRD {
	if api.Output.APIServer.Dir != "" {
		return crd
	}
	slim := &openapi.CRD{CustomResourceDefinition: crd.CustomResourceDefinition, Schemas: map[string]*openapi.Schema{}}
	for version, schema := range crd.Schemas {
		slim.Schemas[version] = schema.Transform(func(s *openapi.Schema) { s.Description = "" })
	}
	return slim
}

// packageData is what the template sees.
type packageData struct {
	// Name is that of the package, and WritePath that of the fixed one.
	Name, WritePath string
	// Adders are the AddToScheme functions of the versions.
	Adders      []string
	Definitions []writepath.Definition
}

func render(wanted []emit.Wanted, diags *diag.List) []byte {
	first := wanted[0]
	location := first.API.Output.Validation
	data := func(file *gofile.File, _ *diag.List) any {
		data := packageData{Name: location.Name, WritePath: file.ImportPackage(location.Below(fixed.WritePath))}
		// One kind or package may be in two specs while it moves from one to the other.
		packages, definitions := map[string]model.Location{}, map[string]writepath.Definition{}
		for _, by := range wanted {
			for _, pkg := range by.API.Packages {
				if len(pkg.Kinds) > 0 && !pkg.Internal && !by.API.FromCRDs {
					packages[pkg.ImportPath] = pkg.Location
				}
			}
			for _, crd := range by.CRDs {
				definitions[crd.Name] = writepath.DefinitionOf(&crd.CustomResourceDefinition)
			}
		}
		for _, importPath := range slices.Sorted(maps.Keys(packages)) {
			data.Adders = append(data.Adders, file.Name(packages[importPath], "AddToScheme"))
		}
		data.Definitions = slices.SortedFunc(maps.Values(definitions), func(a, b writepath.Definition) int {
			return cmp.Compare(a.File(), b.File())
		})
		return data
	}
	job := gofile.Job{Template: "validation.go.tmpl", Package: location, Name: fileName, Data: data}
	return first.RenderShared(job, first.API.Output.ValidationPos, diags)
}
