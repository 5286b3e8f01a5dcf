package breaking

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// The keys that a rule compares, or whose change breaks nobody. Any other key that differs is reported.
var (
	understoodSpecKeys    = []string{"group", "names", "scope", "versions", "conversion"}
	understoodNameKeys    = []string{"kind", "listKind", "plural", "singular", "shortNames", "categories"}
	understoodVersionKeys = []string{
		"name", "served", "storage", "deprecated", "deprecationWarning", "additionalPrinterColumns", "schema", "subresources", "selectableFields",
	}
)

func groupOf(object jsonval.Object) string { return jsonval.Get[string](object, "spec", "group") }

func nameOf(object jsonval.Object, key string) string {
	return jsonval.Get[string](object, "spec", "names", key)
}

func versionsOf(object jsonval.Object) []jsonval.Object {
	return objects(jsonval.Get[any](object, "spec", "versions"))
}

func objects(list any) []jsonval.Object {
	var all []jsonval.Object
	for _, item := range jsonval.Get[[]any](list) {
		all = append(all, jsonval.Get[jsonval.Object](item))
	}
	return all
}

// versionOf returns the entry of a CRD's versions with a name, or nil.
func versionOf(object jsonval.Object, name string) jsonval.Object {
	for _, version := range versionsOf(object) {
		if version["name"] == name {
			return version
		}
	}
	return nil
}

func schemaOf(version jsonval.Object) jsonval.Object {
	return jsonval.Get[jsonval.Object](version, "schema", "openAPIV3Schema")
}

// inUse reports whether clients or stored objects depend on a version.
func inUse(version jsonval.Object) bool {
	return version["served"] == true || version["storage"] == true
}

// successor returns the CRD that has the kind of an old one, or else its plural, or nil.
func successor(before jsonval.Object, crds []*model.CRD) *model.CRD {
	var samePlural *model.CRD
	for _, candidate := range crds {
		switch resource := candidate.Resource; {
		case resource.Group != groupOf(before):
		case resource.Kind == nameOf(before, "kind"):
			return candidate
		case resource.Plural == nameOf(before, "plural"):
			samePlural = candidate
		}
	}
	return samePlural
}

