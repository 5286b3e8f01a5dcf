package apipackage

import (
	"path"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// The files with which the install package embeds the CRDs.
const (
	embedTemplate = "zz_generated.crds.go.tmpl"
	embedCode     = "zz_generated.crds.go"
	embedData     = "zz_generated.crds.json"
)

// embedPaths returns a function that lists where a spec wants one of those files.
func embedPaths(name string) func(emit.Input) []string {
	return func(in emit.Input) []string {
		if !in.API.Output.Embed || len(in.API.Resources()) == 0 {
			return nil
		}
		return []string{path.Join(in.API.Output.Install.Dir, name)}
	}
}

func embedJob(api *model.API) gofile.Job {
	return gofile.Job{Template: embedTemplate, Package: api.Output.Install, Data: func(*gofile.File, *diag.List) any {
		return Install{Name: api.Output.Install.Name}
	}}
}

func renderEmbedCode(wanted []emit.Wanted, diags *diag.List) []byte {
	return renderShared(wanted[0], embedJob(wanted[0].API), diags)
}

// renderEmbedData writes the first set of each spec as a list, with a line for each CRD.
func renderEmbedData(wanted []emit.Wanted, _ *diag.List) []byte {
	var lines []string
	for _, by := range wanted {
		for _, definition := range by.API.Output.Sets[0].CRDs {
			lines = append(lines, "\n    "+jsonval.Text(definition.JSON()))
		}
	}
	return []byte("{\n  \"items\": [" + strings.Join(lines, ",") + "\n  ]\n}\n")
}
