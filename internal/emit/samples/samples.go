// Package samples takes the CRDs of an API, and gives a minimal and a full sample of each kind and served version.
package samples

import (
	"path"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/sample"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Emitter writes the samples.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string { return []string{api.Output.Samples} }

// Files returns the samples of every served version, or nothing if output.samples is not set.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	if in.API.Output.Samples == "" {
		return nil
	}
	return parallel.Collect(in.CRDs, diags, func(c *model.CRD, diags *diag.List) []output.File {
		files, err := ofCRD(c, in.API.Output.Samples, diags)
		if err != nil {
			diags.Warnf(c.Resource.Pos(""), sample.NeedsExample, "%s has no samples: %v", c.Resource.Kind, err)
		}
		return files
	})
}

func ofCRD(c *model.CRD, dir string, diags *diag.List) ([]output.File, error) {
	validator := server.NewValidator(c.CRD, c.Target)
	var files []output.File
	for _, kind := range c.Resource.Versions {
		if !kind.Served {
			continue
		}
		builder, err := sample.NewBuilder(kind, c.Schemas[kind.Version()], validator, diags)
		if err != nil {
			return nil, err
		}
		minimal, full := builder.Samples()
		if minimal != nil {
			name := path.Join(dir, kind.Resource.Group+"_"+kind.Version()+"_"+strings.ToLower(kind.Resource.Kind))
			files = append(files, output.File{Path: name + "_minimal.yaml", Content: yamldoc.Marshal(minimal)},
				output.File{Path: name + "_full.yaml", Content: yamldoc.Marshal(full)})
		}
	}
	return files, nil
}
