package promises

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	apidiscoveryv2 "k8s.io/api/apidiscovery/v2"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var valuesPerType = flag.Int("values", 8, "the number of random values of each of Kubernetes' types")

// withoutGoType has the types of the catalog that no object of Kubernetes holds, so that the test cannot reach them.
var withoutGoType = strings.Fields(`
	admissionregistrationv1.ValidatingAdmissionPolicyConditionType storagemigrationv1.MigrationConditionType
	corev1.BindMountOption corev1.IPFamilyPolicyType corev1.ServiceExternalTrafficPolicyType
	corev1.ServiceInternalTrafficPolicyType metav1.ApplyOptions metav1.Patch metav1.Timestamp
	resource.QuantityValue
	runtime.Allocator runtime.Identifier runtime.KubeTypes runtime.MultiObjectTyper runtime.NoopDecoder
	runtime.NoopEncoder runtime.Scheme runtime.SimpleAllocator runtime.WithoutVersionDecoder`)

// refusedTypes has the types that kindsmith refuses as an immutable field, with the code of the error.
var refusedTypes = map[string]diag.Code{
	// A key of a list map is optional.
	"corev1.ServiceAccount": diag.CRDRefused, "corev1.ServiceAccountList": diag.CRDRefused,
	"resourcev1.ResourceClaim": diag.CRDRefused, "resourcev1.ResourceClaimList": diag.CRDRefused,
	"resourcev1.ResourceClaimStatus": diag.CRDRefused,

	// The items have transition rules, and the list has no keys.
	"batchv1.JobList": diag.CRDRefused, "batchv1.CronJobList": diag.CRDRefused,

	// CEL cannot see a value that has no type.
	"apiextensionsv1.JSON": diag.Immutable,

	// A part of the type has no schema.
	"metav1.Table": diag.GoType,
	"apiextensionsv1.CustomResourceDefinition":        diag.GoType,
	"apiextensionsv1.CustomResourceDefinitionList":    diag.GoType,
	"apiextensionsv1.CustomResourceDefinitionSpec":    diag.GoType,
	"apiextensionsv1.CustomResourceDefinitionVersion": diag.GoType,
	"apiextensionsv1.CustomResourceValidation":        diag.GoType,
	"apiextensionsv1.JSONSchemaDefinitions":           diag.GoType,
	"apiextensionsv1.JSONSchemaDependencies":          diag.GoType,
	"apiextensionsv1.JSONSchemaProps":                 diag.GoType,
}

// TestCatalog takes values that the server admits through Go, and sends them back as updates of an immutable field.
func TestCatalog(t *testing.T) {
	goTypes := kubernetesTypes(t)
	var drawn, admitted atomic.Int64
	t.Cleanup(func() {
		t.Logf("the server admits %d of %d random values", admitted.Load(), drawn.Load())
		if admitted.Load() < drawn.Load()/2 {
			t.Error("too few values are admitted to show anything")
		}
	})
	for i, name := range typereader.CatalogTypes() {
		// Neighbours share most of their parts, so each target gets every other type.
		target := []release.Release{release.Default, release.BuiltIn}[(uint64(i)+*firstSeed)%2]
		if testing.Short() && i%75 != 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			alias, typeName, _ := strings.Cut(name, ".")
			goType := goTypes[typereader.Aliases[alias]+"."+typeName]
			if isListed := slices.Contains(withoutGoType, name); isListed != (goType == nil) {
				t.Fatalf("the Go type is %v, and its being listed in withoutGoType is %t", goType, isListed)
			}
			if goType != nil {
				drawn.Add(int64(*valuesPerType))
				admitted.Add(checkType(t, name, goType, target))
			}
		})
	}
}

// kubernetesTypes returns the named types that are part of any object, by import path and name.
func kubernetesTypes(t *testing.T) map[string]reflect.Type {
	t.Helper()
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, admissionv1.AddToScheme, apidiscoveryv2.AddToScheme,
		apiextensionsv1.AddToScheme, metav1.AddMetaToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	found := map[string]reflect.Type{}
	var add func(reflect.Type)
	add = func(typ reflect.Type) {
		if id := typ.PkgPath() + "." + typ.Name(); typ.Name() != "" {
			if found[id] != nil {
				return
			}
			found[id] = typ
		}
		switch typ.Kind() {
		case reflect.Struct:
			for field := range typ.Fields() {
				add(field.Type)
			}
		case reflect.Map:
			add(typ.Key())
			add(typ.Elem())
		case reflect.Pointer, reflect.Slice:
			add(typ.Elem())
		default:
		}
	}
	for _, typ := range scheme.AllKnownTypes() {
		add(typ)
	}
	for _, value := range []any{
		metav1.Duration{}, metav1.GroupKind{}, metav1.GroupVersion{}, metav1.List{}, metav1.RootPaths{},
		corev1.AvoidPods{}, corev1.Preconditions{}, runtime.TypeMeta{}, types.JSONPatchType,
		autoscalingv1.MetricSpec{}, autoscalingv1.MetricStatus{}, autoscalingv1.HorizontalPodAutoscalerCondition{},
	} {
		add(reflect.TypeOf(value))
	}
	return found
}

