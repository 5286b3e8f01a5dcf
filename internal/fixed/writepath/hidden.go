package writepath

import (
	"cmp"
	"context"
	"maps"
	"reflect"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ValidateConverted returns the errors of a write that was made through another version, for the conversion
// webhook's admission. The version need not be served. old is nil for a create.
func (k *Kinds) ValidateConverted(ctx context.Context, object, old Object, subresource string) field.ErrorList {
	version, err := k.Version((&unstructured.Unstructured{Object: object}).GroupVersionKind())
	if err != nil {
		return refuse(OriginRequest, field.NewPath("apiVersion"), "%v", err)
	}
	return version.ValidateConverted(ctx, object, old, subresource)
}

// ValidateConverted is [Kinds.ValidateConverted] for an object of this version.
func (v *Version) ValidateConverted(ctx context.Context, object, old Object, subresource string) field.ErrorList {
	// Admission ignores some errors, so none of them may keep a rule from running.
	v = v.WithAllRules()
	// The request's own version checks the metadata. Rules can read only these two names.
	meta := metaOf(object)
	metadata := Object{"name": cmp.Or(meta.GetName(), meta.GetGenerateName()+generatedSuffix), "resourceVersion": "1"}
	if prefix := meta.GetGenerateName(); prefix != "" {
		metadata["generateName"] = prefix
	}
	if v.resource.namespaced() {
		metadata["namespace"] = metav1.NamespaceDefault
	}
	prepared := func(object Object) Object {
		object = runtime.DeepCopyJSON(withoutMetadata(object))
		object["metadata"] = metadata
		v.Default(object)
		return object
	}
	switch {
	case old == nil:
		return v.Validate(ctx, prepared(object))
	case subresource == "status":
		return v.ValidateStatusUpdate(ctx, prepared(object), prepared(old))
	}
	object, old = prepared(object), prepared(old)
	if v.resource.options.NoRatcheting {
		return v.ValidateUpdate(ctx, object, old)
	}
	return v.validateUpdate(ctx, object, old, v.validateSchemaUpdate(withoutUnchanged(v.structural, object, old)))
}

// withoutUnchanged empties the objects and lists that an update leaves as they are. A fault that is stored already
// is no reason for admission to refuse, and looking for such faults would take most of its time.
func withoutUnchanged(schema *structuralschema.Structural, object, old Object) (Object, Object) {
	// These keywords of an object can look into its fields.
	if v := schema.ValueValidation; v != nil && (len(v.AllOf)+len(v.AnyOf)+len(v.OneOf)+len(v.Enum) > 0 || v.Not != nil) {
		return object, old
	}
	object, old = maps.Clone(object), maps.Clone(old)
	for name, property := range schema.Properties {
		fields, isObject := object[name].(Object)
		oldFields, wasObject := old[name].(Object)
		_, isList := object[name].([]any)
		switch isSame := (isObject || isList) && reflect.DeepEqual(object[name], old[name]); {
		case isSame && isList:
			object[name], old[name] = []any{}, []any{}
		case isSame:
			object[name], old[name] = Object{}, Object{}
		case isObject && wasObject:
			object[name], old[name] = withoutUnchanged(&property, fields, oldFields)
		}
	}
	return object, old
}
