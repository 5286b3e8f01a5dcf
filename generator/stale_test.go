package generator

import (
	"path"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

const everyOutput = `kindsmith: v1
output:
  crd:
    - bases
    - {path: named, fileName: "crd-{singular}.{group}.yaml", style: yq}
    - {path: chart, fileName: "{kind}.yaml", helm: {if: .Values.crds}}
  kustomization: config
  jsonSchemas: schemas
  embed: true
  client: client
  docs: docs
  samples: samples
group: big-data.example.com
version: v2beta1
kinds:
  HDFSCluster2: {plural: stores, singular: store, description: A store., spec: {properties: {size: int32}}}
`

// A file that is not recognized would stay, as a user's copy does, when its kind or version leaves the spec.
func TestEveryGeneratedFileIsRecognizedOnceItIsStale(t *testing.T) {
	check := func(p *compile.Project, files []output.File) {
		withoutFiles := render.Target(p, nil)
		for _, file := range files {
			if !withoutFiles.CouldWrite(path.Base(file.Path), file.Content) {
				t.Errorf("%s: %s would be kept", p.Path, file.Path)
			}
		}
	}
	p := projecttest.Load(t, everyOutput)
	check(p, render.Files(p, render.Options{}))
	for _, name := range caseNames(t, specsDir) {
		// A user's own template may give a Markdown file any name, which nothing tells from that of a copy.
		if p, files := renderCase(t, specsDir, name); p.API.Output.Templates.Value == "" {
			check(p, files)
		}
	}
}
