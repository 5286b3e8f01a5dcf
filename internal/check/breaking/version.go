package breaking

import (
	"cmp"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

type crdVersion = apiextensionsv1.CustomResourceDefinitionVersion

// findVersion returns the version of a CRD with a name, or nil.
func findVersion(crd *openapi.CRD, name string) *crdVersion {
	for i := range crd.Spec.Versions {
		if crd.Spec.Versions[i].Name == name {
			return &crd.Spec.Versions[i]
		}
	}
	return nil
}

// versionPair is the old and the new state of a kind's version. after, schema and kind are nil if it was removed.
type versionPair struct {
	about             target
	before, after     *crdVersion
	oldSchema, schema *openapi.Schema
	oldKind, kind     *model.Kind
	resource          *model.Resource
}

// pos is the position of the first of the kind's keys that the spec states, or of the kind.
func (v versionPair) pos(keys ...string) diag.Pos {
	for _, key := range keys {
		if pos, stated := v.kind.KeyPos[key]; stated {
			return pos
		}
	}
	return v.kind.Pos
}

func (c *comparison) version(v versionPair) {
	if v.after == nil {
		if v.before.Storage {
			c.report(storedVersionRemoved, v.resource.Pos(""), v.about, "stored version %s was removed", v.before.Name)
		} else {
			c.report(versionRemoved, v.resource.Pos(""), v.about, "served version %s was removed", v.before.Name)
		}
		c.explainKinds(v.oldKind)
		return
	}
	if v.before.Served && !v.after.Served {
		c.report(versionRemoved, v.pos("served"), v.about, "the version is no longer served")
	}
	c.subresources(v)
	c.moves(v)
	for _, path := range missing(selectablePaths(v.before), selectablePaths(v.after)) {
		c.report(selectableFieldRemoved, v.pos("selectableFields"), v.about, "selectable field %s was removed", path)
	}
	c.schema(c.rootPair(v))
}

func selectablePaths(version *crdVersion) []string {
	var paths []string
	for _, field := range version.SelectableFields {
		paths = append(paths, field.JSONPath)
	}
	return paths
}

func (c *comparison) subresources(v versionPair) {
	none := &apiextensionsv1.CustomResourceSubresources{}
	before, after := cmp.Or(v.before.Subresources, none), cmp.Or(v.after.Subresources, none)
	pos := v.pos("subresources")
	switch {
	case before.Scale != nil && after.Scale == nil:
		c.report(subresourceRemoved, pos, v.about, "the scale subresource was removed")
	case before.Scale != nil:
		c.scale(v, before.Scale, after.Scale)
	}
	switch {
	case before.Status != nil && after.Status == nil:
		c.report(subresourceRemoved, pos, v.about, "the status subresource was removed")
	case before.Status == nil && after.Status != nil && v.oldSchema.Property("status") != nil:
		c.report(statusSplit, pos, v.about, "status became a subresource")
	}
}

func (c *comparison) scale(v versionPair, before, after *apiextensionsv1.CustomResourceSubresourceScale) {
	compare := func(key, old, now string) {
		if old != "" && old != now {
			c.report(scaleChanged, v.pos(key, "scale", "subresources"), v.about, "%s", describeChange(key, old, orNil(now)))
		}
	}
	if before.LabelSelectorPath != nil {
		compare("labelSelectorPath", *before.LabelSelectorPath, *cmp.Or(after.LabelSelectorPath, new("")))
	}
	compare("specReplicasPath", before.SpecReplicasPath, after.SpecReplicasPath)
	compare("statusReplicasPath", before.StatusReplicasPath, after.StatusReplicasPath)
}
