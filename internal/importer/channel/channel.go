// Package channel merges two forms of one API, such as a standard and an experimental one. It gives CRDs with all that
// either form has, and says what a gate must do to turn the first form into the second.
package channel

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Compare orders two channels so that the one without the gate, which is the smaller, comes first.
func Compare(a, b []*openapi.CRD) int {
	size := func(crds []*openapi.CRD) (bytes int) {
		for _, crd := range crds {
			bytes += len(jsonval.Text(crd.JSON()["spec"]))
		}
		return bytes
	}
	return cmp.Compare(size(a), size(b))
}

// Merger merges the CRDs of two channels.
type Merger struct {
	Gate string
	// Gatings has what the gate does at each schema of the merged CRDs. A root schema stands for its version too.
	Gatings map[*openapi.Schema]Gating
}

// NewMerger names the gate after the channel that has it on.
func NewMerger(gatedChannel string) *Merger {
	return &Merger{Gate: naming.Exported(gatedChannel), Gatings: map[*openapi.Schema]Gating{}}
}

// Merge returns base with the versions and properties that only gated has. base is nil if the gate adds the whole CRD.
func (m *Merger) Merge(base, gated *openapi.CRD) *openapi.CRD {
	both := *cmp.Or(base, gated)
	both.Schemas, both.Spec.Versions = map[string]*openapi.Schema{}, slices.Clone(gated.Spec.Versions)
	for i, version := range gated.Spec.Versions {
		name := version.Name
		switch {
		case gated.Schemas[name] == nil:
		case base == nil || base.Schemas[name] == nil:
			both.Schemas[name] = m.added(gated.Schemas[name])
		default:
			both.Spec.Versions[i] = specwrite.Version(base, name)
			both.Schemas[name] = m.mergeSchemas(base.Schemas[name], gated.Schemas[name])
			m.patch(both.Schemas[name], VersionChanges(base, gated, name))
		}
	}
	return &both
}

func (m *Merger) added(schema *openapi.Schema) *openapi.Schema {
	schema = schema.Clone()
	m.Gatings[schema] = Gating{Gate: m.Gate, Adds: true}
	return schema
}

func (m *Merger) patch(schema *openapi.Schema, keys jsonval.Object) {
	m.Gatings[schema] = m.Gatings[schema].And(Gating{Gate: m.Gate, Patch: keys})
}

func (m *Merger) mergeSchemas(base, gated *openapi.Schema) *openapi.Schema {
	both := base.Clone()
	both.Properties = maps.Clone(base.Properties)
	m.patch(both, KeywordChanges(base, gated))
	for name, property := range gated.Properties {
		if base.Property(name) == nil {
			both.SetProperty(name, m.added(property))
			if gated.Requires(name) {
				both.Required = append(slices.Clip(both.Required), name)
			}
			continue
		}
		both.SetProperty(name, m.mergeSchemas(base.Property(name), property))
		if base.Requires(name) != gated.Requires(name) {
			m.patch(both.Property(name), jsonval.Object{"required": gated.Requires(name)})
		}
	}
	removed := jsonval.Object{}
	for name := range base.Properties {
		if gated.Property(name) == nil {
			removed[name] = nil
		}
	}
	if len(removed) > 0 {
		m.patch(both, jsonval.Object{"properties": removed})
	}
	if base.Items != nil && gated.Items != nil {
		both.Items = m.mergeSchemas(base.Items, gated.Items)
	}
	if base.AdditionalProperties != nil && gated.AdditionalProperties != nil {
		both.AdditionalProperties = m.mergeSchemas(base.AdditionalProperties, gated.AdditionalProperties)
	}
	return both
}

// VersionChanges returns the spec keys that turn a version of one CRD into that of another, but for its schema.
func VersionChanges(before, after *openapi.CRD, version string) jsonval.Object {
	keys := func(crd *openapi.CRD) jsonval.Object {
		return specwrite.VersionKeys(specwrite.Version(crd, version), false)
	}
	patch := changedKeys(keys(before), keys(after))
	if served, changed := patch["served"]; changed && served == nil {
		patch["served"] = true
	}
	return patch
}

// KeywordChanges returns the spec keys that turn one schema into another. It leaves out the properties, and an element
// that both have.
func KeywordChanges(before, after *openapi.Schema) jsonval.Object {
	return changedKeys(ownKeys(before, after), ownKeys(after, before))
}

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
	for key := range specwrite.Merged(before, after) {
		if !jsonval.Equal(before[key], after[key]) {
			patch[key] = after[key]
		}
	}
	return patch
}
