package fakeserver

import (
	"context"
	"fmt"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/testing"
)

var scaleKind = autoscalingv1.SchemeGroupVersion.WithKind("Scale")

// React answers an action of a fake clientset. It is a testing.ReactionFunc.
func (s *Server) React(action testing.Action) (handled bool, result runtime.Object, err error) {
	answer, err := s.perform(context.Background(), action)
	if err != nil || answer == nil {
		return true, nil, err
	}
	result, err = s.toTyped(answer)
	return true, result, err
}

func (s *Server) perform(ctx context.Context, action testing.Action) (runtime.Object, error) {
	resource := s.resource(action.GetResource(), action.GetNamespace())
	var subresources []string
	if action.GetSubresource() != "" {
		subresources = []string{action.GetSubresource()}
	}
	switch action := action.(type) {
	case testing.GetActionImpl:
		return resource.Get(ctx, action.Name, action.GetOptions, subresources...)
	case testing.ListActionImpl:
		return resource.List(ctx, action.ListOptions)
	case testing.CreateActionImpl:
		sent, err := s.toBody(action.Object)
		if err != nil {
			return nil, err
		}
		return resource.Create(ctx, sent, action.CreateOptions, subresources...)
	case testing.UpdateActionImpl:
		sent, err := s.toBody(action.Object)
		if err != nil {
			return nil, err
		}
		return resource.Update(ctx, sent, action.UpdateOptions, subresources...)
	case testing.PatchActionImpl:
		patched, err := resource.Patch(ctx, action.Name, action.PatchType, action.Patch, action.PatchOptions,
			subresources...)
		if err == nil && action.Subresource == "scale" {
			// A fake clientset takes the answer to any patch for an object of its own kind.
			return resource.Get(ctx, action.Name, metav1.GetOptions{})
		}
		return patched, err
	case testing.DeleteActionImpl:
		return nil, resource.Delete(ctx, action.Name, action.DeleteOptions, subresources...)
	case testing.DeleteCollectionActionImpl:
		return nil, resource.DeleteCollection(ctx, action.DeleteOptions, action.ListOptions)
	default:
		return nil, fmt.Errorf("the fake server does not know the action %T", action)
	}
}

// ReactWatch answers a watch of a fake clientset. It is a testing.WatchReactionFunc.
func (s *Server) ReactWatch(action testing.Action) (handled bool, result watch.Interface, err error) {
	var options metav1.ListOptions
	if action, ok := action.(testing.WatchActionImpl); ok {
		options = action.ListOptions
	}
	events, err := s.resource(action.GetResource(), action.GetNamespace()).Watch(context.Background(), options)
	if err != nil {
		return true, nil, err
	}
	return true, watch.Filter(events, func(event watch.Event) (watch.Event, bool) {
		typed, err := s.toTyped(event.Object)
		if err != nil {
			return watch.Event{Type: watch.Error, Object: &apierrors.NewInternalError(err).ErrStatus}, true
		}
		return watch.Event{Type: event.Type, Object: typed}, true
	}), nil
}

// resource returns a client that ignores the namespace for a kind that has none, as typed clients do.
func (s *Server) resource(resource schema.GroupVersionResource, namespace string) dynamic.ResourceInterface {
	if k := s.api.byName[resource.GroupResource().String()]; k != nil && !k.Namespaced {
		namespace = ""
	}
	return s.dynamic.Resource(resource).Namespace(namespace)
}

// toBody is toUnstructured for a request, which may have a Scale that the scheme lacks.
func (s *Server) toBody(object runtime.Object) (*unstructured.Unstructured, error) {
	if scale, ok := object.(*autoscalingv1.Scale); ok {
		scale = scale.DeepCopy()
		scale.SetGroupVersionKind(scaleKind)
		object = scale
	}
	return s.toUnstructured(object)
}

// toTyped returns an answer of the server in its Go type, if it has one. Like a real client, it leaves the kind empty.
func (s *Server) toTyped(answer runtime.Object) (runtime.Object, error) {
	kind := answer.GetObjectKind().GroupVersionKind()
	typed, _ := s.scheme.New(kind) // It is nil for a kind that the scheme lacks.
	if kind == scaleKind {
		typed = &autoscalingv1.Scale{}
	}
	if typed == nil {
		return answer, nil
	}
	data, err := utiljson.Marshal(answer)
	if err == nil {
		err = utiljson.Unmarshal(data, typed)
	}
	if err != nil {
		return nil, err
	}
	if _, isUnstructured := typed.(runtime.Unstructured); !isUnstructured {
		typed.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
	}
	return typed, nil
}
