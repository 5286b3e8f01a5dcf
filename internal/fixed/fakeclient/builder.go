// Package fakeclient is a controller-runtime client for tests. It sends the kinds of one API through the real client to
// a fakeserver, and all other kinds to controller-runtime's own fake.
package fakeclient

import (
	"fmt"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/applyconfigurations"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/testing"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/kindsmith/kindsmith/internal/fixed/fakeserver"
)

// Builder builds a client. It has the methods of controller-runtime's ClientBuilder.
type Builder struct {
	api *fakeserver.API
	// others builds the client for the kinds that the API lacks.
	others              *fake.ClientBuilder
	scheme              *runtime.Scheme
	mapper              meta.RESTMapper
	objects             []runtime.Object
	indexes             []index
	interceptors        *interceptor.Funcs
	typeConverters      []managedfields.TypeConverter
	returnManagedFields bool
	isBuilt             bool
}

// NewBuilder returns a builder of a client for an API.
func NewBuilder(api *fakeserver.API) *Builder {
	return &Builder{api: api, others: fake.NewClientBuilder()}
}

// WithScheme sets the scheme. The default has the types of the API, and those of client-go's global scheme.
func (b *Builder) WithScheme(scheme *runtime.Scheme) *Builder {
	b.scheme = scheme
	return b
}

// WithRESTMapper sets what the client's RESTMapper method returns. The default has the kinds of the API.
func (b *Builder) WithRESTMapper(mapper meta.RESTMapper) *Builder {
	b.mapper = mapper
	return b
}

// WithObjects adds objects. Those of the API keep their status, get their defaults, and must be valid.
func (b *Builder) WithObjects(objects ...client.Object) *Builder {
	for _, object := range objects {
		b.objects = append(b.objects, object)
	}
	return b
}

// WithLists is WithObjects for the items of lists.
func (b *Builder) WithLists(lists ...client.ObjectList) *Builder {
	for _, list := range lists {
		b.objects = append(b.objects, list)
	}
	return b
}

// WithRuntimeObjects is WithObjects for objects and lists.
func (b *Builder) WithRuntimeObjects(objects ...runtime.Object) *Builder {
	b.objects = append(b.objects, objects...)
	return b
}

// WithIndex lets List select objects by a field that their kind does not declare as selectable.
func (b *Builder) WithIndex(object runtime.Object, field string, values client.IndexerFunc) *Builder {
	b.indexes = append(b.indexes, index{object, field, values})
	return b
}

// WithInterceptorFuncs sets functions that are called in place of the client's methods, for every kind.
func (b *Builder) WithInterceptorFuncs(funcs interceptor.Funcs) *Builder {
	b.interceptors = &funcs
	return b
}

// WithReturnManagedFields keeps the managedFields of the objects that the client returns.
func (b *Builder) WithReturnManagedFields() *Builder {
	b.returnManagedFields = true
	b.others.WithReturnManagedFields()
	return b
}

// WithStatusSubresource gives the status subresource to other kinds. Those of the API have what their CRDs say.
func (b *Builder) WithStatusSubresource(objects ...client.Object) *Builder {
	b.others.WithStatusSubresource(objects...)
	return b
}

// WithObjectTracker sets the tracker that has the objects of other kinds.
func (b *Builder) WithObjectTracker(tracker testing.ObjectTracker) *Builder {
	b.others.WithObjectTracker(tracker)
	return b
}

// WithTypeConverters adds type converters for other kinds. Those for built-in kinds follow them.
func (b *Builder) WithTypeConverters(converters ...managedfields.TypeConverter) *Builder {
	b.typeConverters = append(b.typeConverters, converters...)
	return b
}

// WithGlobalResourceVersionCounter gives other kinds one counter, as those of the API have. It does nothing with a
// release of controller-runtime that lacks it.
func (b *Builder) WithGlobalResourceVersionCounter() *Builder {
	if others, ok := any(b.others).(interface{ WithGlobalResourceVersionCounter() *fake.ClientBuilder }); ok {
		others.WithGlobalResourceVersionCounter()
	}
	return b
}

// Build returns the client. Like controller-runtime's builder, it panics if it cannot add an object.
func (b *Builder) Build() client.WithWatch {
	if b.isBuilt {
		panic("Build must not be called twice")
	}
	b.isBuilt = true
	if b.scheme == nil {
		b.scheme = defaultScheme(b.api)
	}
	server := b.api.NewServer(b.scheme)
	r := &router{
		WithWatch: b.connect(server), api: b.api, server: server, mapper: b.mapper,
		// Most of the time of building goes into this client, and many tests never use it.
		others: sync.OnceValue(b.buildOthers), returnManagedFields: b.returnManagedFields,
	}
	if b.seed(r, b.objects) {
		r.others()
	}
	for _, added := range b.indexes {
		utilruntime.Must(r.addIndex(added))
	}
	if b.interceptors == nil {
		return r
	}
	return intercepted{interceptor.NewClient(r, *b.interceptors), r}
}

// seed adds each object to the server or to the builder of the other client, and reports whether that got any.
func (b *Builder) seed(r *router, objects []runtime.Object) (hasOthers bool) {
	for _, object := range objects {
		switch {
		case meta.IsListType(object):
			items, err := meta.ExtractList(object)
			utilruntime.Must(err)
			hasOthers = b.seed(r, items) || hasOthers
		case r.serves(object):
			utilruntime.Must(r.server.Add(object))
		default:
			b.others.WithRuntimeObjects(object)
			hasOthers = true
		}
	}
	return hasOthers
}

func (b *Builder) connect(server *fakeserver.Server) client.WithWatch {
	options := client.Options{Scheme: b.scheme, Mapper: b.api.RESTMapper()}
	// Later releases have this option. Without it they print a stack trace in a test that has set no logger.
	if logger := reflect.ValueOf(&options).Elem().FieldByName("Log"); logger.IsValid() {
		logger.Set(reflect.ValueOf(klog.Background()))
	}
	connected, err := client.NewWithWatch(server.Config(), options)
	if err != nil {
		panic(fmt.Errorf("cannot make a client of the fake server: %w", err))
	}
	return connected
}

func (b *Builder) buildOthers() client.WithWatch {
	if b.typeConverters != nil {
		builtIn := runtime.NewScheme()
		utilruntime.Must(clientgoscheme.AddToScheme(builtIn))
		b.others.WithTypeConverters(b.typeConverters...).
			WithTypeConverters(applyconfigurations.NewTypeConverter(builtIn), managedfields.NewDeducedTypeConverter())
	}
	return b.others.WithScheme(b.scheme).WithRESTMapper(b.mapper).Build()
}

// defaultScheme copies client-go's global scheme, which other tests may be reading, and adds the API's types.
func defaultScheme(api *fakeserver.API) *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	for _, source := range []*runtime.Scheme{clientgoscheme.Scheme, api.Scheme()} {
		for kind, goType := range source.AllKnownTypes() {
			if !scheme.Recognizes(kind) {
				scheme.AddKnownTypeWithName(kind, reflect.New(goType).Interface().(runtime.Object))
			}
		}
	}
	return scheme
}
