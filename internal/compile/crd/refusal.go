package crd

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/guard"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
)

// reportUnreadable reports a CRD that does not decode. The conversion block is the only part that the spec passes on
// unchecked.
func reportUnreadable(resource *model.Resource, err error, diags *diag.List) {
	diags.Errorf(resource.Pos("conversion"), diag.CRDRefused, "the server cannot read the CRD: %v", err).
		WithHint("a caBundle is PEM in base64")
}

// reportRefusals turns the server's errors into diagnostics.
func (c *check) reportRefusals(errs field.ErrorList) {
	for _, err := range withoutConsequences(errs) {
		report := func() { c.reportRefusal(err, locate(c.CRD, err.Field)) }
		if strings.HasPrefix(err.Field, "spec.versions[") {
			// The error is about one version, which may have inherited the line from another.
			kind, _ := versionAt(c.CRD, err.Field)
			c.diags.Inherited(kind.Version(), kind.Type.Package.States, report)
		} else {
			report()
		}
	}
}

// withoutConsequences leaves out the errors that only follow from another one in the list.
func withoutConsequences(errs field.ErrorList) field.ErrorList {
	has := func(cause server.Cause) bool {
		return slices.ContainsFunc(errs, func(err *field.Error) bool { return server.CauseOf(err) == cause })
	}
	return slices.DeleteFunc(slices.Clone(errs), func(err *field.Error) bool {
		switch server.CauseOf(err) {
		case server.TotalCost:
			return has(server.RuleCost) || has(server.ShareOfTotalCost)
		case server.ShareOfTotalCost:
			return has(server.RuleCost)
		default:
			// The name is made of the plural and the group, which have errors of their own.
			return err.Field == "metadata.name" && slices.ContainsFunc(errs, isNotAboutName)
		}
	})
}

func isNotAboutName(err *field.Error) bool { return err.Field != "metadata.name" }

func (c *check) reportRefusal(err *field.Error, at schemaLocation) {
	cause := server.CauseOf(err)
	if at.isShorthandRule() || cause.IsCost() && at.mapsOptional() {
		c.refusedShorthands = append(c.refusedShorthands, at.rule.Pos)
	}
	if at.rule != nil && cause.IsCost() {
		c.diags.Errorf(at.pos, diag.CELCost, "the rule on %s costs too much: %s", at.subject(), server.Detail(err)).
			WithHint("%s", costHint(at))
		return
	}
	// After its first line, an error of the CEL compiler shows the place in the rule.
	message, placeInRule, _ := strings.Cut(describe(err), "\n")
	if cause == server.DefaultBreaksPattern && at.keyword == "default" {
		// The user did not write the pattern of these shorthands, and it is too long to read.
		if shorthand := at.schema().Underlying().Shorthand; shorthand == "duration" || shorthand == "quantity" {
			message = fmt.Sprintf("%q is not a %s that Go reads", err.BadValue, shorthand)
		}
	}
	c.diags.Errorf(at.pos, diag.CRDRefused, "the server refuses %s: %s", at.describe(), guard.InWords(message)).
		WithHint("%s", cmp.Or(placeInRule, hintFor(cause, at)))
}

// describe returns an error without its path. It quotes an invalid value only if that is short text, since the
// diagnostic shows the spec's line.
func describe(err *field.Error) string {
	const longest = 80
	if err.Detail == "" || err.Type == field.ErrorTypeNotSupported {
		return err.ErrorBody()
	}
	value, _ := err.BadValue.(string)
	isShort := value != "" && len(value) < longest
	if isShort && err.Type == field.ErrorTypeInvalid && !strings.Contains(err.Detail, value) {
		return strconv.Quote(value) + ": " + server.Detail(err)
	}
	return server.Detail(err)
}

var hints = map[server.Cause]string{
	server.UniqueItems:             "use set<T>, or `listMapKeys` for objects",
	server.OptionalListMapKey:      "give the key `required: true` or a default",
	server.SetItemNotAtomic:        "give the items `mapType: atomic`, or use `listMapKeys`",
	server.KeywordAtRoot:           "move it under `spec`",
	server.ConstrainedMetadata:     "only metadata.name and metadata.generateName can be constrained",
	server.DefaultHasUnknownFields: "a default holds only the fields of its schema",
	server.MultilineRule:           "add a `message`",

	server.NotStructural: "inside allOf, anyOf, oneOf and not, only constrain fields that are declared outside",
	server.InvalidPattern: "patterns use Go's RE2 syntax, which has no lookahead or backreference: " +
		"use a CEL rule such as `!self.startsWith('x')`",
	server.UnapprovedGroup: "groups under k8s.io and kubernetes.io need the annotation api-approved.kubernetes.io; " +
		"use a domain of your own",
	server.UncorrelatableOldSelf: "the server pairs old and new items only in a list with `listMapKeys`: " +
		"move the rule up to the list",
}

func hintFor(cause server.Cause, at schemaLocation) string {
	if hint, known := hints[cause]; known {
		return hint
	}
	if at.keyword == "default" {
		return "a default has to pass its own schema, rules included"
	}
	return "this is the API server's own validation"
}
