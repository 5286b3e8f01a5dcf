package resolve

import (
	"path"
	"path/filepath"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

const defaultGoPattern = "api/{group}/{version}"

// readSettings reads what holds for the whole spec.
func readSettings(r keyReader, parsed *spec.Spec) {
	first := parsed.Documents[0]
	output, check := first.Block.Block("output"), first.Block.Block("check")
	r.readGates(first.Get("gates").Node)
	pathOf := func(key string) model.Located[string] {
		return model.Located[string]{Value: r.relativePath(output.Get(key), ""), Pos: output.Get(key).Pos}
	}
	r.api.Output = model.Output{
		Sets: r.readSets(output.Get("crd")), JSONSchemas: pathOf("jsonSchemas"),
		Docs: pathOf("docs").Value, Samples: pathOf("samples").Value,
		Header: pathOf("header"), Templates: pathOf("templates"),
		Embed: isSet(output.Flag("embed")), CodeGenerator: isSet(output.Flag("codeGenerator")),
		Protobuf: isSet(output.Flag("protobuf")),
	}
	r.api.Output.OpenAPI = pathOf("openapi")
	if file := r.api.Output.OpenAPI; file.Value != "" && !isYAMLFile(file.Value) && path.Ext(file.Value) != ".json" {
		r.diags.Errorf(file.Pos, diag.OutputPath, "%q is not the name of a JSON or YAML file", file.Value).
			WithHint("write %s", path.Join(file.Value, "openapi.json"))
	}
	r.placeSets(filepath.Dir(parsed.Path), output.Get("kustomization"))
	if node := first.Get("kubernetes").Node; node != nil {
		var err error
		if r.api.Target, err = release.Parse(node.Text); err != nil {
			r.diags.Errorf(node.Pos, diag.InvalidValue, "%v", err).
				WithHint("name the oldest that the CRDs must work on, from %q to %q", release.Oldest, release.BuiltIn)
		}
	}
	guards := first.Flag("guards")
	r.api.Guards = guards == nil || *guards || first.Has("group")
	r.api.Check = model.Check{
		Enable:    locatedItems(check.Get("enable").Node),
		Disable:   locatedItems(check.Get("disable").Node),
		Resources: locatedItems(check.Get("resources").Node),
		Tests:     locatedItems(check.Get("tests").Node),

		AlphaMayBreak: check.Get("alphaMayBreak").Value == true,
	}
	r.readNarrowWaivers(check.Get("waivers"))
	for _, doc := range parsed.Documents {
		r.readWaivers(doc.Get("waive").Node, diag.Pos{}, diag.Pos{})
	}
}
