package fakeserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/util/webhook"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// Conversion is what the generated conversion webhook does for some kinds of a group.
type Conversion struct {
	Group   string
	Kinds   []string
	Convert func(object writepath.Object, from schema.GroupVersionKind, to string) (writepath.Object, error)
	// Admit returns the object of a write with the fields that its version cannot show.
	Admit func(ctx context.Context, write Write, validate Validator) (writepath.Object, error)
}

// inProcessWebhook is the conversion of every CRD with several versions. Its URL is never dialled: see reachWebhook.
func inProcessWebhook() *apiextensionsv1.CustomResourceConversion {
	url := "http://webhook.invalid"
	return &apiextensionsv1.CustomResourceConversion{
		Strategy: apiextensionsv1.WebhookConverter,
		Webhook: &apiextensionsv1.WebhookConversion{
			ClientConfig: &apiextensionsv1.WebhookClientConfig{URL: &url}, ConversionReviewVersions: []string{"v1"},
		},
	}
}

func (a *API) reachWebhook(webhook.AuthenticationInfoResolver) webhook.AuthenticationInfoResolver {
	return &webhook.AuthenticationInfoResolverDelegator{ClientConfigForFunc: func(string) (*rest.Config, error) {
		return &rest.Config{Transport: inProcess{http.HandlerFunc(a.serveConversion)}}, nil
	}}
}

func (a *API) serveConversion(w http.ResponseWriter, r *http.Request) {
	var review apiextensionsv1.ConversionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	response := &apiextensionsv1.ConversionResponse{UID: review.Request.UID}
	response.Result.Status = metav1.StatusSuccess
	for _, object := range review.Request.Objects {
		converted, err := a.convert(object.Raw, review.Request.DesiredAPIVersion)
		if err != nil {
			response.Result = metav1.Status{Status: metav1.StatusFailure, Message: err.Error()}
			break
		}
		response.ConvertedObjects = append(response.ConvertedObjects, runtime.RawExtension{Object: converted})
	}
	review.Request, review.Response = nil, response
	w.Header().Set("Content-Type", runtime.ContentTypeJSON)
	_ = json.NewEncoder(w).Encode(review) // This fails only if nobody waits for the answer.
}

// convert uses the generated conversions if the CRD has a webhook. Otherwise it uses Go types that convert themselves,
// as envtest does, since kustomize often adds their webhook.
func (a *API) convert(data []byte, apiVersion string) (runtime.Object, error) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(data); err != nil {
		return nil, err
	}
	from, to := object.GroupVersionKind(), schema.FromAPIVersionAndKind(apiVersion, object.GetKind())
	k := a.kinds[from.GroupKind()]
	hasWebhook, err := k.hasWebhook()
	switch hub := a.newHub(from.GroupKind()); {
	case err != nil:
	case hasWebhook && k.conversion != nil:
		object.Object, err = k.conversion.Convert(object.Object, from, to.Version)
	case hub != nil:
		return a.convertThrough(hub, data, from, to)
	case hasWebhook:
		err = fmt.Errorf("the scheme has no type of %s with the method Hub", from.Kind)
	default:
		object.SetAPIVersion(apiVersion)
	}
	return object, err
}

func (k *kind) hasWebhook() (bool, error) {
	resource, err := k.set.Resource(k.GroupKind())
	return err == nil && resource.UsesWebhook(), err
}

// learnTypes remembers a scheme's types for conversions, which do not know the server that they are for.
func (a *API) learnTypes(scheme *runtime.Scheme) {
	for kind, goType := range scheme.AllKnownTypes() {
		if a.kinds[kind.GroupKind()] != nil {
			switch reflect.New(goType).Interface().(type) {
			case conversion.Hub:
				a.hubs.Store(kind.GroupKind(), goType)
				a.goTypes.Store(kind, goType)
			case conversion.Convertible:
				a.goTypes.Store(kind, goType)
			}
		}
	}
}

// newHub returns an object of a kind's hub version, or nil.
func (a *API) newHub(kind schema.GroupKind) conversion.Hub {
	if goType, ok := a.hubs.Load(kind); ok {
		return reflect.New(goType.(reflect.Type)).Interface().(conversion.Hub)
	}
	return nil
}

func (a *API) convertThrough(
	hub conversion.Hub, data []byte, from, to schema.GroupVersionKind,
) (runtime.Object, error) {
	source, sourceErr := a.newConvertible(from, hub)
	target, targetErr := a.newConvertible(to, hub)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return nil, err
	}
	err := utiljson.Unmarshal(data, source)
	if spoke, ok := source.(conversion.Convertible); ok && err == nil {
		err = spoke.ConvertTo(hub)
	}
	if spoke, ok := target.(conversion.Convertible); ok && err == nil {
		err = spoke.ConvertFrom(hub)
	}
	target.GetObjectKind().SetGroupVersionKind(to)
	return target, err
}

// newConvertible returns an object of a version, which for the hub's version is hub itself.
func (a *API) newConvertible(kind schema.GroupVersionKind, hub conversion.Hub) (runtime.Object, error) {
	goType, ok := a.goTypes.Load(kind)
	if !ok {
		return nil, fmt.Errorf("the scheme has no type of %s in %s with the method ConvertTo", kind.Kind, kind.Version)
	}
	if goType == reflect.TypeOf(hub).Elem() {
		return hub, nil
	}
	return reflect.New(goType.(reflect.Type)).Interface().(runtime.Object), nil
}
