package fromcrd

import (
	"cmp"
	"maps"
	"path"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Channel is a directory of CRDs, such as the standard or the experimental ones of a project.
type Channel struct {
	Name string
	CRDs []manifest.Object
}

// channels are two forms of one API: the second is the first with a gate on.
type channels struct {
	gate string
	// definitions and sets are indexed by channel.
	definitions [2][]*definition
	sets        [2]jsonval.Object
	// gatings has what the gate changes at each schema of the merged definitions.
	gatings map[*openapi.Schema]gating
}

// HasTwoForms reports whether two channels have a CRD in common, and in different forms.
func HasTwoForms(a, b Channel) bool {
	return slices.ContainsFunc(a.CRDs, func(first manifest.Object) bool {
		return slices.ContainsFunc(b.CRDs, func(second manifest.Object) bool {
			return first.Name() == second.Name() && !jsonval.Equal(manifest.Authored(first)["spec"], manifest.Authored(second)["spec"])
		})
	})
}

// readChannels takes the smaller channel for the one without the gate.
func readChannels(given []Channel, diags *diag.List) *channels {
	size := func(channel Channel) (bytes int) {
		for _, object := range channel.CRDs {
			bytes += len(jsonval.Text(manifest.Authored(object)["spec"]))
		}
		return bytes
	}
	given = slices.SortedStableFunc(slices.Values(given), func(a, b Channel) int { return size(a) - size(b) })
	if given[0].Name == given[1].Name {
		given[0].Name, given[1].Name = "standard", "experimental"
	}
	c := &channels{gate: naming.Exported(given[1].Name), gatings: map[*openapi.Schema]gating{}}
	for i, channel := range given {
		c.definitions[i] = readDefinitions(channel.CRDs, diags)
		c.sets[i] = jsonval.Object{"path": path.Join("config/crd", channel.Name)}
	}
	c.sets[1]["gates"] = []any{c.gate}
	for _, d := range c.definitions[0] {
		if find(c.definitions[1], d.crd.Name) == nil {
			diags.Errorf(d.node.Pos, Different, "%s has %s and %s does not, so it is no channel that adds to it",
				given[0].Name, d.crd.Name, given[1].Name).WithHint("import one directory")
		}
	}
	return c
}

func find(definitions []*definition, name string) *definition {
	if i := slices.IndexFunc(definitions, func(d *definition) bool { return d.crd.Name == name }); i >= 0 {
		return definitions[i]
	}
	return nil
}

// settings returns the keys that declare the gate and the sets.
func (c *channels) settings() jsonval.Object {
	if c == nil {
		return nil
	}
	return jsonval.Object{
		"gates":  jsonval.Object{c.gate: "What only " + jsonval.Get[string](c.sets[1], "path") + " has."},
		"output": jsonval.Object{"crd": []any{c.sets[0], c.sets[1]}},
	}
}

// merge returns one definition of each CRD, with all that either channel has.
func (c *channels) merge() []*definition {
	labels := c.setApart("labels", func(crd *openapi.CRD) map[string]string { return crd.Labels })
	annotations := c.setApart("annotations", func(crd *openapi.CRD) map[string]string { return crd.Annotations })
	var all []*definition
	for _, gated := range c.definitions[1] {
		base := find(c.definitions[0], gated.crd.Name)
		crd := *cmp.Or(base, gated).crd
		crd.Labels, crd.Annotations, crd.Schemas = lacking(crd.Labels, labels), lacking(crd.Annotations, annotations), map[string]*openapi.Schema{}
		crd.Spec.Versions = slices.Clone(gated.crd.Spec.Versions)
		d := &definition{node: gated.node, crd: &crd, gatings: map[string]gating{}}
		for i, version := range gated.crd.Spec.Versions {
			schema := gated.crd.Schemas[version.Name]
			if base == nil || base.crd.Schemas[version.Name] == nil {
				crd.Schemas[version.Name], d.gatings[version.Name] = schema, gating{gate: c.gate}
				continue
			}
			isSame := func(other apiextensionsv1.CustomResourceDefinitionVersion) bool { return other.Name == version.Name }
			crd.Spec.Versions[i] = base.crd.Spec.Versions[slices.IndexFunc(base.crd.Spec.Versions, isSame)]
			crd.Schemas[version.Name] = c.mergeSchemas(base.crd.Schemas[version.Name], schema)
			patch := changedKeys(specwrite.VersionKeys(crd.Spec.Versions[i], false), specwrite.VersionKeys(version, false))
			if served, changed := patch["served"]; changed && served == nil {
				patch["served"] = true
			}
			d.gatings[version.Name] = gating{with: c.under(patch)}
		}
		all = append(all, d)
	}
	return all
}

// setApart gives each set the labels or annotations that tell its CRDs from the other's, and returns their keys.
func (c *channels) setApart(key string, of func(*openapi.CRD) map[string]string) (keys []string) {
	var common [2]map[string]string
	for i, definitions := range c.definitions {
		common[i] = maps.Clone(of(definitions[0].crd))
		for _, d := range definitions {
			maps.DeleteFunc(common[i], func(name, value string) bool { return of(d.crd)[name] != value })
		}
	}
	for i := range common {
		own := jsonval.Object{}
		for name, value := range common[i] {
			// A group of Kubernetes needs its approval whatever the set.
			if common[1-i][name] != value && name != apiextensionsv1.KubeAPIApprovedAnnotation {
				own[name], keys = value, append(keys, name)
			}
		}
		if len(own) > 0 {
			c.sets[i][key] = own
		}
	}
	return keys
}

func lacking(all map[string]string, keys []string) map[string]string {
	rest := maps.Clone(all)
	maps.DeleteFunc(rest, func(name, _ string) bool { return slices.Contains(keys, name) })
	return rest
}

// mergeSchemas returns base with the properties that only gated has, and notes how the two differ.
func (c *channels) mergeSchemas(base, gated *openapi.Schema) *openapi.Schema {
	both := base.Clone()
	both.Properties = maps.Clone(base.Properties)
	patch := changedKeys(ownKeys(base, gated), ownKeys(gated, base))
	for name, property := range gated.Properties {
		if base.Property(name) == nil {
			both.SetProperty(name, property.Clone())
			c.gatings[both.Property(name)] = gating{gate: c.gate}
			if gated.Requires(name) {
				both.Required = append(slices.Clip(both.Required), name)
			}
			continue
		}
		both.SetProperty(name, c.mergeSchemas(base.Property(name), property))
		if base.Requires(name) != gated.Requires(name) {
			own := jsonval.Get[jsonval.Object](c.gatings[both.Property(name)].with, c.gate)
			c.gatings[both.Property(name)] = gating{with: c.under(merged(own, jsonval.Object{"required": gated.Requires(name)}))}
		}
	}
	for name := range base.Properties {
		if gated.Property(name) == nil {
			patch["properties"] = merged(jsonval.Get[jsonval.Object](patch, "properties"), jsonval.Object{name: nil})
		}
	}
	if base.Items != nil && gated.Items != nil {
		both.Items = c.mergeSchemas(base.Items, gated.Items)
	}
	if base.AdditionalProperties != nil && gated.AdditionalProperties != nil {
		both.AdditionalProperties = c.mergeSchemas(base.AdditionalProperties, gated.AdditionalProperties)
	}
	c.gatings[both] = gating{with: c.under(patch)}
	return both
}

// ownKeys returns the keywords of a schema by their short names, without the parts that it and other both have.
func ownKeys(schema, other *openapi.Schema) jsonval.Object {
	own := schema.Clone()
	own.Properties, own.Required = nil, nil
	if other.Items != nil {
		own.Items = nil
	}
	if other.AdditionalProperties != nil {
		own.AdditionalProperties = nil
	}
	keys := jsonval.Object{}
	for keyword, value := range own.JSON() {
		keys[spec.ShortName(keyword)] = value
	}
	return keys
}

func changedKeys(before, after jsonval.Object) jsonval.Object {
	patch := jsonval.Object{}
	for key := range merged(before, after) {
		if !jsonval.Equal(before[key], after[key]) {
			patch[key] = after[key]
		}
	}
	return patch
}

// under returns the value of `with` for a patch, or nil for an empty one.
func (c *channels) under(patch jsonval.Object) jsonval.Object {
	if len(patch) == 0 {
		return nil
	}
	return jsonval.Object{c.gate: patch}
}
