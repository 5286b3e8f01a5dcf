package fakeclient

import (
	"context"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/kindsmith/kindsmith/internal/fixed/fakeserver"
	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// router sends each call to the client for its object's kind.
type router struct {
	// WithWatch is the client of the server.
	client.WithWatch
	api    *fakeserver.API
	server *fakeserver.Server
	others func() client.WithWatch
	// mapper is the user's, or nil.
	mapper              meta.RESTMapper
	returnManagedFields bool
	// indexes has a client.IndexerFunc for each indexKey.
	indexes sync.Map
}

// serves reports whether an object, a list or an apply configuration is of the API.
func (r *router) serves(value any) bool {
	object, isObject := value.(runtime.Object)
	if !isObject {
		// The other client reports what cannot be encoded.
		content, _ := writepath.ToObject(value)
		object = &unstructured.Unstructured{Object: content}
	}
	kind, err := r.server.KindOf(object)
	return err == nil && r.api.Has(kind.GroupKind())
}

func (r *router) clientFor(value any) client.WithWatch {
	if r.serves(value) {
		return r.WithWatch
	}
	return r.others()
}

// answered ends a call that has filled in a value.
func (r *router) answered(value any, err error) error {
	if err == nil {
		r.hideManagedFields(value)
	}
	return err
}

// hideManagedFields does what controller-runtime's fake does by default, so that a test can compare whole objects.
func (r *router) hideManagedFields(value any) {
	if object, ok := value.(metav1.Object); ok && !r.returnManagedFields {
		object.SetManagedFields(nil)
	}
}

func (r *router) RESTMapper() meta.RESTMapper {
	if r.mapper != nil {
		return r.mapper
	}
	return r.api.RESTMapper()
}

func (r *router) IsObjectNamespaced(object runtime.Object) (bool, error) {
	return r.clientFor(object).IsObjectNamespaced(object)
}

func (r *router) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	return r.answered(object, r.clientFor(object).Get(ctx, key, object, opts...))
}

func (r *router) Watch(
	ctx context.Context, list client.ObjectList, opts ...client.ListOption,
) (watch.Interface, error) {
	return r.clientFor(list).Watch(ctx, list, opts...)
}

func (r *router) Create(ctx context.Context, object client.Object, opts ...client.CreateOption) error {
	return r.answered(object, r.clientFor(object).Create(ctx, object, opts...))
}

func (r *router) Update(ctx context.Context, object client.Object, opts ...client.UpdateOption) error {
	return r.answered(object, r.clientFor(object).Update(ctx, object, opts...))
}

func (r *router) Patch(
	ctx context.Context, object client.Object, patch client.Patch, opts ...client.PatchOption,
) error {
	return r.answered(object, r.clientFor(object).Patch(ctx, object, patch, opts...))
}

func (r *router) Apply(ctx context.Context, applied runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
	return r.answered(applied, r.clientFor(applied).Apply(ctx, applied, opts...))
}

func (r *router) Delete(ctx context.Context, object client.Object, opts ...client.DeleteOption) error {
	return r.clientFor(object).Delete(ctx, object, opts...)
}

func (r *router) DeleteAllOf(ctx context.Context, object client.Object, opts ...client.DeleteAllOfOption) error {
	return r.clientFor(object).DeleteAllOf(ctx, object, opts...)
}

func (r *router) Status() client.SubResourceWriter { return r.SubResource("status") }

// SubResource routes through an interceptor, because the interface that it returns differs from release to release.
func (r *router) SubResource(name string) client.SubResourceClient {
	of := func(value any) client.SubResourceClient { return r.clientFor(value).SubResource(name) }
	funcs := interceptor.Funcs{
		SubResourceGet: func(
			ctx context.Context, _ client.Client, _ string, object, out client.Object, opts ...client.SubResourceGetOption,
		) error {
			return r.answered(out, of(object).Get(ctx, object, out, opts...))
		},
		SubResourceCreate: func(
			ctx context.Context, _ client.Client, _ string, object, in client.Object, opts ...client.SubResourceCreateOption,
		) error {
			return of(object).Create(ctx, object, in, opts...)
		},
		SubResourceUpdate: func(
			ctx context.Context, _ client.Client, _ string, object client.Object, opts ...client.SubResourceUpdateOption,
		) error {
			return r.answered(object, of(object).Update(ctx, object, opts...))
		},
		SubResourcePatch: func(
			ctx context.Context, _ client.Client, _ string, object client.Object, patch client.Patch,
			opts ...client.SubResourcePatchOption,
		) error {
			return r.answered(object, of(object).Patch(ctx, object, patch, opts...))
		},
	}
	// controller-runtime v0.22 has neither this field nor the type of its options.
	if apply := reflect.ValueOf(&funcs).Elem().FieldByName("SubResourceApply"); apply.IsValid() {
		apply.Set(reflect.MakeFunc(apply.Type(), func(args []reflect.Value) []reflect.Value {
			ctx, applied, opts := args[0], args[3], args[4]
			method := reflect.ValueOf(of(applied.Interface())).MethodByName("Apply")
			err, _ := method.CallSlice([]reflect.Value{ctx, applied, opts})[0].Interface().(error)
			err = r.answered(applied.Interface(), err)
			return []reflect.Value{reflect.ValueOf(&err).Elem()}
		}))
	}
	return interceptor.NewClient(r.WithWatch, funcs).SubResource(name)
}