// checkType returns the number of random values that the server admitted.
func checkType(t *testing.T, name string, goType reflect.Type, target release.Release) (admitted int64) {
	const spec = `{kindsmith: v1, kubernetes: "%s", group: example.com, version: v1,
  kinds: {Holder: {properties: {value: {type: %s, required: true, immutable: %t}}}}}`
	p := projecttest.Try(t, fmt.Sprintf(spec, target, name, true))
	// A type with undeclared fields cannot be immutable, and its values still have to pass through Go.
	isOpen := strings.Contains(diag.Text(p.Report(), false), "one undeclared field replaces another")
	if isOpen {
		p = projecttest.Try(t, fmt.Sprintf(spec, target, name, false))
	}
	report := p.Report()
	has := func(code diag.Code) bool {
		return slices.ContainsFunc(report, func(d diag.Diagnostic) bool { return d.Code == code })
	}
	if code, isRefused := refusedTypes[name]; isRefused {
		if !p.Failed() || !has(code) {
			t.Errorf("on %s, want the error %s, got:\n%s", target, code, diag.Text(report, false))
		}
		return 0
	}
	if p.Failed() {
		t.Fatalf("on %s:\n%s", target, diag.Text(report, false))
	}
	schema, field := p.CRDs[0].Schemas["v1"], p.CRDs[0].Resource.Versions[0].Type.Schema.Property("value")
	validator, rng := server.NewValidator(p.CRDs[0].CRD, target), rand.New(rand.NewPCG(*firstSeed, 3))
	for range *valuesPerType {
		object := randobject.New(schema, rng)
		object["apiVersion"], object["kind"] = "example.com/v1", "Holder"
		stored := validator.Create(object).Stored
		if stored == nil {
			continue
		}
		admitted++
		decoded, written := throughGo(t, stored, goType)
		if found := (comparison{path: "value"}).difference(field.Schema, stored["value"], written["value"]); found != "" {
			t.Fatalf("on %s: %s", target, found)
		}
		if isOpen {
			continue
		}
		// The warning says that some parts can be compared only as text. Other problems come from the type's own rules.
		problems := validator.Update(written, stored).Problems
		if strings.Contains(fmt.Sprint(problems), "value is immutable") && !has(diag.Canonical) {
			t.Fatalf("on %s, Go's copy is refused: %v\nstored: %s\nfrom Go: %s",
				target, problems, jsonval.Text(stored["value"]), jsonval.Text(written["value"]))
		}
		for range 4 {
			updated := validator.Update(randobject.Mutate(stored, schema, "value", rng), stored).Stored
			if updated == nil || jsonval.Equal(sorted(updated["value"], field.Schema), sorted(stored["value"], field.Schema)) {
				continue
			}
			if other, _ := throughGo(t, updated, goType); !equality.Semantic.DeepEqual(decoded, other) {
				t.Fatalf("on %s, a change is accepted:\n%s", target, gocmp.Diff(stored, updated))
			}
		}
	}
	return admitted
}

// sorted returns a value with the items of its sets and list maps in order, which is no part of their meaning.
func sorted(value any, s *model.Schema) any {
	if s == nil {
		return value
	}
	switch value := value.(type) {
	case jsonval.Object:
		object := jsonval.Object{}
		for name, member := range value {
			inner := s.Element()
			if field := s.Property(name); field != nil {
				inner = field.Schema
			}
			object[name] = sorted(member, inner)
		}
		return object
	case []any:
		var texts []any
		for _, item := range value {
			texts = append(texts, jsonval.Text(sorted(item, s.Element())))
		}
		if s.Text(openapi.ListType) == "set" || s.ListKeys() != nil {
			slices.SortFunc(texts, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		}
		return texts
	}
	return value
}

// throughGo returns the value of an object as Go holds it after one write, and the object that Go writes.
func throughGo(t *testing.T, object jsonval.Object, goType reflect.Type) (held any, written jsonval.Object) {
	t.Helper()
	value := object["value"]
	for range 2 {
		held = reflect.New(goType).Interface()
		if err := utiljson.Unmarshal([]byte(jsonval.Text(value)), held); err != nil {
			t.Fatalf("the server admits what Go cannot decode: %v", err)
		}
		text, err := json.Marshal(held)
		value = nil
		if err := errors.Join(err, utiljson.Unmarshal(text, &value)); err != nil {
			t.Fatalf("the server admits what Go cannot encode: %v", err)
		}
	}
	written = maps.Clone(object)
	written["value"] = value
	return held, written
}
