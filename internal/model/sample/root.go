package sample

import (
	"cmp"
	"maps"
	"strings"

	namevalidation "k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/openapi/values"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// The diagnostic codes of samples.
var (
	NeedsExample = diag.Define(diag.AreaSamples, "sample-needs-example", "No valid value was found for a sample.",
		"Samples come from examples, defaults and constraints, and some rules cannot be solved that way. "+
			"Give the schema an `example`. If you cannot think of one, its constraints contradict each other.")
	InvalidExample = diag.Define(diag.AreaSamples, "sample-invalid-example", "An `example` breaks its own schema.",
		"The API server does not check examples, but people copy them. The samples use another value until it is fixed.")
)

// newRoot returns the node of a whole object, which is validated as a create request and, withStatus, as a write
// to the status after it.
func (b *Builder) newRoot(withStatus bool) *node {
	kind, schema := b.kind, b.schema
	root := &node{schema: rootSchema(kind, schema, withStatus), compiled: b.compiled, declared: kind.Type.Schema}
	root.under(&node{pos: kind.Pos, diags: b.diags})
	root.validate = func(value any) []server.Problem {
		object := jsonval.Get[jsonval.Object](value)
		result := b.validator.Create(object)
		if withStatus && result.Accepted() && object["status"] != nil {
			result = b.validator.UpdateStatus(with(result.Stored, "status", object["status"]), result.Stored)
		}
		return result.Problems
	}
	limitName(root, kind)
	// An object without its spec may be valid, but is no use as a starting point.
	if schema.Property("spec") != nil && root.property("spec").value(minimal).ok() {
		root.required = appendNew(root.required, "spec")
	}
	return root
}

// rootSchema returns a copy of a kind's schema that describes its samples: they need apiVersion, kind and a name.
func rootSchema(kind *model.Kind, crdSchema *openapi.Schema, withStatus bool) *openapi.Schema {
	schema, resource := crdSchema.Clone(), kind.Resource
	schema.Properties = maps.Clone(schema.Properties)
	schema.Required = appendNew([]string{"apiVersion", "kind", "metadata"}, schema.Required...)

	header := jsonval.Object{"apiVersion": resource.Group + "/" + kind.Version(), "kind": resource.Kind}
	for key, value := range header {
		schema.SetProperty(key, &openapi.Schema{Type: "string", Enum: []any{value}})
	}
	name := &openapi.Schema{Type: "string", Default: strings.ToLower(resource.Kind) + "-sample"}
	if limits := schema.Property("metadata", "name"); limits != nil {
		name = values.Overlay(name, limits)
	}
	schema.SetProperty("metadata", &openapi.Schema{
		Type: "object", Required: []string{"name"}, Properties: map[string]*openapi.Schema{"name": name},
	})
	// Controllers write the status, so a sample has one only if the schema asks for it.
	if !withStatus && (kind.HasStatusSubresource() || !schema.Requires("status") && !hintsOf(schema).mention("status")) {
		delete(schema.Properties, "status")
	}
	if example, ok := schema.Example.(jsonval.Object); ok {
		header["metadata"] = jsonval.Object{"name": name.Default}
		maps.Copy(header, example)
		schema.Example = header
	}
	return schema
}

// limitName makes the sample's name follow the rule for all object names, besides the kind's own limits.
func limitName(root *node, kind *model.Kind) {
	metadata := root.property("metadata")
	metadata.declared, metadata.abridged = kind.Meta["metadata"], false
	name := metadata.property("name")
	ownLimits := name.validate
	name.validate = func(value any) []server.Problem {
		problems := ownLimits(value)
		for _, message := range namevalidation.IsDNS1123Subdomain(jsonval.Get[string](value)) {
			problems = append(problems, server.Problem{Message: message})
		}
		return problems
	}
}

// report asks for an example where the search failed.
func (r *result) report(consequence string) {
	n := r.failedAt
	hint := "give it an `example`"
	if r.problem != "" {
		hint += "; about the first try, the server says:\n" + r.problem
	}
	subject := cmp.Or(n.path.String(), "the kind")
	n.diags.Warnf(n.pos, NeedsExample, "no valid value found for %s, so %s", subject, consequence).WithHint("%s", hint)
}

func (n *node) reportExample(problem server.Problem) {
	if n.declared == nil {
		return
	}
	// The author cannot fix an example in another Go package.
	if pos := n.declared.Keyword("example").Pos; pos.File != "" {
		n.diags.Warnf(pos, InvalidExample, "the example is not valid: %s", problem.Message).
			WithHint("fix it or remove it")
	}
}
