package writepath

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
)

// Schema is a version's schema, or a part of it, in the three forms that the server's validators take.
type Schema struct {
	structural *structuralschema.Structural
	openAPI    *spec.Schema
	// rules is nil where there are none at or below this node.
	rules *cel.Validator
	root  bool
	// allRules runs the rules whatever other errors there are.
	allRules bool
}

// CompilePart compiles the schema of a value that is not a whole object.
func CompilePart(schema *apiextensionsv1.JSONSchemaProps) (*Schema, error) {
	return compile(schema, false)
}

func compile(schema *apiextensionsv1.JSONSchemaProps, root bool) (*Schema, error) {
	if schema == nil {
		return nil, errors.New("the version has no schema")
	}
	internal := &apiextensions.JSONSchemaProps{}
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(schema, internal, nil)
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

// Structural returns the schema as most of the server's libraries take it. It must not be changed.
func (s *Schema) Structural() *structuralschema.Structural { return s.structural }

// Property returns the schema of a property, or nil.
func (s *Schema) Property(name string) *Schema {
	structural, ok := s.structural.Properties[name]
	if !ok {
		return nil
	}
	openAPI := s.openAPI.Properties[name]
	child := &Schema{structural: &structural, openAPI: &openAPI}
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
func (s *Schema) Check(ctx context.Context, value any) field.ErrorList {
	value = runtime.DeepCopyJSONValue(value)
	pruned := s.Prune(value)
	s.Default(value)
	errs := validation.ValidateCustomResource(nil, value, s.validator())
	errs = append(errs, s.validateEmbedded(ctx, value, s.structural.XEmbeddedResource)...)
	// The server checks sets and list maps only inside an object, so wrap the value in one.
	holder := &structuralschema.Structural{Properties: map[string]structuralschema.Structural{"": *s.structural}}
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, holder, Object{"": value})...)
	return append(pruned, s.withRules(ctx, errs, value, nil)...)
}

// Prune removes from a value what the schema does not know, and returns an error for each such field. It also
// reports an embedded resource whose metadata does not decode.
func (s *Schema) Prune(value any) field.ErrorList {
	options := structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	unknown := pruning.PruneWithOptions(value, s.structural, s.root, options)
	defaulting.PruneNonNullableNullsWithoutDefaults(value, s.structural)
	coerce := objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true}
	err, inMetadata := objectmeta.CoerceWithOptions(nil, value, s.structural, false, coerce)
	errs := unknownFields(append(unknown, inMetadata...))
	if err != nil {
		errs = append(errs, err)
	}
	return errs
}

// Default fills in the defaults that a value lacks.
func (s *Schema) Default(value any) { defaulting.Default(value, s.structural) }

func (s *Schema) validator() validation.SchemaValidator {
	return validation.NewSchemaValidatorFromOpenAPI(s.openAPI)
}

// validateEmbedded validates the metadata of the resources that a value embeds.
func (s *Schema) validateEmbedded(ctx context.Context, value any, isResource bool) field.ErrorList {
	// The function takes a context only in the later releases of its library.
	switch validate := any(objectmeta.Validate).(type) {
	case func(context.Context, *field.Path, any, *structuralschema.Structural, bool) field.ErrorList:
		return validate(ctx, nil, value, s.structural, isResource)
	case func(*field.Path, any, *structuralschema.Structural, bool) field.ErrorList:
		return validate(nil, value, s.structural, isResource)
	default:
		return field.ErrorList{field.InternalError(nil,
			errors.New("this release of k8s.io/apiextensions-apiserver needs code from a newer kindsmith"))}
	}
}

// withRules returns errs and what the CEL rules find. Like the server, it skips the rules after an error
// that leaves their types or their cost unbounded.
func (s *Schema) withRules(
	ctx context.Context, errs field.ErrorList, value, old any, options ...cel.Option,
) field.ErrorList {
	errs = sorted(errs)
	if s.rules == nil {
		return errs
	}
	if !s.allRules && slices.ContainsFunc(errs, blocksRules) {
		const note = "some validation rules were not checked because the object was invalid; " +
			"correct the existing errors to complete validation"
		return append(errs, field.Invalid(nil, nil, note).WithOrigin(OriginSkippedRules))
	}
	broken, _ := s.rules.Validate(ctx, nil, s.structural, value, old, celconfig.RuntimeCELCostBudget, options...)
	return append(errs, sorted(broken).WithOrigin(OriginRule)...)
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
