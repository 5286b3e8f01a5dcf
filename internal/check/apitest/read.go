// Package apitest takes table tests of an API and its CRDs, and gives the failures as diagnostics. It also finds the
// constraints that no test has seen refuse a value, and writes tests for them.
package apitest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/check/resources"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// The codes of API tests.
var (
	Invalid = diag.Define(diag.AreaError, "test-invalid", "An API test cannot run, or could not fail.",
		"A test has a name, steps that are mappings, and either `refused` with a text or `stored`.")
	Failed = diag.Define(diag.AreaError, "test-failed", "The server does not do what an API test says.",
		"The diagnostic shows what happened. Fix the spec, or the test.")
	Uncovered = diag.Define(diag.AreaResources, "test-uncovered", "No API test has seen a constraint refuse a value.",
		"The constraint could be wrong or gone, and the tests would pass. `kindsmith test --suggest` writes tests for most.")
)

// Test is one test.
type Test struct {
	Name string
	Pos  diag.Pos
	Base jsonval.Object
	// Gates is the list of the gates that are on, or nil if neither the test nor its file has one.
	Gates *yamldoc.Node
	// Steps starts with the creation.
	Steps []Step
	// Refused has the texts in the refusal of the last step. If it is nil, that step is accepted.
	Refused []model.Located[string]
	// Stored is part of the stored object, or nil.
	Stored *yamldoc.Node
}

func (t Test) gatesKey() string { return jsonval.Text(t.Gates.JSON()) }

// Step is one write.
type Step struct {
	Verb  resources.Verb
	Pos   diag.Pos
	Patch jsonval.Object
}

// Read returns the tests in files and directories. What is wrong with them goes to the reader's diagnostics.
func Read(reader manifest.Reader, paths []string) ([]Test, error) {
	documents, err := reader.Read(paths...)
	var tests []Test
	for _, document := range documents {
		node := document.Node
		isOtherFile := document.Kind() != "" || node.Get("kindsmith") != nil || node.Get("$schema") != nil
		if document.InDir && isOtherFile {
			continue
		}
		if node.Kind != yamldoc.Mapping || isOtherFile {
			reader.Diags.Errorf(node.Pos, Invalid, "this is not a file of API tests").
				WithHint("it is a mapping with `base` and `tests`; `kindsmith validate` takes custom resources")
			continue
		}
		block := spec.Read(node, spec.TestFile, reader.Diags)
		for _, item := range block.Get("tests").Node.Elements() {
			test := readTest(item, jsonval.Get[jsonval.Object](block.Get("base").Node.JSON()), reader.Diags)
			test.Gates = cmp.Or(item.Get("gates"), node.Get("gates"))
			tests = append(tests, test)
		}
	}
	return tests, err
}

// readTest takes a node whose keys have been checked.
func readTest(node *yamldoc.Node, base jsonval.Object, diags *diag.List) Test {
	test := Test{Name: node.Get("name").String(), Pos: node.Pos, Base: base}
	test.Steps = []Step{{Verb: resources.Create, Pos: node.Pos}}
	for _, pair := range node.Pairs {
		switch key := pair.Key; {
		case key == "refused":
			test.Refused = readRefusal(pair, diags)
			if node.Get("stored") != nil {
				diags.Errorf(pair.Pos, Invalid, "what is refused is not stored").WithHint("keep one of `refused` and `stored`")
			}
		case !slices.Contains([]string{"create", "update", "status", "stored"}, key):
		case (key == "update" || key == "status") && isListOfMappings(pair.Value):
			for _, item := range pair.Value.Items {
				test.Steps = append(test.Steps, Step{resources.Verb(key), item.Pos, jsonval.Get[jsonval.Object](item.JSON())})
			}
		case isNoMapping(pair.Value):
			diags.Errorf(pair.Pos, Invalid, "%q takes a part of the object, not %s", key, pair.Value.Describe()).
				WithHint("write a mapping such as {spec: {replicas: 3}}, or {} for no change")
		case key == "stored":
			test.Stored = pair.Value
		case key == "create":
			test.Steps[0] = Step{resources.Verb(key), pair.Pos, jsonval.Get[jsonval.Object](pair.Value.JSON())}
		default:
			test.Steps = append(test.Steps, Step{resources.Verb(key), pair.Pos, jsonval.Get[jsonval.Object](pair.Value.JSON())})
		}
	}
	return test
}

func isListOfMappings(node *yamldoc.Node) bool {
	return len(node.Elements()) > 0 && !slices.ContainsFunc(node.Items, isNoMapping)
}

func isNoMapping(node *yamldoc.Node) bool { return node.Kind != yamldoc.Mapping }

func readRefusal(pair yamldoc.Pair, diags *diag.List) []model.Located[string] {
	nodes := pair.Value.Elements()
	if len(nodes) == 0 {
		nodes = []*yamldoc.Node{pair.Value}
	}
	var texts []model.Located[string]
	for _, node := range nodes {
		if _, isFlag := node.Value.(bool); isFlag || node.IsNull() || strings.TrimSpace(node.String()) == "" {
			diags.Errorf(pair.Pos, Invalid, "`refused` needs a text, or the test would pass for any mistake in its object").
				WithHint("write a part of the server's message, such as the field's path")
		}
		texts = append(texts, model.Located[string]{Value: node.String(), Pos: pair.Pos})
	}
	return texts
}