// kindsOf returns the versions of a CRD in a model, which may be nil.
func kindsOf(api *model.API, object jsonval.Object) []*model.Kind {
	if api == nil {
		return nil
	}
	for _, resource := range api.Resources() {
		if resource.Group == groupOf(object) && resource.Kind == nameOf(object, "kind") {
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

func (c *comparison) resource(before jsonval.Object) {
	about := subject{name: nameOf(before, "kind"), alpha: !slices.ContainsFunc(versionsOf(before), func(version jsonval.Object) bool {
		return inUse(version) && !alphaVersion.MatchString(jsonval.Get[string](version, "name"))
	})}
	oldKinds := kindsOf(c.old.API, before)
	next := successor(before, c.project.CRDs)
	if next == nil {
		c.report(kindRemoved, c.groupPos(groupOf(before)), subject{groupOf(before), about.alpha}, "kind %s was removed", about.name)
		c.tellKinds(oldKinds...)
		return
	}
	after := openapi.Normalize(next.Object)
	if next.Resource.Kind != about.name {
		c.tellKinds(oldKinds...)
	}
	c.names(before, after, next.Resource, about)
	c.settings(before, after, next.Resource, about)
	for _, version := range versionsOf(before) {
		if name := jsonval.Get[string](version, "name"); inUse(version) {
			c.version(versionPair{
				about:  subject{about.name + " " + name, alphaVersion.MatchString(name)},
				before: version, after: versionOf(after, name),
				oldKind: findKind(oldKinds, name), kind: findKind(next.Resource.Versions, name), resource: next.Resource,
			})
		}
	}
}

// groupPos is the place of a group's newest version, if the spec still has the group.
func (c *comparison) groupPos(name string) diag.Pos {
	for _, group := range c.project.API.Groups {
		if group.Name == name && len(group.Versions) > 0 {
			return group.Versions[0].Pos
		}
	}
	return diag.Pos{}
}

func (c *comparison) tellKinds(kinds ...*model.Kind) {
	for _, kind := range kinds {
		if kind != nil {
			c.tell(kind.Type.Schema)
		}
	}
}

// tell notes that a finding on the wire explains why the Go types of an old schema are gone.
func (c *comparison) tell(old *model.Schema) { old.Reach(c.toldSchemas, func(*model.Schema) {}) }

func (c *comparison) names(beforeCRD, afterCRD jsonval.Object, resource *model.Resource, about subject) {
	before, after := jsonval.Get[jsonval.Object](beforeCRD, "spec", "names"), jsonval.Get[jsonval.Object](afterCRD, "spec", "names")
	for _, key := range []string{"kind", "listKind", "plural", "singular"} {
		if !jsonval.Equal(before[key], after[key]) {
			c.report(namesChanged, resource.Pos(key), about, "%s", change(key, before[key], after[key]))
			if key == "kind" {
				// The other names follow from it.
				break
			}
		}
	}
	for _, name := range missing(jsonval.Strings(before["shortNames"]), jsonval.Strings(after["shortNames"])) {
		c.report(shortNameRemoved, resource.Pos("shortNames"), about, "short name %q was removed", name)
	}
	for _, name := range missing(jsonval.Strings(before["categories"]), jsonval.Strings(after["categories"])) {
		c.report(categoryRemoved, resource.Pos("categories"), about, "category %q was removed", name)
	}
	c.rest(before, after, understoodNameKeys, resource.Pos(""), about)
}

func (c *comparison) settings(beforeCRD, afterCRD jsonval.Object, resource *model.Resource, about subject) {
	before, after := jsonval.Get[jsonval.Object](beforeCRD, "spec"), jsonval.Get[jsonval.Object](afterCRD, "spec")
	if !jsonval.Equal(before["scope"], after["scope"]) {
		c.report(scopeChanged, resource.Pos("scope"), about, "%s", change("scope", before["scope"], after["scope"]))
	}
	// Where a webhook runs is a matter of deployment, not of the API.
	hasWebhook := func(spec jsonval.Object) bool {
		return jsonval.Get[string](spec, "conversion", "strategy") == "Webhook"
	}
	if hasWebhook(before) && !hasWebhook(after) && len(resource.Versions) > 1 {
		c.report(conversionRemoved, resource.Pos("conversion"), about, "the conversion webhook was removed")
	}
	c.rest(before, after, understoodSpecKeys, resource.Pos(""), about)
}

// rest reports the differences that no rule has looked at.
func (c *comparison) rest(before, after jsonval.Object, understood []string, pos diag.Pos, about subject) {
	for _, key := range differingKeys(before, after, understood) {
		c.report(unclassified, pos, about, "%s", change(key, before[key], after[key]))
	}
}

// versionPair is a version of a kind, then and now. after and kind are nil if it is gone.
type versionPair struct {
	about         subject
	before, after jsonval.Object
	oldKind, kind *model.Kind
	resource      *model.Resource
}

// pos is the place of the first of the kind's keys that the spec states, or of the kind.
func (v versionPair) pos(keys ...string) diag.Pos {
	for _, key := range keys {
		if pos, stated := v.kind.Places[key]; stated {
			return pos
		}
	}
	return v.kind.Pos
}

func (c *comparison) version(v versionPair) {
	if v.after == nil {
		if v.before["storage"] == true {
			c.report(storedVersionRemoved, v.resource.Pos(""), v.about, "stored version %s was removed", v.before["name"])
		} else {
			c.report(versionRemoved, v.resource.Pos(""), v.about, "served version %s was removed", v.before["name"])
		}
		c.tellKinds(v.oldKind)
		return
	}
	if v.before["served"] == true && v.after["served"] != true {
		c.report(versionRemoved, v.pos("served"), v.about, "the version is no longer served")
	}
	c.subresources(v)
	c.moves(v)
	for _, path := range missing(selectablePaths(v.before), selectablePaths(v.after)) {
		c.report(selectableFieldRemoved, v.pos("selectableFields"), v.about, "selectable field %s was removed", path)
	}
	c.rest(v.before, v.after, understoodVersionKeys, v.pos(), v.about)
	c.schema(c.rootSite(v))
}

func selectablePaths(version jsonval.Object) []string {
	var paths []string
	for _, field := range objects(version["selectableFields"]) {
		paths = append(paths, jsonval.Get[string](field, "jsonPath"))
	}
	return paths
}

func (c *comparison) subresources(v versionPair) {
	before, after := jsonval.Get[jsonval.Object](v.before, "subresources"), jsonval.Get[jsonval.Object](v.after, "subresources")
	for _, name := range jsonval.Keys(before) {
		if before[name] != nil && after[name] == nil {
			c.report(subresourceRemoved, v.pos("subresources"), v.about, "the %s subresource was removed", name)
		}
	}
	if before["status"] == nil && after["status"] != nil && property(schemaOf(v.before), "status") != nil {
		c.report(statusSplit, v.pos("subresources"), v.about, "status became a subresource")
	}
	if scale := jsonval.Get[jsonval.Object](after, "scale"); scale != nil {
		oldScale := jsonval.Get[jsonval.Object](before, "scale")
		for _, key := range differingKeys(oldScale, scale, nil) {
			if oldScale[key] != nil {
				c.report(scaleChanged, v.pos(key, "scale", "subresources"), v.about, "%s", change(key, oldScale[key], scale[key]))
			}
		}
	}
}
