package fromgo

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/manifest"
)

// shownDifferences is how many differences a warning shows.
const shownDifferences = 5

// checkCRDs compares the spec's CRDs with those that controller-gen's own code builds from the packages,
// and with the files that they replace, which other options or another release may have written.
func (im *importer) checkCRDs(built []*model.CRD, outDir string) {
	resources := im.resources()
	var theirs []*openapi.CRD
	// Ejected code has more in it than controller-gen sees.
	if !slices.ContainsFunc(im.packages, (*goPackage).hasRemainder) {
		im.progress("comparing with controller-gen")
		theirs = controllerGen(im.workDir, im.packages, resources)
	}
	for i, versions := range resources {
		kind := versions[len(versions)-1]
		ours := built[slices.IndexFunc(built, func(c *model.CRD) bool {
			return c.Resource.Group == kind.pkg.group && c.Resource.Kind == kind.specName()
		})]
		stated := ours.CRD
		if slices.ContainsFunc(versions, func(t *goType) bool { return t.unapproved }) {
			im.diags.Warnf(im.diagPos(kind.position()), codeCRD,
				"%s gets the annotation %s: unapproved", kind.Name, apiextensionsv1.KubeAPIApprovedAnnotation).
				WithHint("the server refuses its group without one: put the address of the approval in the spec")
			stated = &openapi.CRD{CustomResourceDefinition: *ours.DeepCopy(), Schemas: ours.Schemas}
			delete(stated.Annotations, apiextensionsv1.KubeAPIApprovedAnnotation)
		}
		if i < len(theirs) && im.compare(kind, "the one that controller-gen builds", theirs[i], stated) {
			im.result.Equal++
		}
		file := filepath.Join(im.specDir, filepath.FromSlash(outDir), ours.FileName())
		if old := readCRD(file); old != nil {
			im.compare(kind, im.displayPath(file), old, ours.CRD)
		}
	}
}

// readCRD returns nil unless a file holds one CRD. Any other file cannot be compared, and is still listed for deletion.
func readCRD(file string) *openapi.CRD {
	objects, _ := manifest.Reader{Sources: diag.Sources{}, Diags: new(diag.List)}.Read(file)
	if len(objects) != 1 || objects[0].Node.Get("spec") == nil {
		return nil
	}
	crd, _ := openapi.DecodeCRD(manifest.Authored(objects[0]))
	return crd
}

// compare warns unless a kind's CRD equals an old one.
func (im *importer) compare(kind *goType, oldName string, old, ours *openapi.CRD) (equal bool) {
	differences := old.Differences(ours)
	if len(differences) == 0 {
		return true
	}
	var lines []string
	for _, difference := range differences[:min(len(differences), shownDifferences)] {
		lines = append(lines, difference.String())
	}
	im.diags.Warnf(im.diagPos(kind.position()), codeCRD, "the CRD of %s differs from %s", kind.Name, oldName).
		WithHint("old against new, %d in all:\n%s", len(differences), strings.Join(lines, "\n"))
	return false
}

// controllerGen returns the CRD of each resource. It stops early where controller-gen gives up.
func controllerGen(dir string, imported []*goPackage, resources [][]*goType) (crds []*openapi.CRD) {
	// It panics on some source that it does not support. The summary then counts fewer equal CRDs.
	defer func() { _ = recover() }()
	var generator ctcrd.Generator
	parser := &ctcrd.Parser{
		Collector:           &markers.Collector{Registry: new(markers.Registry)},
		Checker:             &loader.TypeChecker{NodeFilters: []loader.NodeFilter{generator.CheckFilter()}},
		AllowDangerousTypes: true, GenerateEmbeddedObjectMeta: true, IgnoreUnexportedFields: true,
	}
	var paths []string
	for _, pkg := range imported {
		paths = append(paths, pkg.Path)
	}
	roots, err := loader.LoadRootsWithConfig(&packages.Config{Dir: dir}, paths...)
	if err != nil || generator.RegisterMarkers(parser.Collector.Registry) != nil {
		return nil
	}
	ctcrd.AddKnownTypes(parser)
	for _, root := range roots {
		parser.NeedPackage(root)
	}
	for _, versions := range resources {
		id := schema.GroupKind{Group: versions[0].pkg.group, Kind: versions[0].Name}
		parser.NeedCRDFor(id, nil)
		definition := parser.CustomResourceDefinitions[id]
		ctcrd.FixTopLevelMetadata(definition)
		crd, err := fromV1(definition)
		if err != nil {
			break
		}
		crds = append(crds, crd)
	}
	return crds
}

func fromV1(definition apiextensionsv1.CustomResourceDefinition) (*openapi.CRD, error) {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&definition)
	if err != nil {
		return nil, err
	}
	return openapi.DecodeCRD(object)
}
