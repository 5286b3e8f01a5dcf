package fromgo

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// resources returns each kind's versions, from the oldest to the newest.
func (im *importer) resources() [][]*goType {
	var resources [][]*goType
	for _, pkg := range im.packages {
		for _, kind := range pkg.kinds() {
			i := slices.IndexFunc(resources, func(known []*goType) bool {
				return known[0].specName() == kind.specName() && known[0].pkg.group == pkg.group
			})
			if i < 0 {
				i, resources = len(resources), append(resources, nil)
			}
			resources[i] = append(resources[i], kind)
		}
	}
	return resources
}

// versionsOf returns the versions of the kind that a CRD defines. The kind must be one of the import's.
func (im *importer) versionsOf(crd *openapi.CRD) []*goType {
	resources := im.resources()
	return resources[slices.IndexFunc(resources, func(versions []*goType) bool {
		return versions[0].pkg.group == crd.Spec.Group && versions[0].specName() == crd.Spec.Names.Kind
	})]
}

// storageVersion returns the version of a kind that states what belongs to all its versions.
func storageVersion(versions []*goType) *goType {
	return versions[max(slices.IndexFunc(versions, func(kind *goType) bool { return kind.node.Get("storage") != nil }), 0)]
}

// completeKinds turns the struct of each version of a kind into an entry of `kinds`.
func (im *importer) completeKinds(versions []*goType) {
	var definition apiextensionsv1.CustomResourceDefinition
	for _, kind := range versions {
		version := apiextensionsv1.CustomResourceDefinitionVersion{Name: kind.pkg.version, Served: true}
		definition.Spec.Versions = append(definition.Spec.Versions, version)
		im.applyMarkers(kind, &definition)
	}
	storage := versions[len(versions)-1]
	for i, kind := range versions {
		if kind.Irregular != "" {
			im.diags.Warnf(im.diagPos(kind.position()), codeGoAPI,
				"a spec cannot declare %s exactly: %s", kind.Name, kind.Irregular)
		}
		im.liftRootFields(kind)
		setVersionKeys(kind.node, definition.Spec.Versions[i], len(versions) == 1)
		if definition.Spec.Versions[i].Storage {
			storage = kind
		}
	}
	setDefaults(storage.node, specwrite.ResourceKeys(storage.specName(), &definition))
	im.markUnapproved(storage)
	// A package that is replaced gains no conversion code, unless it was ejected from a spec that had some.
	isNew := storage.pkg.inPlace && !im.isEjected()
	if len(versions) > 1 && (isNew || slices.ContainsFunc(versions, (*goType).convertsItself)) {
		storage.node.Ensure("go").Set("conversion", yamldoc.FromJSON(false))
	}
}

// markUnapproved adds the annotation without which the server refuses a kind of Kubernetes' own domains.
// Many projects add it after controller-gen, so their Go source does not have it.
func (im *importer) markUnapproved(kind *goType) {
	const annotation = apiextensionsv1.KubeAPIApprovedAnnotation
	kind.unapproved = apihelpers.IsProtectedCommunityGroup(kind.pkg.group) &&
		kind.node.Get("annotations", annotation) == nil
	if kind.unapproved {
		setDefault(kind.node.Ensure("annotations"), annotation, "unapproved")
	}
}

// applyMarkers lets controller-gen's own markers fill in the CRD.
func (im *importer) applyMarkers(kind *goType, definition *apiextensionsv1.CustomResourceDefinition) {
	for _, marker := range kind.markers.Known {
		var err error
		switch value := marker.Value.(type) {
		case ctcrd.SpecMarker:
			err = value.ApplyToCRD(&definition.Spec, kind.pkg.version)
		case ctcrd.Marker:
			err = value.ApplyToCRD(definition, kind.pkg.version)
		}
		if err != nil {
			im.diags.Errorf(im.diagPos(marker.Line.Pos), codeSource, "%v", err)
		}
	}
}

// convertsItself reports whether the kind has controller-runtime's conversion methods, or functions from
// conversion-gen.
func (t *goType) convertsItself() bool {
	if methods := t.pkg.Types[t.Name].Methods; methods["Hub"] != nil || methods["ConvertTo"] != nil {
		return true
	}
	return t.pkg.Functions["RegisterConversions"] != nil
}

// liftRootFields removes the fields that every kind has, and gives spec and status their own keys.
func (im *importer) liftRootFields(kind *goType) {
	node, properties := kind.node, kind.node.Ensure("properties")
	if embeds := node.Get("embeds"); embeds != nil {
		embeds.Items = slices.DeleteFunc(embeds.Items, func(item *yamldoc.Node) bool {
			return item.Get("type").String() == model.TypeMeta
		})
	}
	switch metadata := properties.Get("metadata"); {
	case metadata == nil:
		im.diags.Errorf(im.diagPos(kind.position()), codeSource, "%s does not hold its ObjectMeta as metadata", kind.Name).
			WithHint("tag it `json:\"metadata,omitempty\"`")
	case metadata.Get("required").JSON() == true:
		node.Set("required", yamldoc.FromJSON([]any{"metadata"}))
	}
	if kind.markers.Remainder.Get("properties", "metadata") == nil {
		properties.Delete("metadata")
	}
	node.Delete("kind")
	if kind.specName() != kind.Name {
		setDefault(node.Ensure("go"), "name", kind.Name)
	}
	if node.Get("type").String() == "object" {
		node.Delete("type")
	}
	specwrite.LiftSpecAndStatus(node)
	specwrite.DropEmpty(node, "embeds")
}

func setVersionKeys(node *yamldoc.Node, version apiextensionsv1.CustomResourceDefinitionVersion, isOnlyVersion bool) {
	setDefaults(node, specwrite.VersionKeys(version, isOnlyVersion))
	for _, column := range node.Get("printerColumns").Elements() {
		specwrite.SortKeys(column, []string{"name", "type", "jsonPath", "format", "priority", "description"})
	}
}

func setDefaults(node *yamldoc.Node, keys jsonval.Object) {
	for _, key := range jsonval.Keys(keys) {
		setDefault(node, key, keys[key])
	}
}

// setDefault sets a key unless the value is nil or a +kindsmith:spec marker has set it.
func setDefault(node *yamldoc.Node, key string, value any) {
	if value != nil && node.Get(key) == nil {
		node.Set(key, yamldoc.FromJSON(value))
	}
}
