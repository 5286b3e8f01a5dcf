package render

import (
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/output"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/generator/internal/util/parallel"
)

const kustomizationName = "kustomization.yaml"

// crdFiles returns a file for each CRD, and the kustomization if the spec asks for one.
func crdFiles(p *compile.Project) []output.File {
	if p.API.Output.CRD == "" {
		return nil
	}
	objects := make([]jsonval.Object, len(p.CRDs))
	for i, definition := range p.CRDs {
		objects[i] = definition.Object
	}
	batch := yamldoc.NewBatch(objects)
	files := parallel.Map(p.CRDs, func(definition *model.CRD) output.File {
		return output.File{Path: path.Join(p.API.Output.CRD, definition.FileName()), Content: append([]byte("---\n"), batch.Marshal(definition.Object)...)}
	})
	if name := kustomizationPath(p); name != "" {
		files = append(files, output.File{Path: name, Content: kustomization([]*compile.Project{p})})
	}
	return files
}

// kustomizationPath is empty if the project has no kustomization.
func kustomizationPath(p *compile.Project) string {
	if settings := p.API.Output; settings.Kustomization && settings.CRD != "" {
		return path.Join(settings.CRD, kustomizationName)
	}
	return ""
}

// kustomization lists the CRDs of projects that share a folder.
func kustomization(projects []*compile.Project) []byte {
	var names []string
	for _, p := range projects {
		for _, definition := range p.CRDs {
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
