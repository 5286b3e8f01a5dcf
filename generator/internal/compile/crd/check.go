package crd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/server"
	"github.com/kindsmith/kindsmith/generator/internal/util/parallel"
)

// Check puts each CRD through the API server's validation, and reports its complaints at the spec's lines.
// It returns the places of the shorthands whose CEL the server refused, which have a plainer form to try.
func Check(crds []*model.CRD, diags *diag.List) (refused []diag.Pos) {
	checks := parallel.Map(crds, func(definition *model.CRD) *check {
		c := &check{CRD: definition}
		c.validate()
		c.checkSize()
		c.checkConversion()
		return c
	})
	for _, c := range checks {
		diags.Merge(&c.diags)
		refused = append(refused, c.refused...)
	}
	return refused
}

type check struct {
	*model.CRD
	diags   diag.List
	refused []diag.Pos
}

func (c *check) validate() {
	complaints, err := server.ValidateCRD(c.CRD.CRD)
	if err != nil {
		c.diags.Errorf(c.Resource.Pos("conversion"), diag.CRDRefused, "the server cannot read the CRD: %v", err).WithHint("a caBundle is PEM in base64")
		return
	}
	overBudget := slices.ContainsFunc(complaints, func(e *field.Error) bool { return strings.HasPrefix(e.Detail, "estimated") })
	for _, complaint := range complaints {
		// A rule that is over its own budget explains the total, and the plural explains the name.
		isTotal := strings.Contains(complaint.Detail, "cost total")
		if isTotal && (overBudget || !strings.HasPrefix(complaint.Detail, "contributed")) || complaint.Field == "metadata.name" && len(complaints) > 1 {
			continue
		}
		c.report(complaint, locate(c.Resource, complaint.Field))
	}
	if len(complaints) > 0 && c.diags.Errors() == 0 {
		c.report(complaints[0], locate(c.Resource, complaints[0].Field))
	}
}

func (c *check) report(complaint *field.Error, at place) {
	if at.rule != nil && at.rule.Origin != "" {
		c.refused = append(c.refused, at.rule.Pos)
	}
	if at.rule != nil && (strings.Contains(complaint.Detail, "exceeds budget") || strings.Contains(complaint.Detail, "cost total")) {
		detail, _, _ := strings.Cut(complaint.Detail, " (try")
		c.diags.Errorf(at.pos, diag.CELCost, "the rule on %s costs too much: %s", at.subject(), detail).WithHint("%s", costHint(at))
		return
	}
	detail, more, _ := strings.Cut(describe(complaint), "\n")
	detail = strings.TrimSpace(strings.Replace(detail, " in body ", " ", 1))
	if at.keyword == "default" && strings.Contains(detail, "should match") {
		if shorthand := at.steps[len(at.steps)-1].schema.Underlying().Shorthand; shorthand == "duration" || shorthand == "quantity" {
			detail = fmt.Sprintf("%q is not a %s that Go reads", complaint.BadValue, shorthand)
		}
	}
	c.diags.Errorf(at.pos, diag.CRDRefused, "the server refuses %s: %s", at.describe(), detail).WithHint("%s", cmp.Or(more, hintFor(complaint, at)))
}

// describe leaves out values that are whole schemas, which the source line shows better.
func describe(complaint *field.Error) string {
	const longest = 80
	if text, isText := complaint.BadValue.(string); complaint.Detail == "" || complaint.Type == field.ErrorTypeNotSupported {
		return complaint.ErrorBody()
	} else if isText && text != "" && len(text) < longest && complaint.Type == field.ErrorTypeInvalid && !strings.Contains(complaint.Detail, text) {
		return strconv.Quote(text) + ": " + strings.TrimPrefix(complaint.Detail, " in body ")
	}
	return complaint.Detail
}

// hints are looked for in the server's complaint, in this order.
var hints = []struct{ complaint, hint string }{
	{"uniqueItems", "use set<T>, or `listMapKeys` for objects"},
	{"must have a default or be a required property", "give the key `required: true` or a default"},
	{"regular expression", "patterns use Go's RE2 syntax, which has no lookahead or backreference: use a CEL rule such as `!self.startsWith('x')`"},
	{"api-approved", "groups under k8s.io and kubernetes.io need the annotation api-approved.kubernetes.io; use a domain of your own"},
	{"must be atomic as item", "give the items `mapType: atomic`, or use `listMapKeys`"},
	{"oldSelf cannot be used", "the server pairs old and new items only in a list with `listMapKeys`: move the rule up to the list"},
	{"allowed at the root", "move it under `spec`"},
	{"metadata is implicitly specified", "only metadata.name and metadata.generateName can be constrained"},
	{"must not have unknown fields", "a default holds only the fields of its schema"},
	{"to be structural", "inside allOf, anyOf, oneOf and not, only constrain fields that are declared outside"},
	{"must be specified if rule contains line breaks", "add a `message`"},
}

func hintFor(complaint *field.Error, at place) string {
	for _, known := range hints {
		if strings.Contains(complaint.Error(), known.complaint) {
			return known.hint
		}
	}
	if at.keyword == "default" {
		return "a default has to pass its own schema, rules included"
	}
	return "this is the API server's own validation"
}
