package server

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
)

// ValidateRules returns the errors that a server of an older release has for the CEL rules of a CRD that passes
// ValidateCRD. ValidateCRD cannot do this: the function that it calls takes no environment.
func ValidateRules(crd *openapi.CRD, target release.Release) field.ErrorList {
	var errs field.ErrorList
	for i, version := range crd.Spec.Versions {
		root, err := internalSchema(asEstimatedBy(target, crd.Schemas[version.Name]))
		if err != nil {
			continue // ValidateCRD reports it.
		}
		check := ruleCheck{environment: environmentOf(target)}
		context := crdvalidation.RootCELContext(root)
		check.visit(root, context, field.NewPath("spec", "versions").Index(i).Child("schema", "openAPIV3Schema"))
		if total := context.TotalCost; total.Total > crdvalidation.StaticEstimatedCRDCostLimit {
			for _, rule := range total.MostExpensive {
				check.errs = append(check.errs, field.Forbidden(rule.Path,
					"contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema"))
			}
			check.errs = append(check.errs, field.Forbidden(field.NewPath("spec", "versions").Index(i),
				overBudget("estimated rule cost total", total.Total, crdvalidation.StaticEstimatedCRDCostLimit)))
		}
		errs = append(errs, check.errs...)
	}
	return errs
}

type ruleCheck struct {
	environment *environment.EnvSet
	errs        field.ErrorList
}

func (c *ruleCheck) visit(s *apiextensions.JSONSchemaProps, context *crdvalidation.CELSchemaContext, path *field.Path) {
	if len(s.XValidations) > 0 {
		c.compile(context, path.Child(openapi.Validations))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		property := new(s.Properties[name])
		c.visit(property, context.ChildPropertyContext(property, name), path.Child("properties").Key(name))
	}
	if s.Items != nil && s.Items.Schema != nil {
		c.visit(s.Items.Schema, context.ChildItemsContext(s.Items.Schema), path.Child("items"))
	}
	if values := s.AdditionalProperties; values != nil && values.Schema != nil {
		c.visit(values.Schema, context.ChildAdditionalPropertiesContext(values.Schema), path.Child("additionalProperties"))
	}
}

func (c *ruleCheck) compile(context *crdvalidation.CELSchemaContext, path *field.Path) {
	// ValidateCRD reports a schema that CEL cannot read.
	info, err := context.TypeInfo()
	if err != nil || info == nil {
		return
	}
	results, _ := cel.Compile(info.Schema, info.DeclType, celconfig.PerCallLimit, c.environment,
		cel.NewExpressionsEnvLoader())
	for i, result := range results {
		rule, message := path.Index(i).Child("rule"), path.Index(i).Child("messageExpression")
		if result.Error != nil {
			c.errs = append(c.errs, field.Invalid(rule, field.OmitValueType{}, result.Error.Detail))
		}
		if result.MessageExpressionError != nil {
			c.errs = append(c.errs, field.Invalid(message, field.OmitValueType{}, result.MessageExpressionError.Detail))
		}
		times := result.MaxCardinality
		if context.MaxCardinality != nil {
			times = *context.MaxCardinality
		}
		overflow, cost := bits.Mul64(result.MaxCost, times)
		if overflow != 0 {
			cost = math.MaxUint64
		}
		c.spend(context, rule, "estimated rule cost", cost)
		c.spend(context, message, "estimated messageExpression cost", result.MessageExpressionMaxCost)
	}
}

func (c *ruleCheck) spend(context *crdvalidation.CELSchemaContext, path *field.Path, what string, cost uint64) {
	context.TotalCost.ObserveExpressionCost(path, cost)
	if cost > crdvalidation.StaticEstimatedCostLimit {
		c.errs = append(c.errs, field.Forbidden(path, overBudget(what, cost, crdvalidation.StaticEstimatedCostLimit)))
	}
}

func overBudget(what string, cost, limit uint64) string {
	if cost/limit >= 100 {
		return what + " exceeds budget by factor of more than 100x"
	}
	return fmt.Sprintf("%s exceeds budget by factor of %.2fx", what, math.Ceil(float64(cost)/float64(limit)*100)/100)
}
