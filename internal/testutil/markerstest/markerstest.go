// Package markerstest runs controller-gen over generated packages, and compares its CRDs with kindsmith's.
package markerstest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"
	ctmarkers "sigs.k8s.io/controller-tools/pkg/markers"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Compare fails the test unless, for each project, controller-gen reads the packages without an error and builds
// equal CRDs once the patch of `eject` is applied. The packages have to be on the disk, in the module at dir.
func Compare(t *testing.T, dir string, projects ...*compile.Project) {
	t.Helper()
	var paths []string
	for _, p := range projects {
		for _, pkg := range p.API.Packages {
			paths = append(paths, pkg.ImportPath)
		}
	}
	// All in one load, so that Kubernetes' packages are read once.
	roots, err := loader.LoadRootsWithConfig(&packages.Config{Dir: dir}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	generator := ctcrd.Generator{AllowDangerousTypes: new(true), GenerateEmbeddedObjectMeta: new(true)}
	context := genall.GenerationContext{
		Collector: &ctmarkers.Collector{Registry: new(ctmarkers.Registry)},
		Checker:   &loader.TypeChecker{NodeFilters: []loader.NodeFilter{generator.CheckFilter()}},
	}
	if err := generator.RegisterMarkers(context.Collector.Registry); err != nil {
		t.Fatal(err)
	}
	for _, p := range projects {
		files := memory{}
		context.Roots, context.OutputRule = rootsOf(p, roots), files
		if err := generator.Generate(&context); err != nil {
			t.Errorf("%s: %v", p.Path, err)
		}
		for _, problem := range problems(p, context.Roots, files) {
			t.Errorf("%s: %s", p.Path, problem)
		}
	}
}

func rootsOf(p *compile.Project, all []*loader.Package) (roots []*loader.Package) {
	for _, pkg := range p.API.Packages {
		if i := slices.IndexFunc(all, func(root *loader.Package) bool { return root.PkgPath == pkg.ImportPath }); i >= 0 {
			roots = append(roots, all[i])
		}
	}
	return roots
}

func problems(p *compile.Project, roots []*loader.Package, files memory) (found []string) {
	for _, root := range roots {
		for _, err := range root.Errors {
			// controller-gen checks only some of a package, and itself ignores the type errors that follow.
			if err.Kind != packages.TypeError {
				found = append(found, "controller-gen: "+err.Error())
			}
		}
	}
	plan := markers.New(p.API)
	for _, definition := range p.CRDs {
		built := files[definition.FileName()]
		if built == nil {
			found = append(found, "controller-gen does not write "+definition.FileName())
			continue
		}
		patch := markers.Patch(definition, plan.Gaps(definition))
		// The patch also has to leave kindsmith's own CRD as it is.
		own := []byte(jsonval.Text(definition.JSON()))
		for source, text := range map[string][]byte{"controller-gen's": built.Bytes(), "kindsmith's": own} {
			patched, err := apply(text, patch)
			if err != nil {
				found = append(found, fmt.Sprintf("patching %s %s: %v", source, definition.FileName(), err))
				continue
			}
			for _, difference := range definition.Differences(patched) {
				found = append(found, fmt.Sprintf("%s %s, patched: %s", source, definition.FileName(), difference))
			}
		}
	}
	return found
}

func apply(text []byte, operations []any) (*openapi.CRD, error) {
	var patched jsonval.Object
	var err error
	if !json.Valid(text) {
		if text, err = yaml.YAMLToJSON(text); err != nil {
			return nil, err
		}
	}
	patch, err := jsonpatch.DecodePatch([]byte(jsonval.Text(operations)))
	if err == nil {
		text, err = patch.Apply(text)
	}
	if err == nil {
		err = utiljson.Unmarshal(text, &patched)
	}
	if err != nil {
		return nil, err
	}
	return openapi.DecodeCRD(patched)
}

// memory takes controller-gen's output, by file name.
type memory map[string]*file

type file struct{ bytes.Buffer }

func (*file) Close() error { return nil }

func (m memory) Open(_ *loader.Package, name string) (io.WriteCloser, error) {
	m[name] = new(file)
	return m[name], nil
}
