package samples

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	namevalidation "k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/generator/internal/check/resources"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// The codes.
var (
	NeedsExample = diag.Define(diag.AreaSamples, "sample-needs-example", "No valid value was found for a sample.",
		"Samples come from examples, defaults and constraints, and some rules cannot be solved that way. Give the schema an `example`. If you cannot think of one, its constraints contradict each other.")
	InvalidExample = diag.Define(diag.AreaSamples, "sample-invalid-example", "An `example` breaks its own schema.",
		"The API server does not check examples, but people copy them. The samples use another value until it is mended.")
)

// newRoot returns the node of a whole object, whose verdict is that of a create request.
func newRoot(kind *model.Kind, schema jsonval.Object, validator *resources.Validator, diags *diag.List) (*node, error) {
	compiled, err := validator.Schema(kind.Version())
	if err != nil {
		return nil, err
	}
	resource := kind.Resource
	properties := jsonval.Object{}
	maps.Copy(properties, jsonval.Get[jsonval.Object](schema["properties"]))
	header := jsonval.Object{"apiVersion": resource.Group + "/" + kind.Version(), "kind": resource.Kind}
	for key, value := range header {
		properties[key] = jsonval.Object{"type": "string", "enum": []any{value}}
	}
	name := jsonval.Object{"type": "string", "default": strings.ToLower(resource.Kind) + "-sample"}
	maps.Copy(name, jsonval.Get[jsonval.Object](properties, "metadata", "properties", "name"))
	properties["metadata"] = jsonval.Object{"type": "object", "required": []any{"name"}, "properties": jsonval.Object{"name": name}}
	required := appendNew([]string{"apiVersion", "kind", "metadata"}, jsonval.Strings(schema["required"])...)
	// Controllers write the status, so it is no part of a sample unless the schema insists.
	if kind.HasStatusSubresource() || !slices.Contains(required, "status") && !cluesOf(schema).mention("status") {
		delete(properties, "status")
	}
	schema = with(with(schema, "properties", properties), "required", jsonval.List(required))
	if example, ok := schema["example"].(jsonval.Object); ok {
		header["metadata"] = jsonval.Object{"name": name["default"]}
		maps.Copy(header, example)
		schema["example"] = header
	}

	root := (&node{pos: kind.Pos, diags: diags}).child("", "", schema, compiled, kind.Type.Schema)
	root.check = func(value any) []resources.Problem {
		return validator.Create(jsonval.Get[jsonval.Object](value)).Problems
	}
	limitName(root, kind)
	// An object without its spec may be valid, but is no use as a start.
	if properties["spec"] != nil && root.property("spec").value(minimal).ok() {
		root.required = appendNew(root.required, "spec")
	}
	return root, nil
}

// limitName holds the sample's name to the rule for all names, besides the kind's own limits.
func limitName(root *node, kind *model.Kind) {
	metadata := root.property("metadata")
	metadata.stated, metadata.sketched = kind.Meta["metadata"], false
	name := metadata.property("name")
	ownLimits := name.check
	name.check = func(value any) []resources.Problem {
		problems := ownLimits(value)
		for _, message := range namevalidation.IsDNS1123Subdomain(jsonval.Get[string](value)) {
			problems = append(problems, resources.Problem{Message: message})
		}
		return problems
	}
}

// report asks for an example where the search got stuck.
func (r *result) report(consequence string) {
	n := r.stuck
	hint := "give it an `example`"
	if r.complaint != "" {
		hint += "; about the first try, the server says:\n" + r.complaint
	}
	n.diags.Warnf(n.pos, NeedsExample, "no valid value found for %s, so %s", cmp.Or(n.path, "the kind"), consequence).WithHint("%s", hint)
}

func (n *node) reportExample(problem resources.Problem) {
	if n.stated == nil {
		return
	}
	// The author cannot mend an example in another Go package.
	if pos := n.stated.Keyword("example").Pos; pos.File != "" {
		n.diags.Warnf(pos, InvalidExample, "the example is not valid: %s", problem.Message).WithHint("mend it or remove it")
	}
}
