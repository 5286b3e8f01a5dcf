package server

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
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
//
// The errors are cached by the release and the content of each version's schema.
func ValidateRules(crd *openapi.CRD, target release.Release) field.ErrorList {
	var all field.ErrorList
	for i, version := range crd.Spec.Versions {
		schema := crd.Schemas[version.Name]
		validate := func() (field.ErrorList, error) { return validateRules(schema, target) }
		// ValidateCRD reports a schema that cannot be read.
		errs, _ := cached(validate, "ValidateRules", target.String(), schema.Digest())
		for _, err := range errs {
			err.Field = fmt.Sprintf("spec.versions[%d].%s", i, err.Field)
		}
		all = append(all, errs...)
	}
	return all
}

// validateRules returns errors whose paths start inside a version of the CRD.
func validateRules(schema *openapi.Schema, target release.Release) (field.ErrorList, error) {
	root, estimated := &apiextensions.JSONSchemaProps{}, asEstimatedBy(target, schema).V1()
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(estimated, root, nil)
	if err != nil {
		return nil, err
	}
	check := ruleCheck{environment: environmentOf(target)}
	context, path := crdvalidation.RootCELContext(root), field.NewPath("schema", "openAPIV3Schema")
	check.visit(root, context, path)
	if total := context.TotalCost; total.Total > crdvalidation.StaticEstimatedCRDCostLimit {
		for _, rule := range total.MostExpensive {
			check.errs = append(check.errs, field.Forbidden(rule.Path,
				string(ShareOfTotalCost)+" exceeding cost limit for entire OpenAPIv3 schema"))
		}
		check.errs = append(check.errs, field.Forbidden(path,
			overBudget(string(TotalCost), total.Total, crdvalidation.StaticEstimatedCRDCostLimit)))
	}
	return check.errs, nil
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
		inMap := context.ChildAdditionalPropertiesContext(values.Schema)
		c.visit(values.Schema, inMap, path.Child("additionalProperties"))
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
