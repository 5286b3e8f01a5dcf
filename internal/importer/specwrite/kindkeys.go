package specwrite

import (
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// ResourceKeys returns the spec keys that hold for all versions of a kind, without those that have their default.
func ResourceKeys(kind string, crd *apiextensionsv1.CustomResourceDefinition) jsonval.Object {
	keys, names := jsonval.Object{}, crd.Spec.Names
	setText := func(key, value, usual string) {
		if value != "" && value != usual {
			keys[key] = value
		}
	}
	setText("plural", names.Plural, naming.Plural(kind))
	setText("singular", names.Singular, strings.ToLower(kind))
	setText("listKind", names.ListKind, kind+"List")
	setText("scope", string(crd.Spec.Scope), string(apiextensionsv1.NamespaceScoped))
	for key, list := range map[string][]string{"shortNames": names.ShortNames, "categories": names.Categories} {
		if len(list) > 0 {
			keys[key] = jsonval.List(list)
		}
	}
	for key, entries := range map[string]map[string]string{"labels": crd.Labels, "annotations": crd.Annotations} {
		if len(entries) > 0 {
			keys[key] = JSON(&entries)
		}
	}
	return keys
}

// VersionKeys returns the spec keys of one version of a kind, without its schema and those that have their default.
func VersionKeys(version apiextensionsv1.CustomResourceDefinitionVersion, isOnlyVersion bool) jsonval.Object {
	keys := jsonval.Object{}
	if !version.Served {
		keys["served"] = false
	}
	if version.Storage && !isOnlyVersion {
		keys["storage"] = true
	}
	if version.Deprecated {
		keys["deprecated"] = true
	}
	if version.DeprecationWarning != nil {
		keys["deprecationWarning"] = *version.DeprecationWarning
	}
	if sub := version.Subresources; sub != nil && (sub.Status != nil || sub.Scale != nil) {
		keys["subresources"] = JSON(sub)
	}
	var columns, paths []any
	for _, column := range version.AdditionalPrinterColumns {
		columns = append(columns, JSON(&column))
	}
	for _, field := range version.SelectableFields {
		paths = append(paths, field.JSONPath)
	}
	if columns != nil {
		keys["printerColumns"] = columns
	}
	if paths != nil {
		keys["selectableFields"] = paths
	}
	return keys
}

// JSON returns a struct or a map of the Kubernetes API as a JSON object.
func JSON[T any](value *T) jsonval.Object {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(value)
	if err != nil {
		// It fails only on Go types that JSON does not have.
		panic(err)
	}
	return object
}

// Version returns the entry of a CRD's versions that has a name. The CRD must have one.
func Version(crd *openapi.CRD, name string) apiextensionsv1.CustomResourceDefinitionVersion {
	hasName := func(version apiextensionsv1.CustomResourceDefinitionVersion) bool { return version.Name == name }
	return crd.Spec.Versions[slices.IndexFunc(crd.Spec.Versions, hasName)]
}
