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
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	apidiscoveryv2 "k8s.io/api/apidiscovery/v2"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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

// TestCatalog takes values that the server admits through Go, and sends them back as updates of an immutable field.
func TestCatalog(t *testing.T) {
	goTypes := kubernetesTypes(t)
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
			if goType == nil {
				t.Skip("no object of Kubernetes holds this type")
			}
			checkType(t, name, goType, target)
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
	add(reflect.TypeFor[metav1.Duration]())
	return found
}

func checkType(t *testing.T, name string, goType reflect.Type, target release.Release) {
	const spec = `{kindsmith: v1, kubernetes: "%s", group: example.com, version: v1,
  kinds: {Holder: {properties: {value: {type: %s, required: true, immutable: %t}}}}}`
	p := projecttest.Try(t, fmt.Sprintf(spec, target, name, true))
	report := p.Report()
	has := func(code diag.Code) bool {
		return slices.ContainsFunc(report, func(d diag.Diagnostic) bool { return d.Code == code })
	}
	if p.Failed() {
		if has(diag.Immutable) || projecttest.Try(t, fmt.Sprintf(spec, target, name, false)).Failed() {
			t.Skipf("kindsmith refuses this type, and says why:\n%s", diag.Text(report, false))
		}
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
		decoded, written := throughGo(t, stored, goType)
		if found := (comparison{path: "value"}).difference(field.Schema, stored["value"], written["value"]); found != "" {
			t.Fatalf("on %s: %s", target, found)
		}
		// The warning says that some parts can be compared only as text. Other problems come from the type's own rules.
		problems := validator.Update(written, stored).Problems
		if strings.Contains(fmt.Sprint(problems), "value is immutable") && !has(diag.Canonical) {
			t.Fatalf("on %s, Go's copy is refused: %v\nstored: %s\nfrom Go: %s",
				target, problems, jsonval.Text(stored["value"]), jsonval.Text(written["value"]))
		}
		// CEL misses a replaced key inside `any`, which is all that a List holds.
		if strings.HasSuffix(name, "v1.List") {
			continue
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
