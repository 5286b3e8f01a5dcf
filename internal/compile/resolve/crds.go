package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// What a spec with `crds` may state. The other keys are about kinds, or need their Go types.
var (
	keysWithCRDs    = strings.Fields("kindsmith crds kubernetes check output waive")
	outputsWithCRDs = strings.Fields("docs samples jsonSchemas openapi validation fake module header templates")
)

// Settings reads a spec that has `crds` in place of kinds. The model that it returns has no groups yet.
func Settings(parsed *spec.Spec, options Options, diags *diag.List) *model.API {
	first := parsed.Documents[0]
	output := first.Block.Block("output")
	for _, doc := range parsed.Documents {
		refuseOthers(doc.Block, keysWithCRDs, diags)
	}
	refuseOthers(output, outputsWithCRDs, diags)
	keys := keyReader{api: &model.API{FromCRDs: true}, diags: diags}
	readSettings(keys, parsed)
	keys.api.Guards, keys.api.Output.Sets = false, []model.CRDSet{{NotWritten: true}}
	writesGo := output.Has("validation") || output.Has("fake")
	layOut(keys, parsed, nil, options.WithoutModule || !writesGo).checkDependencies()
	// Without API packages there is no root of them, and each output has a directory of its own.
	keys.api.Output.GoRoot = ""
	return keys.api
}

func refuseOthers(block spec.Block, allowed []string, diags *diag.List) {
	for _, entry := range block {
		if !slices.Contains(allowed, entry.Key.Name) {
			diags.Errorf(entry.Pos, diag.Conflict, "%q does not go with `crds`", entry.Written).
				WithHint("the keys here are %s; `kindsmith import crd` writes a spec that can have the others",
					strings.Join(allowed, ", "))
		}
	}
}

// readNarrowWaivers reads `check.waivers`.
func (r *keyReader) readNarrowWaivers(entry spec.Entry) {
	if entry.Node != nil && !r.api.FromCRDs {
		r.diags.Errorf(entry.Pos, diag.Conflict, "`waivers` is for a spec with `crds`").
			WithHint("put `waive: [CODE]` on the kind or the field")
		return
	}
	for _, node := range entry.Node.Elements() {
		block := spec.Read(node, spec.Waiver, new(diag.List)) // It has been checked with its document.
		subject := diag.Subject{Version: block.Text("version")}
		subject.Kind, subject.Group, _ = strings.Cut(block.Text("kind"), ".")
		if written := block.Get("path").Node; written != nil {
			path, err := openapi.ParsePath(written.Text)
			if subject.Path = path.String(); err != nil {
				r.diags.Errorf(written.Pos, diag.InvalidValue, "%q is not a path: %v", written.Text, err).
					WithHint("write one such as spec.users[*].name")
			}
		}
		if code := block.Get("code").Node; code != nil {
			r.addWaiver(model.Waiver{Code: diag.Code(code.Text), Pos: code.Pos, Subject: subject})
		}
	}
}

// aboutGo has the warnings about Go types, which plain CRDs do not have.
var aboutGo = []diag.Code{diag.LostZero, diag.GoLoss, diag.Canonical}

// CRDs builds the model of CRDs that the API server accepts, whose nodes have only the keys that it keeps.
// Every keyword of a CRD is a key of a spec too, so they are read as one, and the model has their positions.
func CRDs(nodes []*yamldoc.Node, options Options, diags *diag.List) *model.API {
	var documents []*yamldoc.Node
	for _, node := range nodes {
		for _, version := range node.Get("spec", "versions").Elements() {
			documents = append(documents, documentOf(node, version))
		}
	}
	var found diag.List
	options.WithoutModule, options.fromCRDs = true, true
	api := Resolve(spec.FromNodes(nodes[0].Pos.File, documents, &found), options, &found)
	// The other errors are about Go names and the like, and matter only if they leave the model incomplete.
	isIncomplete := len(api.Resources()) < len(nodes) || slices.ContainsFunc(api.Resources(), (*model.Resource).Broken)
	for _, d := range found.Sorted() {
		if d.Severity == diag.Warning && !slices.Contains(aboutGo, d.Code) ||
			d.Severity == diag.Error && (isIncomplete || d.Code == diag.Duplicate) {
			diags.Add(d)
		}
	}
	for _, resource := range api.Resources() {
		// What is about the whole CRD stands at its name, which no new version moves.
		resource.KeyPos[""] = resource.KeyPos["plural"]
	}
	return api
}

// documentOf returns one version of a CRD as the document of a spec.
func documentOf(crd, version *yamldoc.Node) *yamldoc.Node {
	names := crd.Get("spec", "names")
	kind := &yamldoc.Node{Kind: yamldoc.Mapping, Pos: version.Pos}
	for _, pair := range slices.Concat(names.Pairs, crd.Get("spec").Pairs, version.Pairs) {
		if spec.Kind.Key(pair.Key) != nil {
			kind.Pairs = append(kind.Pairs, pair)
		}
	}
	kind.Pairs = append(kind.Pairs, version.Get("schema", "openAPIV3Schema").Entries()...)
	if kind.Get("conversion", "strategy") == nil {
		strategy := yamldoc.FromJSON("None")
		strategy.Pos = cmp.Or(kind.Get("conversion"), names.Get("plural")).Pos
		kind.Set("conversion", &yamldoc.Node{Kind: yamldoc.Mapping, Pos: strategy.Pos})
		kind.Get("conversion").Set("strategy", strategy)
	}
	kind.Ensure("go").Set("conversion", yamldoc.FromJSON(false))

	// A version is known by its name, which controller-gen writes after its columns.
	name, _ := version.Find("name")
	document := &yamldoc.Node{Kind: yamldoc.Mapping, Pos: version.Pos}
	document.Set("group", crd.Get("spec", "group"))
	document.Set("version", name.Value)
	document.Ensure("kinds").Pairs = []yamldoc.Pair{{Key: names.Get("kind").Text, Pos: name.Pos, Value: kind}}
	return document
}
