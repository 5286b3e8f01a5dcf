package crd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiserver/pkg/util/webhook"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/guard"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Check puts each CRD through the API server's validation, and reports its errors at the spec's lines.
// It returns the positions of the shorthands whose CEL rule the server rejected, so that the caller can retry with
// their OpenAPI form.
func Check(crds []*model.CRD, diags *diag.List) (refused []diag.Pos) {
	// Most specs are right, which is quicker to find out than what is wrong.
	short := withoutRepeats(crds)
	older := make(chan []field.ErrorList, 1)
	go func() {
		older <- parallel.Map(short, func(crd *openapi.CRD) field.ErrorList {
			if target := crds[0].Target; target.IsOld() {
				return server.ValidateRules(crd, target)
			}
			return nil
		})
	}()
	accepted := !slices.Contains(parallel.Map(short, isAccepted), false)
	olderProblems := <-older
	checks := parallel.Map(crds, func(definition *model.CRD) *check {
		c := &check{CRD: definition}
		if (accepted || c.reportProblems()) && c.Target.IsOld() {
			c.checkTarget(olderProblems[slices.Index(crds, definition)])
		}
		c.checkConversion()
		c.checkCABundle()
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
	// laterProblems caches the errors of the releases after the target.
	laterProblems map[release.Release]field.ErrorList
}

func isAccepted(crd *openapi.CRD) bool {
	problems, err := server.ValidateCRD(crd)
	return err == nil && len(problems) == 0
}

// reportProblems reports whether the server has none.
func (c *check) reportProblems() bool {
	problems, err := server.ValidateCRD(c.CRD.CRD)
	if err != nil {
		c.diags.Errorf(c.Resource.Pos("conversion"), diag.CRDRefused, "the server cannot read the CRD: %v", err).
			WithHint("a caBundle is PEM in base64")
		return false
	}
	for _, problem := range unexplained(problems) {
		kind, _ := versionAt(c.Resource, problem.Field)
		work := func() { c.report(problem, locate(c.Resource, problem.Field)) }
		// An error without a version is one of all.
		if strings.HasPrefix(problem.Field, "spec.versions[") {
			c.diags.Inherited(kind.Version(), kind.Type.Package.States, work)
		} else {
			work()
		}
	}
	return len(problems) == 0
}

// checkCABundle reports what the server accepts on creation, and then does not serve.
func (c *check) checkCABundle() {
	conversion := c.Spec.Conversion
	if conversion == nil || conversion.Webhook == nil || conversion.Webhook.ClientConfig == nil {
		return
	}
	if bundle := conversion.Webhook.ClientConfig.CABundle; len(bundle) > 0 && webhook.ValidateCABundle(nil, bundle) != nil {
		c.diags.Warnf(c.Resource.Pos("conversion"), diag.CABundle,
			"the caBundle holds no certificate, so the server never establishes the CRD").
			WithHint("remove it: a CA injector needs no placeholder")
	}
}

// unexplained leaves out the errors that follow from another one.
func unexplained(problems field.ErrorList) field.ErrorList {
	overBudget := slices.ContainsFunc(problems, func(e *field.Error) bool {
		return strings.HasPrefix(e.Detail, "estimated") && !strings.Contains(e.Detail, "cost total")
	})
	kept := slices.DeleteFunc(slices.Clone(problems), func(problem *field.Error) bool {
		// A rule that is over its own budget explains the total, and the plural explains the name.
		isTotal := strings.Contains(problem.Detail, "cost total")
		return isTotal && (overBudget || !strings.HasPrefix(problem.Detail, "contributed")) ||
			problem.Field == "metadata.name" && len(problems) > 1
	})
	if len(kept) == 0 {
		return problems[:min(1, len(problems))]
	}
	return kept
}

func (c *check) report(problem *field.Error, at schemaLocation) {
	if at.rule != nil && at.rule.Origin != "" {
		c.refused = append(c.refused, at.rule.Pos)
	}
	if at.rule != nil && (strings.Contains(problem.Detail, "exceeds budget") || strings.Contains(problem.Detail, "cost total")) {
		detail, _, _ := strings.Cut(problem.Detail, " (try")
		c.diags.Errorf(at.pos, diag.CELCost, "the rule on %s costs too much: %s", at.subject(), detail).
			WithHint("%s", costHint(at))
		return
	}
	detail, more, _ := strings.Cut(describe(problem), "\n")
	detail = strings.TrimSpace(strings.Replace(detail, " in body ", " ", 1))
	if at.keyword == "default" && strings.Contains(detail, "should match") {
		if shorthand := at.steps[len(at.steps)-1].schema.Underlying().Shorthand; shorthand == "duration" || shorthand == "quantity" {
			detail = fmt.Sprintf("%q is not a %s that Go reads", problem.BadValue, shorthand)
		}
	}
	c.diags.Errorf(at.pos, diag.CRDRefused, "the server refuses %s: %s", at.describe(), guard.InWords(detail)).
		WithHint("%s", cmp.Or(more, hintFor(problem, at)))
}

// describe leaves out values that are whole schemas, which the source line shows better.
func describe(problem *field.Error) string {
	const longest = 80
	if problem.Detail == "" || problem.Type == field.ErrorTypeNotSupported {
		return problem.ErrorBody()
	}
	text, _ := problem.BadValue.(string)
	isShort := text != "" && len(text) < longest
	if isShort && problem.Type == field.ErrorTypeInvalid && !strings.Contains(problem.Detail, text) {
		return strconv.Quote(text) + ": " + strings.TrimPrefix(problem.Detail, " in body ")
	}
	return problem.Detail
}

// hints are looked for in the server's error, in this order.
var hints = []struct{ problem, hint string }{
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

func hintFor(problem *field.Error, at schemaLocation) string {
	for _, known := range hints {
		if strings.Contains(problem.Error(), known.problem) {
			return known.hint
		}
	}
	if at.keyword == "default" {
		return "a default has to pass its own schema, rules included"
	}
	return "this is the API server's own validation"
}
