package fromgo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// shownDifferences is how many differences a warning shows.
const shownDifferences = 5

// compareWithControllerGen compares the spec's CRDs with those that controller-gen's own code builds from the packages.
func (im *importer) compareWithControllerGen(built []*model.CRD) {
	resources := im.resources()
	var theirs []*openapi.CRD
	// Ejected code has more in it than controller-gen sees.
	if !im.isEjected() {
		im.progress("comparing with controller-gen")
		var err error
		if theirs, err = controllerGen(im.workDir, im.packages, resources); err != nil {
			kind := resources[len(theirs)][0]
			im.diags.Warnf(im.diagPos(kind.position()), codeCRD,
				"controller-gen cannot build the CRD of %s: %v", kind.Name, err).
				WithHint("%d of the %d CRDs were not compared with its output", len(resources)-len(theirs), len(resources))
		}
	}
	for i, versions := range resources {
		kind := versions[len(versions)-1]
		ours := built[slices.IndexFunc(built, func(c *model.CRD) bool {
			return c.Resource.Group == kind.pkg.group && c.Resource.Kind == kind.specName()
		})]
		stated := &openapi.CRD{CustomResourceDefinition: *ours.DeepCopy(), Schemas: ours.Schemas}
		if slices.ContainsFunc(versions, func(t *goType) bool { return t.unapproved }) {
			delete(stated.Annotations, apiextensionsv1.KubeAPIApprovedAnnotation)
		}
		stated.Spec.Conversion = nil
		if i < len(theirs) && im.compare(kind, "the one that controller-gen builds", theirs[i], stated) {
			im.result.Equal++
		}
	}
}

// compareWithFiles compares the CRDs of each set with the files that they replace, which another release of
// controller-gen may have written.
func (im *importer) compareWithFiles(loaded *compile.Project) {
	for _, versions := range im.resources() {
		if slices.ContainsFunc(versions, func(t *goType) bool { return t.unapproved }) {
			kind := versions[len(versions)-1]
			im.diags.Warnf(im.diagPos(kind.position()), codeCRD,
				"%s gets the annotation %s: unapproved", kind.Name, apiextensionsv1.KubeAPIApprovedAnnotation).
				WithHint("the server refuses its group without one: put the address of the approval in the spec")
		}
	}
	for i, set := range im.sets {
		for _, ours := range loaded.API.Output.Sets[i].CRDs {
			if set.CRD(ours.Name) == nil {
				versions := im.versionsOf(ours.CRD)
				im.diags.Warnf(im.diagPos(versions[len(versions)-1].position()), codeCRD,
					"%s has no CRD in %s, and gets one", ours.Resource.Kind, im.displayPath(set.Path)).
					WithHint("if it should have none, list the other kinds under the set's `kinds` in `output.crd`")
			}
		}
		for _, file := range set.Files {
			for _, old := range file.CRDs {
				ours := crdNamed(loaded.API.Output.Sets[i].CRDs, old.Name)
				if ours == nil {
					continue
				}
				if file.Chart != nil {
					old.ObjectMeta, old.Spec.Conversion = ours.ObjectMeta, ours.Spec.Conversion
				}
				versions := im.versionsOf(ours.CRD)
				im.compare(versions[len(versions)-1], im.displayPath(file.Path), old, ours.CRD)
			}
		}
	}
}

// compare reports how a kind's CRD differs from an old one. It is an error if something is lost.
func (im *importer) compare(kind *goType, oldName string, old, ours *openapi.CRD) (equal bool) {
	differences := old.Differences(ours)
	if len(differences) == 0 {
		return true
	}
	if lost := losses(old.Normalize(), ours.Normalize()); lost != nil {
		im.diags.Errorf(im.diagPos(kind.position()), codeLoss, "the CRD of %s would lose parts of %s", kind.Name, oldName).
			WithHint("%d in all:\n%s\n%s", len(lost), strings.Join(lost[:min(len(lost), shownDifferences)], "\n"), lossAdvice)
		return false
	}
	var lines []string
	for _, difference := range differences[:min(len(differences), shownDifferences)] {
		lines = append(lines, difference.String())
	}
	im.diags.Warnf(im.diagPos(kind.position()), codeCRD, "the CRD of %s differs from %s", kind.Name, oldName).
		WithHint("old against new, %d in all:\n%s", len(differences), strings.Join(lines, "\n"))
	return false
}

// controllerGen returns the CRD of each resource. With an error, it returns those before the one that failed.
func controllerGen(dir string, imported []*goPackage, resources [][]*goType) (crds []*openapi.CRD, err error) {
	// controller-gen panics on some source that it does not support.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it panics: %v", cause)
		}
	}()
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
	if err = cmp.Or(err, generator.RegisterMarkers(parser.Collector.Registry)); err != nil {
		return nil, err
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
			return crds, err
		}
		crds = append(crds, crd)
	}
	return crds, nil
}

func fromV1(definition apiextensionsv1.CustomResourceDefinition) (*openapi.CRD, error) {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&definition)
	if err != nil {
		return nil, err
	}
	return openapi.DecodeCRD(object)
}
