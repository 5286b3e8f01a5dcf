// Package crds takes the validated CRDs, and gives their YAML files and a kustomization that lists them.
package crds

import (
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/output"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/generator/internal/util/parallel"
)

const kustomizationName = "kustomization.yaml"

// Emitter writes the CRDs.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string { return []string{api.Output.CRD} }

// Files returns a file for each CRD, and the kustomization if the spec asks for one.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	dir := in.API.Output.CRD
	if dir == "" {
		return nil
	}
	var encoder openapi.Encoder
	objects := make([]jsonval.Object, len(in.CRDs))
	for i, definition := range in.CRDs {
		objects[i] = encoder.CRD(definition.CRD)
	}
	var files []output.File
	for i, text := range parallel.Map(objects, yamldoc.NewBatch(objects).Marshal) {
		name := path.Join(dir, in.CRDs[i].FileName())
		files = append(files, output.File{Path: name, Content: append([]byte("---\n"), text...)})
	}
	for _, name := range kustomizationPaths(in) {
		files = append(files, output.File{Path: name, Content: kustomization([]emit.Wanted{{Input: in, Path: name}}, diags)})
	}
	return files
}

// SharedFiles implements emit.Sharer.
func (Emitter) SharedFiles() []emit.SharedFile {
	return []emit.SharedFile{{Name: kustomizationName, Paths: kustomizationPaths, Render: kustomization}}
}

func kustomizationPaths(in emit.Input) []string {
	if settings := in.API.Output; settings.Kustomization && settings.CRD != "" {
		return []string{path.Join(settings.CRD, kustomizationName)}
	}
	return nil
}

// kustomization lists the CRDs of the specs that share a directory.
func kustomization(wanted []emit.Wanted, _ *diag.List) []byte {
	var names []string
	for _, by := range wanted {
		for _, definition := range by.CRDs {
			names = append(names, definition.FileName())
		}
	}
	slices.Sort(names)
	return yamldoc.Marshal(jsonval.Object{
		"apiVersion": "kustomize.config.k8s.io/v1beta1",
		"kind":       "Kustomization",
		"resources":  jsonval.List(slices.Compact(names)),
	})
}
