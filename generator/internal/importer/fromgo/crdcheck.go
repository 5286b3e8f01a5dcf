package fromgo

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// shownDifferences is how many differences a warning spells out.
const shownDifferences = 5

// checkCRDs compares the spec's CRDs with those that controller-gen's own code builds from the packages,
// and with the files that they replace, which other options or another release may have written.
func (im *importer) checkCRDs(built []*model.CRD, folder string) {
	resources := im.resources()
	var theirs []jsonval.Object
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
		stated := ours.Object
		if slices.ContainsFunc(versions, func(t *goType) bool { return t.unapproved }) {
			im.diags.Warnf(im.place(kind.position()), codeCRD, "%s gets the annotation %s: unapproved", kind.Name, apiextensionsv1.KubeAPIApprovedAnnotation).
				WithHint("the server refuses its group without one: put the address of the approval in the spec")
			stated = runtime.DeepCopyJSON(stated)
			delete(jsonval.Get[jsonval.Object](stated, "metadata", "annotations"), apiextensionsv1.KubeAPIApprovedAnnotation)
		}
		if i < len(theirs) && im.compare(kind, "the one that controller-gen builds", theirs[i], stated) {
			im.result.Equal++
		}
		file := filepath.Join(im.specDir, filepath.FromSlash(folder), ours.FileName())
		// What cannot be read as one CRD cannot be compared, and is listed for deletion all the same.
		if old, _ := (manifest.Reader{Sources: diag.Sources{}, Diags: new(diag.List)}).Read(file); len(old) == 1 && old[0].Node.Get("spec") != nil {
			im.compare(kind, im.shown(file), manifest.Authored(old[0]), ours.Object)
		}
	}
}

// compare warns unless a kind's CRD equals an old one.
func (im *importer) compare(kind *goType, oldName string, old, ours jsonval.Object) (equal bool) {
	differences := openapi.Differences(old, ours)
	if len(differences) == 0 {
		return true
	}
	var lines []string
	for _, difference := range differences[:min(len(differences), shownDifferences)] {
		lines = append(lines, difference.String())
	}
	im.diags.Warnf(im.place(kind.position()), codeCRD, "the CRD of %s differs from %s", kind.Name, oldName).
		WithHint("old against new, %d in all:\n%s", len(differences), strings.Join(lines, "\n"))
	return false
}

// controllerGen returns the CRD of each resource. It stops early where controller-gen gives up.
func controllerGen(dir string, imported []*goPackage, resources [][]*goType) (objects []jsonval.Object) {
	// It panics on some source that it does not support. The summary then counts fewer equal CRDs.
	defer func() { _ = recover() }()
	var generator ctcrd.Generator
	parser := &ctcrd.Parser{
		Collector: &markers.Collector{Registry: new(markers.Registry)}, Checker: &loader.TypeChecker{NodeFilters: []loader.NodeFilter{generator.CheckFilter()}},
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
		object, err := toObject(definition)
		if err != nil {
			break
		}
		objects = append(objects, object)
	}
	return objects
}

func toObject(value any) (object jsonval.Object, err error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("a marker's value is not JSON: %w", err)
	}
	err = utiljson.Unmarshal(data, &object)
	return object, err
}
