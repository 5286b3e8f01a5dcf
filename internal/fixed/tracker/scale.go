package tracker

import (
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/testing"
)

// scale answers a request to the scale subresource.
func (w writer) scale(resource Resource, action testing.Action) (runtime.Object, error) {
	var name, manager string
	switch action := action.(type) {
	case testing.GetActionImpl:
		name = action.Name
	case testing.PatchActionImpl:
		name, manager = action.Name, action.PatchOptions.FieldManager
	case testing.UpdateActionImpl:
		if named, ok := action.Object.(metav1.Object); ok {
			name, manager = named.GetName(), action.UpdateOptions.FieldManager
		}
	}
	gvr, namespace := action.GetResource(), action.GetNamespace()
	parent, err := w.Get(gvr, namespace, name)
	if err != nil {
		return nil, err
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(parent)
	if err != nil {
		return nil, err
	}
	scale := scaleOf(resource, fields)
	if action.GetVerb() == "get" {
		return scale, nil
	}
	if scale.Spec, err = requestedSpec(scale, action); err != nil {
		return nil, err
	}
	err = unstructured.SetNestedField(fields, int64(scale.Spec.Replicas), steps(resource.SpecReplicas)...)
	if err != nil {
		return nil, err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, parent); err != nil {
		return nil, err
	}
	if err := w.Update(gvr, parent, namespace, metav1.UpdateOptions{FieldManager: manager}); err != nil {
		return nil, err
	}
	if action.GetVerb() == "patch" {
		// A typed client's Patch method can only return the kind's own type.
		return w.Get(gvr, namespace, name)
	}
	return scale, nil
}

func steps(jsonPath string) []string { return strings.Split(jsonPath, ".")[1:] }

func scaleOf(resource Resource, fields map[string]any) *autoscalingv1.Scale {
	parent := unstructured.Unstructured{Object: fields}
	scale := &autoscalingv1.Scale{ObjectMeta: metav1.ObjectMeta{
		Name: parent.GetName(), Namespace: parent.GetNamespace(), UID: parent.GetUID(),
		ResourceVersion: parent.GetResourceVersion(),
	}}
	wanted, _, _ := unstructured.NestedInt64(fields, steps(resource.SpecReplicas)...)
	running, _, _ := unstructured.NestedInt64(fields, steps(resource.StatusReplicas)...)
	scale.Spec.Replicas, scale.Status.Replicas = int32(wanted), int32(running)
	scale.Status.Selector, _, _ = unstructured.NestedString(fields, steps(resource.Selector)...)
	return scale
}

// requestedSpec has client-go carry out an update or a patch of any type, in a tracker that holds only the Scale.
func requestedSpec(scale *autoscalingv1.Scale, action testing.Action) (autoscalingv1.ScaleSpec, error) {
	scratch := testing.NewObjectTracker(runtime.NewScheme(), nil)
	if err := scratch.Create(action.GetResource(), scale, action.GetNamespace()); err != nil {
		return scale.Spec, err
	}
	_, answer, err := testing.ObjectReaction(scratch)(action)
	if err != nil {
		return scale.Spec, err
	}
	requested, isScale := answer.(*autoscalingv1.Scale)
	if !isScale {
		return scale.Spec, apierrors.NewBadRequest("the scale subresource takes an autoscaling/v1 Scale")
	}
	return requested.Spec, nil
}
