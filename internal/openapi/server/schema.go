package server

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Schema is a version's schema, or a part of it, in the three forms that the server's validators take.
type Schema struct {
	structural *structuralschema.Structural
	openAPI    *spec.Schema
	// rules is nil where there are none at or below this node.
	rules *cel.Validator
	root  bool
}

func internalSchema(schema *openapi.Schema) (*apiextensions.JSONSchemaProps, error) {
	internal := &apiextensions.JSONSchemaProps{}
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(schema.V1(), internal, nil)
	return internal, err
}

// CompilePart compiles the schema of a value that is not a whole object.
func CompilePart(schema *openapi.Schema) (*Schema, error) { return compileAt(schema, false) }

func compile(schema *openapi.Schema) (*Schema, error) { return compileAt(schema, true) }

func compileAt(schema *openapi.Schema, root bool) (*Schema, error) {
	if schema == nil {
		return nil, errors.New("the version has no schema")
	}
	internal, err := internalSchema(schema)
	if err != nil {
		return nil, err
	}
	structural, err := structuralschema.NewStructural(internal)
	if err != nil {
		return nil, err
	}
	// Pruning changes the defaults in place, and they are shared with the other form.
	structural = structural.DeepCopy()
	if err := defaulting.PruneDefaults(structural); err != nil {
		return nil, err
	}
	_, openAPI, err := validation.NewSchemaValidator(internal)
	if err != nil {
		return nil, err
	}
	rules := cel.NewValidator(structural, root, celconfig.PerCallLimit)
	return &Schema{structural: structural, openAPI: openAPI, rules: rules, root: root}, nil
}

// Property returns the schema of a property, or nil.
func (s *Schema) Property(name string) *Schema {
	structural, ok := s.structural.Properties[name]
	if !ok {
		return nil
	}
	child := &Schema{structural: &structural, openAPI: new(s.openAPI.Properties[name])}
	if s.rules != nil {
		if rules, ok := s.rules.Properties[name]; ok {
			child.rules = &rules
		}
	}
	return child
}

// Element returns the schema of a list's items or a map's values, or nil.
func (s *Schema) Element() *Schema {
	rules := s.rules
	if rules == nil {
		rules = &cel.Validator{}
	}
	if s.structural.Items != nil {
		return &Schema{structural: s.structural.Items, openAPI: s.openAPI.Items.Schema, rules: rules.Items}
	}
	if values := s.structural.AdditionalProperties; values != nil && values.Structural != nil {
		return &Schema{
			structural: values.Structural,
			openAPI:    s.openAPI.AdditionalProperties.Schema,
			rules:      rules.AdditionalProperties,
		}
	}
	return nil
}

// Check validates a part of a new object on its own, with its defaults filled in. Paths are relative to it.
func (s *Schema) Check(value any) []Problem {
	value = runtime.DeepCopyJSONValue(value)
	problems := s.prune(value)
	defaulting.Default(value, s.structural)
	errs := validation.ValidateCustomResource(nil, value, s.validator())
	embedded := s.structural.XEmbeddedResource
	errs = append(errs, objectmeta.Validate(context.Background(), nil, value, s.structural, embedded)...)
	// The server checks sets and list maps only inside an object, so wrap the value in one.
	holder := &structuralschema.Structural{Properties: map[string]structuralschema.Structural{"": *s.structural}}
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, holder, map[string]any{"": value})...)
	return append(problems, s.withRules(errs, value, nil)...)
}

func (s *Schema) validator() validation.SchemaValidator {
	return validation.NewSchemaValidatorFromOpenAPI(s.openAPI)
}

// prune removes from value what the schema does not know, and reports it.
func (s *Schema) prune(value any) []Problem {
	options := structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	unknown := pruning.PruneWithOptions(value, s.structural, s.root, options)
	defaulting.PruneNonNullableNullsWithoutDefaults(value, s.structural)
	coerce := objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true}
	err, inMetadata := objectmeta.CoerceWithOptions(nil, value, s.structural, false, coerce)
	problems := unknownFields(append(unknown, inMetadata...))
	if err != nil {
		problems = append(problems, toProblems(InvalidResource, field.ErrorList{err})...)
	}
	return problems
}

// withRules returns errs and what the CEL rules find. Like the server, it skips the rules after an error
// that leaves their types or their cost unbounded.
func (s *Schema) withRules(errs field.ErrorList, value, old any, options ...cel.Option) []Problem {
	problems := toProblems(InvalidResource, errs)
	if s.rules == nil || slices.ContainsFunc(errs, blocksRules) {
		return problems
	}
	broken, _ := s.rules.Validate(context.Background(), nil, s.structural, value, old,
		celconfig.RuntimeCELCostBudget, options...)
	return append(problems, toProblems(BrokenRule, broken)...)
}

func blocksRules(err *field.Error) bool {
	switch err.Type {
	case field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany,
		field.ErrorTypeTypeInvalid:
		return true
	default:
		return false
	}
}
