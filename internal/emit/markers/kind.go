package markers

import (
	"slices"
	"strings"

	"k8s.io/gengo/v2/namer"
	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Root marks a kind or a list, for which controller-gen writes DeepCopyObject.
const Root = "+kubebuilder:object:root=true"

// Package returns the markers of a package's doc.go.
func Package(pkg *model.Package) []string {
	lines := []string{"+kubebuilder:object:generate=true"}
	if pkg.Group == "" {
		return lines
	}
	lines = append(lines, "+groupName="+pkg.Group)
	if pkg.Internal {
		return append(lines, "+kubebuilder:skip")
	}
	if pkg.Name != pkg.Version {
		lines = append(lines, "+versionName="+pkg.Version)
	}
	// client-gen names a group's methods after its first label, which need not be an identifier.
	if label, _, _ := strings.Cut(pkg.Group, "."); label != naming.GroupPackage(pkg.Group) {
		lines = append(lines, "+groupGoName="+naming.Exported(label))
	}
	return lines
}

// kindMarkers returns the markers that describe a kind apart from its schema.
func kindMarkers(kind *model.Kind) []string {
	if kind.Type.Package.Internal {
		return []string{Root}
	}
	lines := []string{Root}
	lines = append(lines, resourceMarkers(kind)...)
	if kind.Storage && len(kind.Resource.Versions) > 1 {
		lines = append(lines, "+kubebuilder:storageversion")
	}
	if !kind.Served {
		lines = append(lines, "+kubebuilder:unservedversion")
	}
	if kind.Deprecated && kind.DeprecationWarning != nil {
		lines = append(lines, "+kubebuilder:deprecatedversion:warning="+argument(*kind.DeprecationWarning))
	} else if kind.Deprecated {
		lines = append(lines, "+kubebuilder:deprecatedversion")
	}
	if kind.HasStatusSubresource() {
		lines = append(lines, "+kubebuilder:subresource:status")
	}
	if scale := kind.Subresources["scale"]; scale != nil {
		lines = append(lines, "+kubebuilder:subresource:scale:"+
			arguments(scale, "specReplicasPath=specpath", "statusReplicasPath=statuspath", "labelSelectorPath=selectorpath"))
	}
	for _, column := range kind.Columns {
		lines = append(lines, "+kubebuilder:printcolumn:"+
			arguments(column.Value, "name", "type", "jsonPath=JSONPath", "format", "priority", "description"))
	}
	for _, field := range kind.SelectableFields {
		lines = append(lines, "+kubebuilder:selectablefield:JSONPath="+argument(field.Value))
	}
	return lines
}

// clientMarkers are for client-gen, lister-gen, informer-gen and applyconfiguration-gen.
func clientMarkers(kind *model.Kind) []string {
	lines := []string{"+genclient"}
	if !kind.Resource.Namespaced() {
		lines = append(lines, "+genclient:nonNamespaced")
	}
	if !kind.HasStatusSubresource() && kind.Type.Schema.Property("status") != nil {
		lines = append(lines, "+genclient:noStatus")
	}
	guessed := namer.NewAllLowercasePluralNamer(nil).Name(&types.Type{Name: types.Name{Name: kind.Type.Name}})
	if guessed != kind.Resource.Plural {
		lines = append(lines, "+resourceName="+kind.Resource.Plural)
	}
	return lines
}

// ClientMarkers returns every marker of a kind that says what its clients have.
func ClientMarkers(kind *model.Kind) []string {
	return slices.Concat(clientMarkers(kind), scaleMethods(kind), kind.Type.Markers)
}

// scaleMethods gives the clients of a kind with the scale subresource its methods, unless the spec declares its own.
func scaleMethods(kind *model.Kind) []string {
	isScale := func(line string) bool {
		return strings.HasPrefix(line, "+genclient:method=") && strings.Contains(line, "subresource=scale")
	}
	if kind.Subresources["scale"] == nil || slices.ContainsFunc(kind.Type.Markers, isScale) {
		return nil
	}
	const scale = "k8s.io/api/autoscaling/v1.Scale"
	return []string{
		"+genclient:method=GetScale,verb=get,subresource=scale,result=" + scale,
		"+genclient:method=UpdateScale,verb=update,subresource=scale,input=" + scale + ",result=" + scale,
	}
}

func resourceMarkers(kind *model.Kind) (lines []string) {
	resource := kind.Resource
	var names []string
	add := func(name string, values ...string) {
		if len(values) > 0 {
			names = append(names, name+"="+list(values))
		}
	}
	if resource.Plural != naming.Plural(kind.Type.Name) {
		add("path", resource.Plural)
	}
	if resource.Singular != strings.ToLower(kind.Type.Name) {
		add("singular", resource.Singular)
	}
	if !resource.Namespaced() {
		add("scope", resource.Scope)
	}
	add("shortName", resource.ShortNames...)
	add("categories", resource.Categories...)
	if names != nil {
		lines = append(lines, "+kubebuilder:resource:"+strings.Join(names, ","))
	}
	return slices.Concat(lines,
		metadataMarkers("labels", resource.Labels), metadataMarkers("annotations", resource.Annotations))
}

func metadataMarkers(name string, values jsonval.Object) (lines []string) {
	for _, key := range jsonval.Keys(values) {
		lines = append(lines, "+kubebuilder:metadata:"+name+"="+argument(key+"="+jsonval.Get[string](values[key])))
	}
	return lines
}

func list(values []string) string {
	formatted := make([]string, len(values))
	for i, value := range values {
		formatted[i] = argument(value)
	}
	return strings.Join(formatted, ";")
}
