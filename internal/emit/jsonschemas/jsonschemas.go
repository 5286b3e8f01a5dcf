// Package jsonschemas takes the CRDs, and gives a JSON Schema of each kind and served version, laid out as kubeconform
// and yaml-language-server expect.
package jsonschemas

import (
	"bytes"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Emitter writes the JSON Schemas.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string { return []string{api.Output.JSONSchemas.Value} }

// Files returns the schemas, or nothing if output.jsonSchemas is not set.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	dir := in.API.Output.JSONSchemas
	if dir.Value == "" {
		return nil
	}
	return parallel.Collect(in.CRDs, diags, func(c *model.CRD, diags *diag.List) []output.File {
		var files []output.File
		for _, version := range c.Spec.Versions {
			if !version.Served {
				continue
			}
			var text bytes.Buffer
			encoder := json.NewEncoder(&text)
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", "  ")
			if err := encoder.Encode(Of(c, version.Name)); err != nil {
				diags.Errorf(dir.Pos, diag.InvalidValue, "%s has no JSON Schema: %v", c.Name, err)
			}
			name := strings.ToLower(c.Spec.Names.Kind) + "_" + version.Name + ".json"
			files = append(files, output.File{Path: path.Join(dir.Value, c.Spec.Group, name), Content: text.Bytes()})
		}
		return files
	})
}

// Of returns the JSON Schema of the manifests that one version of a CRD admits.
func Of(c *model.CRD, version string) jsonval.Object {
	at := place{isResource: true}
	for _, kind := range c.Resource.Versions {
		if kind.Version() == version {
			at.source = kind.Type.Schema
		}
	}
	definitions := jsonval.Object{}
	root := converter{c.Target, definitions}.node(c.Schemas[version].JSON(), at)
	if len(definitions) > 0 {
		root["definitions"] = definitions
	}
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", c.Spec.Names.Kind
	properties := jsonval.Get[jsonval.Object](root, "properties")
	jsonval.Get[jsonval.Object](properties, "apiVersion")["enum"] = []any{c.Spec.Group + "/" + version}
	jsonval.Get[jsonval.Object](properties, "kind")["enum"] = []any{c.Spec.Names.Kind}
	constrainName(jsonval.Get[jsonval.Object](properties, "metadata"))
	require(root, "metadata")
	for _, v := range c.Spec.Versions {
		if v.Name == version && v.Subresources != nil && v.Subresources.Scale != nil {
			addAllOf(root, replicasRange(v.Subresources.Scale.SpecReplicasPath))
		}
	}
	return root
}

// replicasRange returns what the scale subresource asks of the field at a path.
func replicasRange(path string) jsonval.Object {
	schema := jsonval.Object{"minimum": 0, "maximum": math.MaxInt32}
	for _, name := range slices.Backward(strings.Split(strings.TrimPrefix(path, "."), ".")) {
		schema = jsonval.Object{"properties": jsonval.Object{name: schema}}
	}
	return schema
}
