// Package tracker keeps the objects of a fake clientset. To client-go's tracker it adds what a CRD says of a resource:
// its names, and its status and scale subresources. It neither validates nor fills in defaults.
package tracker

import (
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/testing"
)

// Resource is what a CRD says of one of its versions.
type Resource struct {
	Kind      schema.GroupVersionKind
	ListKind  string
	HasStatus bool
	// These are the paths of the scale subresource, or empty.
	SpecReplicas, StatusReplicas, Selector string
}

// Resources has the resources of a clientset.
type Resources map[schema.GroupVersionResource]Resource

// Server answers the requests of a fake clientset.
type Server struct {
	// Unmanaged leaves managed fields as they are, so that no apply has a conflict or removes a field.
	Unmanaged bool

	scheme    *runtime.Scheme
	converter managedfields.TypeConverter
	resources Resources
	objects   testing.ObjectTracker
}

// NewServer returns a server without objects.
func NewServer(scheme *runtime.Scheme, converter managedfields.TypeConverter, resources Resources) *Server {
	decoder := serializer.NewCodecFactory(scheme).UniversalDecoder()
	objects := testing.NewObjectTracker(listScheme{scheme, resources}, decoder)
	return &Server{scheme: scheme, converter: converter, resources: resources, objects: objects}
}

// listScheme knows the list kinds, where client-go's tracker would guess them.
type listScheme struct {
	*runtime.Scheme
	resources Resources
}

func (s listScheme) New(guessed schema.GroupVersionKind) (runtime.Object, error) {
	for _, resource := range s.resources {
		if version := resource.Kind.GroupVersion(); guessed == version.WithKind(resource.Kind.Kind+"List") {
			return s.Scheme.New(version.WithKind(resource.ListKind))
		}
	}
	return s.Scheme.New(guessed)
}

// Add stores an object as it is, or each item of a list. It knows the plurals, where client-go would guess them.
func (s *Server) Add(object runtime.Object) error {
	kinds, _, _ := s.scheme.ObjectKinds(object) // client-go's tracker reports an unknown type.
	for gvr, resource := range s.resources {
		if named, ok := object.(metav1.Object); ok && slices.Contains(kinds, resource.Kind) {
			return s.objects.Create(gvr, object, named.GetNamespace())
		}
	}
	if meta.IsListType(object) {
		return meta.EachListItem(object, s.Add)
	}
	return s.objects.Add(object)
}

// Tracker returns the objects. A write through it changes the whole object, with its status.
func (s *Server) Tracker() testing.ObjectTracker { return writer{ObjectTracker: s.objects, server: s} }

// React is a testing.ReactionFunc.
func (s *Server) React(action testing.Action) (bool, runtime.Object, error) {
	resource, isKnown := s.resources[action.GetResource()]
	w := writer{ObjectTracker: s.objects, server: s, subresource: action.GetSubresource()}
	w.statusApart = resource.HasStatus && (w.subresource == "" || w.subresource == "status")
	patch, isPatch := action.(testing.PatchActionImpl)
	var err error
	switch {
	case w.subresource == "status" && isKnown && !resource.HasStatus:
		err = apierrors.NewNotFound(action.GetResource().GroupResource(), "status")
	case w.subresource == "scale" && resource.SpecReplicas != "":
		result, err := w.scale(resource, action)
		return true, result, err
	case !isPatch:
		return testing.ObjectReaction(w)(action)
	case patch.PatchType == types.ApplyPatchType:
		// client-go would round large integers, by decoding every number as a float.
		applied := &unstructured.Unstructured{}
		if err = yaml.Unmarshal(patch.Patch, &applied.Object); err == nil {
			applied.SetName(patch.Name)
			err = w.Apply(patch.Resource, applied, patch.Namespace, patch.PatchOptions)
		}
	default:
		// client-go would answer with the patched object, also where a part of the patch is ignored.
		_, _, err = testing.ObjectReaction(w)(action)
	}
	if err != nil {
		return true, nil, err
	}
	stored, err := s.objects.Get(patch.Resource, patch.Namespace, patch.Name)
	return true, stored, err
}

// ReactWatch is a testing.WatchReactionFunc.
func (s *Server) ReactWatch(action testing.Action) (bool, watch.Interface, error) {
	watchAction, _ := action.(testing.WatchActionImpl)
	result, err := s.objects.Watch(action.GetResource(), action.GetNamespace(), watchAction.ListOptions)
	return true, result, err
}
