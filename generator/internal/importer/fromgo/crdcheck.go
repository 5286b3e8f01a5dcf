package fromgo

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/generator/internal/crd"
	"github.com/kindsmith/kindsmith/generator/internal/gotypes"
	"github.com/kindsmith/kindsmith/generator/internal/jsonval"
)

// shownDifferences is how many differences a warning spells out.
const shownDifferences = 5

// checkCRDs compares the spec's CRDs with those that controller-gen's own code builds from the packages.
func (im *importer) checkCRDs(built []*crd.CRD) {
	if slices.ContainsFunc(im.packages, (*goPackage).hasRemainder) {
		// Ejected code has more in it than controller-gen sees.
		return
	}
	im.progress("comparing with controller-gen")
	var paths []string
	for _, pkg := range im.packages {
		paths = append(paths, pkg.Path)
	}
	resources := im.resources()
	for i, theirs := range controllerGen(im.workDir, paths, resources) {
		kind := resources[i][len(resources[i])-1]
		ours := built[slices.IndexFunc(built, func(c *crd.CRD) bool { return c.Resource.Group == kind.pkg.group && c.Resource.Kind == kind.specName() })]
		differences := crd.Differences(theirs, ours.Object)
		if len(differences) == 0 {
			im.result.Equal++
			continue
		}
		var lines []string
		for _, difference := range differences[:min(len(differences), shownDifferences)] {
			lines = append(lines, difference.String())
		}
		im.diags.Warnf(im.place(kind.position()), codeCRD, "the CRD of %s is not the one that controller-gen builds", kind.Name).
			WithHint("controller-gen's first, %d in all:\n%s", len(differences), strings.Join(lines, "\n"))
	}
}

func (p *goPackage) hasRemainder() bool {
	for _, file := range p.Files {
		for _, group := range file.Comments {
			if slices.ContainsFunc(gotypes.Markers(p.Fset, group), func(m gotypes.Marker) bool { return strings.HasPrefix(m.Text, gotypes.RemainderMarker) }) {
				return true
			}
		}
	}
	return false
}

// controllerGen returns the CRD of each resource. It stops early where controller-gen gives up.
func controllerGen(dir string, paths []string, resources [][]*goType) (objects []jsonval.Object) {
	// It panics on some source that it does not support. The summary then counts fewer equal CRDs.
	defer func() { _ = recover() }()
	var generator ctcrd.Generator
	parser := &ctcrd.Parser{
		Collector: &markers.Collector{Registry: new(markers.Registry)}, Checker: &loader.TypeChecker{NodeFilters: []loader.NodeFilter{generator.CheckFilter()}},
		AllowDangerousTypes: true, GenerateEmbeddedObjectMeta: true, IgnoreUnexportedFields: true,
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
