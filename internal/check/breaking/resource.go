package breaking

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// successor returns the CRD that has the kind of an old one, or else its plural, or nil.
func successor(before *openapi.CRD, crds []*model.CRD) *model.CRD {
	var samePlural *model.CRD
	for _, candidate := range crds {
		switch resource := candidate.Resource; {
		case resource.Group != before.Spec.Group:
		case resource.Kind == before.Spec.Names.Kind:
			return candidate
		case resource.Plural == before.Spec.Names.Plural:
			samePlural = candidate
		}
	}
	return samePlural
}

// kindsOf returns the versions of a CRD in a model, which may be nil.
func kindsOf(api *model.API, crd *openapi.CRD) []*model.Kind {
	if api == nil {
		return nil
	}
	for _, resource := range api.Resources() {
		if resource.Group == crd.Spec.Group && resource.Kind == crd.Spec.Names.Kind {
			return resource.Versions
		}
	}
	return nil
}

func findKind(kinds []*model.Kind, version string) *model.Kind {
	if i := slices.IndexFunc(kinds, func(k *model.Kind) bool { return k.Version() == version }); i >= 0 {
		return kinds[i]
	}
	return nil
}

// resource compares an old CRD with its successor.
func (c *comparison) resource(before *openapi.CRD) {
	group, kind := before.Spec.Group, before.Spec.Names.Kind
	// Clients and stored objects depend on no other version.
	inUse := slices.DeleteFunc(slices.Clone(before.Spec.Versions), func(v crdVersion) bool {
		return !v.Served && !v.Storage
	})
	mayBreak := every(inUse, func(v crdVersion) bool { return c.mayBreak(nil, v.Name) })

	subject := diag.Subject{Group: group, Kind: kind}
	oldKinds := kindsOf(c.old.API, before)
	next := successor(before, c.project.CRDs)
	if next == nil {
		pos := c.old.positions[before.Name].Or(c.groupPos(group))
		c.report(kindRemoved, pos, target{name: group, mayBreak: mayBreak, resource: subject}, "kind %s was removed", kind)
		c.explainKinds(oldKinds...)
		return
	}
	if next.Resource.Kind != kind {
		c.explainKinds(oldKinds...)
	}
	after, about := next.Normalize(), target{name: kind, mayBreak: mayBreak, resource: subject}
	c.names(before.Spec.Names, after.Spec.Names, next.Resource, about)
	c.settings(before, after, next.Resource, about)
	c.storageVersion(before, after, next.Resource, about)
	for _, version := range inUse {
		name := version.Name
		subject.Version = name
		c.version(versionPair{
			about:  target{name: kind + " " + name, mayBreak: c.mayBreak(next.Resource, name), resource: subject},
			before: &version, after: findVersion(after, name),
			oldSchema: before.Schemas[name], schema: after.Schemas[name],
			oldKind: findKind(oldKinds, name), kind: findKind(next.Resource.Versions, name),
			resource: next.Resource,
		})
	}
}

// storageVersion looks at what clusters have stored, and at what they will.
func (c *comparison) storageVersion(before, after *openapi.CRD, resource *model.Resource, about target) {
	stored := after.Spec.Versions[slices.IndexFunc(after.Spec.Versions, func(v crdVersion) bool { return v.Storage })].Name
	for _, version := range before.Spec.Versions {
		switch name := version.Name; {
		case version.Storage && name != stored && after.Schemas[name] != nil && !hasWebhook(after):
			if path := firstLost(after.Schemas[name], after.Schemas[stored], nil); path != nil {
				c.report(storageLosesData, findKind(resource.Versions, stored).KeyPos["storage"], about,
					"storage moved from %s to %s, which cannot hold %s", name, stored, path)
			}
		case !version.Storage && after.Schemas[name] == nil && c.old.earlier != nil:
			if slices.ContainsFunc(c.old.earlier(), func(old *openapi.CRD) bool {
				was := findVersion(old, name)
				return old.Name == before.Name && was != nil && was.Storage
			}) {
				c.report(onceStoredVersionRemoved, resource.Pos(""), about,
					"version %s was removed, and was once the stored one", name)
			}
		}
	}
}

func hasWebhook(crd *openapi.CRD) bool {
	return crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
}

// firstLost returns the path of a value that one schema keeps and another prunes or has with another type, or nil.
func firstLost(kept, stored *openapi.Schema, path openapi.Path) openapi.Path {
	if stored.PreserveUnknown && stored.Type == "" {
		return nil
	}
	if len(path) > 0 && typeOf(kept) != typeOf(stored) || kept.PreserveUnknown && !stored.PreserveUnknown {
		return path.Child()
	}
	for step, child := range kept.Children() {
		switch there := stored.At(openapi.Path{step}); {
		case len(path) == 0 && model.IsObjectField(step), there == nil && stored.PreserveUnknown:
		case there == nil:
			return path.Child(step)
		default:
			if lost := firstLost(child, there, path.Child(step)); lost != nil {
				return lost
			}
		}
	}
	return nil
}

// groupPos is the position of a group's newest version, if the spec still has the group.
func (c *comparison) groupPos(name string) diag.Pos {
	for _, group := range c.project.API.Groups {
		if group.Name == name && len(group.Versions) > 0 {
			return group.Versions[0].Pos
		}
	}
	return diag.Pos{}
}

func (c *comparison) explainKinds(kinds ...*model.Kind) {
	for _, kind := range kinds {
		if kind != nil {
			c.explainTypes(kind.Type.Schema)
		}
	}
}

// explainTypes notes that a finding about the CRD explains why the Go types of an old schema are gone.
func (c *comparison) explainTypes(old *model.Schema) {
	old.Reach(c.explainedSchemas, func(*model.Schema) {})
}

type crdNames = apiextensionsv1.CustomResourceDefinitionNames

func (c *comparison) names(before, after crdNames, resource *model.Resource, about target) {
	compare := func(key, old, now string) {
		if old != now {
			c.report(namesChanged, resource.Pos(key), about, "%s", describeChange(key, orNil(old), orNil(now)))
		}
	}
	compare("kind", before.Kind, after.Kind)
	// The other names follow from the kind, so a new kind is one finding.
	if before.Kind == after.Kind {
		compare("listKind", before.ListKind, after.ListKind)
		compare("plural", before.Plural, after.Plural)
		compare("singular", before.Singular, after.Singular)
	}
	for _, name := range missing(before.ShortNames, after.ShortNames) {
		c.report(shortNameRemoved, resource.Pos("shortNames"), about, "short name %q was removed", name)
	}
	for _, name := range missing(before.Categories, after.Categories) {
		c.report(categoryRemoved, resource.Pos("categories"), about, "category %q was removed", name)
	}
}

func (c *comparison) settings(before, after *openapi.CRD, resource *model.Resource, about target) {
	if old, now := string(before.Spec.Scope), string(after.Spec.Scope); old != now {
		c.report(scopeChanged, resource.Pos("scope"), about, "%s", describeChange("scope", orNil(old), orNil(now)))
	}
	// Where a webhook runs is a matter of deployment, not of the API.
	if hasWebhook(before) && !hasWebhook(after) && len(resource.Versions) > 1 {
		c.report(conversionRemoved, resource.Pos("conversion"), about, "the conversion webhook was removed")
	}
	// Only a CRD that was created as v1beta1 can have this.
	if before.Spec.PreserveUnknownFields && !after.Spec.PreserveUnknownFields {
		c.report(unclassified, resource.Pos(""), about, "%s", describeChange("preserveUnknownFields", true, nil))
	}
}
