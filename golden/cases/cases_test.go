package cases

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/randfill"
)

const seeds = 20

// eachRandomObject visits randomly filled objects of every kind and list of every case.
func eachRandomObject(t *testing.T, visit func(t *testing.T, scheme *runtime.Scheme, object runtime.Object)) {
	t.Helper()
	for _, c := range All {
		scheme := c.NewScheme()
		for kind, goType := range scheme.AllKnownTypes() {
			if goType.PkgPath() == reflect.TypeFor[metav1.Status]().PkgPath() {
				continue
			}
			t.Run(fmt.Sprintf("%s/%s.%s", c.Name, kind.Version, kind.Kind), func(t *testing.T) {
				for seed := range int64(seeds) {
					visit(t, scheme, randomObject(goType, kind, seed))
				}
			})
		}
	}
}

func randomObject(goType reflect.Type, kind schema.GroupVersionKind, seed int64) runtime.Object {
	object := reflect.New(goType).Interface().(runtime.Object)
	randfill.NewWithSeed(seed).NilChance(0.2).NumElements(0, 2).MaxDepth(14).Funcs(
		func(raw *runtime.RawExtension, c randfill.Continue) {
			raw.Raw = fmt.Appendf(nil, `{"n":%d}`, c.Int31())
		},
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewQuantity(c.Int63n(1000), resource.DecimalSI)
			if c.Bool() {
				q.ToDec() // Only in this form does a quantity hold a pointer.
			}
		},
		func(fields *metav1.FieldsV1, _ randfill.Continue) { _ = fields.UnmarshalJSON([]byte("{}")) },
	).Fill(object)
	object.GetObjectKind().SetGroupVersionKind(kind)
	return object
}

func TestDeepCopiesAreEqualAndShareNothing(t *testing.T) {
	eachRandomObject(t, func(t *testing.T, _ *runtime.Scheme, object runtime.Object) {
		copied := object.DeepCopyObject()
		if !reflect.DeepEqual(object, copied) {
			t.Fatalf("the copy differs:\n%s", cmp.Diff(object, copied, cmp.Exporter(func(reflect.Type) bool { return true })))
		}
		if path, found := sharedMemory(reflect.ValueOf(object), reflect.ValueOf(copied)); found {
			t.Fatalf("the copy shares %s", path)
		}
	})
}

// sharedMemory returns the path of a pointer, slice or map that two equal values have in common.
func sharedMemory(a, b reflect.Value) (string, bool) {
	if !a.IsValid() || a.Type() == reflect.TypeFor[time.Time]() {
		return "", false // A time's location is never changed.
	}
	switch a.Kind() {
	case reflect.Pointer:
		if !a.IsNil() && a.Type().Elem().Size() > 0 && a.Pointer() == b.Pointer() {
			return "", true
		}
		return sharedMemory(a.Elem(), b.Elem())
	case reflect.Interface:
		return sharedMemory(a.Elem(), b.Elem())
	case reflect.Slice:
		if a.Len() > 0 && a.Type().Elem().Size() > 0 && a.Pointer() == b.Pointer() {
			return "", true
		}
		for i := range a.Len() {
			if path, found := sharedMemory(a.Index(i), b.Index(i)); found {
				return "[]" + path, true
			}
		}
	case reflect.Map:
		if !a.IsNil() && a.Pointer() == b.Pointer() {
			return "", true
		}
		for key, value := range a.Seq2() {
			if path, found := sharedMemory(value, b.MapIndex(key)); found {
				return "[]" + path, true
			}
		}
	case reflect.Struct:
		for i := range a.NumField() {
			if path, found := sharedMemory(a.Field(i), b.Field(i)); found {
				return "." + a.Type().Field(i).Name + path, true
			}
		}
	}
	return "", false
}

func TestSharedMemoryIsFound(t *testing.T) {
	inner := []string{"x"}
	a, b := &struct{ M map[string][]string }{map[string][]string{"k": inner}}, &struct{ M map[string][]string }{map[string][]string{"k": inner}}
	if path, _ := sharedMemory(reflect.ValueOf(a), reflect.ValueOf(b)); path != ".M[]" {
		t.Errorf("got %q", path)
	}
}

func TestCodecsRoundTrip(t *testing.T) {
	eachRandomObject(t, func(t *testing.T, scheme *runtime.Scheme, object runtime.Object) {
		if object.GetObjectKind().GroupVersionKind().Version == runtime.APIVersionInternal {
			return
		}
		for _, mediaType := range []string{runtime.ContentTypeJSON, runtime.ContentTypeYAML} {
			info, _ := runtime.SerializerInfoForMediaType(serializer.NewCodecFactory(scheme).SupportedMediaTypes(), mediaType)
			text, err := runtime.Encode(info.Serializer, object)
			if err != nil {
				t.Fatal(err)
			}
			decoded, err := runtime.Decode(info.StrictSerializer, text)
			if err != nil {
				t.Fatal(err)
			}
			// Go has values that JSON cannot tell apart, so equal JSON is enough. A pointer to nil is null, and comes back absent.
			if !equality.Semantic.DeepEqual(object, decoded) {
				if difference := cmp.Diff(asJSON(t, object), asJSON(t, decoded), ignoreNullFields); difference != "" {
					t.Fatalf("through %s (-sent +decoded):\n%s", mediaType, difference)
				}
			}
		}
	})
}

var ignoreNullFields = cmpopts.IgnoreMapEntries(func(_ string, value any) bool { return value == nil })

func asJSON(t *testing.T, object runtime.Object) (fields map[string]any) {
	t.Helper()
	text, err := json.Marshal(object)
	if err == nil {
		// Unlike encoding/json, this keeps 64-bit integers exact.
		err = json.Unmarshal(text, &fields)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fields
}
