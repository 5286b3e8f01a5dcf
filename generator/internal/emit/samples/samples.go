// Package samples takes the CRDs of an API, and gives a minimal and a full sample of each kind and served version.
//
// It builds values from the leaves up, and validates each with the API server's own code. So every sample is valid,
// and a failure can be reported at its position in the spec.
package samples

import (
	"fmt"
	"path"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/server"
	"github.com/kindsmith/kindsmith/generator/internal/output"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/parallel"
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
			diags.Warnf(c.Resource.Pos(""), NeedsExample, "%s has no samples: %v", c.Resource.Kind, err)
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
		root, err := newRoot(kind, c.Schemas[kind.Version()], validator, diags)
		if err != nil {
			return nil, err
		}
		for _, v := range []variant{minimal, full} {
			found := root.value(v)
			if !found.ok() {
				found.report(fmt.Sprintf("%s %s has no samples", c.Resource.Kind, kind.Version()))
				break
			}
			name := path.Join(dir, fileName(kind, v))
			files = append(files, output.File{Path: name, Content: yamldoc.Marshal(found.value)})
		}
	}
	return files, nil
}

func fileName(kind *model.Kind, v variant) string {
	return fmt.Sprintf("%s_%s_%s_%s.yaml", kind.Resource.Group, kind.Version(), strings.ToLower(kind.Resource.Kind), v)
}
