package cases

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/randfill"
)

const seeds = 20

// eachRandomObject visits randomly filled objects of every kind and list of every case.
func eachRandomObject(t *testing.T, visit func(t *testing.T, scheme *runtime.Scheme, object runtime.Object)) {
	t.Helper()
	if len(All) == 0 {
		t.Fatal("no case is registered: run `make golden`")
	}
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
	type holder struct{ M map[string][]string }
	a, b := &holder{map[string][]string{"k": inner}}, &holder{map[string][]string{"k": inner}}
	if path, _ := sharedMemory(reflect.ValueOf(a), reflect.ValueOf(b)); path != ".M[]" {
		t.Errorf("got %q", path)
	}
}

func TestCodecsRoundTrip(t *testing.T) {
	eachRandomObject(t, func(t *testing.T, scheme *runtime.Scheme, object runtime.Object) {
		if object.GetObjectKind().GroupVersionKind().Version == runtime.APIVersionInternal {
			return
		}
		unsetPointersToNil(reflect.ValueOf(object))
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
			// Go has values that JSON cannot tell apart, so equal JSON is enough.
			if !equality.Semantic.DeepEqual(object, decoded) {
				if difference := cmp.Diff(asJSON(t, object), asJSON(t, decoded)); difference != "" {
					t.Fatalf("through %s (-sent +decoded):\n%s", mediaType, difference)
				}
			}
		}
	})
}

// unsetPointersToNil unsets each pointer to a nil map or list, which is encoded as null and so comes back unset.
func unsetPointersToNil(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		target := value.Elem()
		if kind := target.Kind(); (kind == reflect.Map || kind == reflect.Slice) && target.IsNil() && value.CanSet() {
			value.SetZero()
		}
		unsetPointersToNil(target)
	case reflect.Slice:
		for _, item := range value.Seq2() {
			unsetPointersToNil(item)
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			unsetPointersToNil(field)
		}
	}
}

func asJSON(t *testing.T, object runtime.Object) string {
	t.Helper()
	text, err := json.MarshalIndent(object, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
