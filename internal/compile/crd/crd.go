// Package crd takes the model, and gives its CustomResourceDefinitions. It runs the API server's own validation on
// each, and reports the errors at the lines of the spec.
package crd

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Build makes the CRD of each resource that is not broken. Check validates them.
func Build(api *model.API, diags *diag.List) []*model.CRD {
	var crds []*model.CRD
	e := expand.New(api)
	for _, resource := range api.Resources() {
		if resource.Broken() {
			continue
		}
		var versions []any
		schemas := map[string]*openapi.Schema{}
		for _, kind := range sortedVersions(resource) {
			schema, exceeded := e.Kind(kind)
			if exceeded != "" {
				diags.Errorf(kind.Pos, diag.Limit, "the expanded schema of %s is past %s", resource.Kind, exceeded).
					WithHint("look for types that repeat each other at every level, or a large maxDepth")
				return nil
			}
			versions = append(versions, versionObject(kind))
			schemas[kind.Version()] = schema
		}
		definition, err := openapi.DecodeCRD(crdObject(resource, versions))
		if err != nil {
			reportUnreadable(resource, err, diags)
			continue
		}
		definition.Schemas = schemas
		crds = append(crds, &model.CRD{CRD: definition, Resource: resource, Target: api.Target})
	}
	return crds
}

// sortedVersions has the versions in the order of the CRD.
func sortedVersions(resource *model.Resource) []*model.Kind {
	byName := func(a, b *model.Kind) int { return cmp.Compare(a.Version(), b.Version()) }
	return slices.SortedFunc(slices.Values(resource.Versions), byName)
}

func crdObject(resource *model.Resource, versions []any) jsonval.Object {
	metadata := jsonval.Object{"name": resource.Name()}
	setObject(metadata, "labels", resource.Labels)
	setObject(metadata, "annotations", resource.Annotations)
	names := jsonval.Object{
		"kind": resource.Kind, "listKind": resource.ListKind, "plural": resource.Plural, "singular": resource.Singular,
	}
	setList(names, "shortNames", resource.ShortNames)
	setList(names, "categories", resource.Categories)
	spec := jsonval.Object{"group": resource.Group, "names": names, "scope": resource.Scope, "versions": versions}
	setObject(spec, "conversion", resource.Conversion)
	return jsonval.Object{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": metadata, "spec": spec,
	}
}

func versionObject(kind *model.Kind) jsonval.Object {
	object := jsonval.Object{"name": kind.Version(), "served": kind.Served, "storage": kind.Storage}
	if kind.Deprecated {
		object["deprecated"] = true
	}
	if kind.DeprecationWarning != nil {
		object["deprecationWarning"] = *kind.DeprecationWarning
	}
	var columns, selectable []jsonval.Object
	for _, column := range kind.Columns {
		columns = append(columns, column.Value)
	}
	for _, path := range kind.SelectableFields {
		selectable = append(selectable, jsonval.Object{"jsonPath": path.Value})
	}
	setList(object, "additionalPrinterColumns", columns)
	setList(object, "selectableFields", selectable)
	setObject(object, "subresources", kind.Subresources)
	if len(columns) > 0 && len(kind.Subresources) == 0 {
		// controller-gen writes this too.
		object["subresources"] = jsonval.Object{}
	}
	return object
}

func setObject(parent jsonval.Object, key string, value jsonval.Object) {
	if len(value) > 0 {
		parent[key] = value
	}
}

func setList[T any](parent jsonval.Object, key string, items []T) {
	if len(items) > 0 {
		parent[key] = jsonval.List(items)
	}
}
