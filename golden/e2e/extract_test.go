package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	extractv1 "github.com/kindsmith/kindsmith/golden/cases/extract/api/extract/v1"
	"github.com/kindsmith/kindsmith/golden/cases/extract/api/install"
	applyv1 "github.com/kindsmith/kindsmith/golden/cases/extract/client/applyconfiguration/extract/v1"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
)

var extractSeeds = flag.Uint64("extract-seeds", 40, "the number of random objects of each kind to extract from")

func TestExtract(t *testing.T) {
	t.Parallel()
	checkExtract(t, apiserver.Start(t))
}

// checkExtract shows that no manager changes an object by applying what Extract gives.
func checkExtract(t *testing.T, server *apiserver.Server) {
	t.Helper()
	crds := apiserver.ReadCRDs(t, "../cases/extract/config")
	server.Install(t, crds...)
	defer server.Uninstall(t, crds...)
	for i, fields := range []string{
		`"spec": {}`,
		`"spec": {"flag": false, "note": null, "names": null, "tags": {}, "free": {}, "settings": {}, "extended": {}}`,
		`"other": [1], "spec": {"settings": {"x": {"y": null}}, "extended": {"z": 4611686018427387905}}`,
		`"spec": {"size": null}`,
		`"spec": {"sources": [{"name": ""}], "lamps": [{"color": null}]}`,
		`"spec": {"mounts": [{"name": "", "mountPath": "", "readOnly": false}]}`,
	} {
		t.Run(fields, func(t *testing.T) {
			a := applier{t, server, "Crate", fmt.Sprint("written", i)}
			must(t, a.apply(json.RawMessage("{"+fields+"}"), "first", ""))
			a.reapply("first", "")
		})
	}
	t.Run("a change keeps the rest", func(t *testing.T) { checkChangeAfterExtract(t, applier{t, server, "Crate", "a"}) })
	for _, crd := range crds {
		t.Run(crd.Spec.Names.Kind, func(t *testing.T) { extractRandomObjects(t, server, crd) })
	}
}

func checkChangeAfterExtract(t *testing.T, a applier) {
	t.Helper()
	must(t, a.apply(json.RawMessage(`{"spec": {"note": null, "several": [{"name": "a", "x": 1}, {"name": "b", "y": 2}],
		"named": [{"name": "a", "depth": 1}]}}`), "first", ""))
	must(t, a.apply(json.RawMessage(`{"spec": {"named": [{"name": "a", "settings": {"name": "old"}}]}}`), "second", ""))

	first := a.extract("first", "").(*applyv1.CrateApplyConfiguration)
	first.Spec.Several = first.Spec.Several[1:]
	first.Spec.Several[0].WithName("c")
	must(t, a.apply(first, "first", ""))
	// The Go type of this item has a depth, which the second manager must not set to 0.
	second := a.extract("second", "").(*applyv1.CrateApplyConfiguration)
	(*second.Spec.Named)[0].Settings.Name = new("new")
	must(t, a.apply(second, "second", ""))

	spec, err := json.Marshal(a.get().Object["spec"])
	must(t, err)
	same(t, "the spec", string(spec), `{"named":[{"depth":1,"name":"a","settings":{"name":"new"},"side":"left"}],`+
		`"note":null,"several":[{"name":"c","y":2}],"size":2}`)
}

// extractRandomObjects has two managers apply random objects that overlap, and a third one a status.
func extractRandomObjects(t *testing.T, server *apiserver.Server, crd *apiextensionsv1.CustomResourceDefinition) {
	t.Helper()
	plain, err := runtime.DefaultUnstructuredConverter.ToUnstructured(crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	must(t, err)
	schema, err := openapi.DecodeSchema(plain)
	must(t, err)
	accepted := uint64(0)
	for seed := range *extractSeeds {
		rng, a := rand.New(rand.NewPCG(seed, 0)), applier{t, server, crd.Spec.Names.Kind, fmt.Sprint("seed", seed)}
		object := randobject.New(schema, rng)
		if a.apply(a.writable(object), "first", "") != nil {
			continue
		}
		accepted++
		a.reapply("first", "")
		for range 3 {
			object = randobject.Mutate(object, schema, "spec", rng)
		}
		if a.apply(a.writable(thin(object, rng)), "second", "") == nil {
			a.reapply("second", "")
			a.reapply("first", "")
		}
		if status, has := object["status"]; has && a.apply(map[string]any{"status": status}, "first", "status") == nil {
			a.reapply("first", "status")
		}
	}
	t.Logf("the server accepted %d of %d objects", accepted, *extractSeeds)
	if accepted < *extractSeeds/3 {
		t.Error("that is too few")
	}
}

// thin leaves out some of the fields that are not the key of a list.
func thin(value any, rng *rand.Rand) any {
	switch value := value.(type) {
	case map[string]any:
		result, salt := map[string]any{}, rng.Uint64()
		for name, field := range value {
			// The choice must not depend on the order of the map.
			inner := rand.New(rand.NewPCG(salt, uint64(len(name))+uint64(len(strings.Trim(name, "aeiost")))<<8))
			if name == "spec" || name == "name" || name == "mountPath" || inner.IntN(4) > 0 {
				result[name] = thin(field, inner)
			}
		}
		return result
	case []any:
		result := []any{}
		for _, item := range value {
			result = append(result, thin(item, rng))
		}
		return result
	}
	return value
}

// applier applies to one object.
type applier struct {
	t          *testing.T
	server     *apiserver.Server
	kind, name string
}

// writable takes a Job through its apply configuration, as a manager that is written in Go would.
func (a applier) writable(object any) any {
	if a.kind != "Job" {
		return object
	}
	data, err := json.Marshal(object)
	must(a.t, err)
	job := &applyv1.JobApplyConfiguration{}
	if utiljson.Unmarshal(data, job) != nil {
		// The guards refuse this object too.
		return object
	}
	return job
}

func (a applier) get() *unstructured.Unstructured {
	stored, err := a.server.Dynamic.Resource(extractv1.GroupVersion.WithResource(strings.ToLower(a.kind)+"s")).
		Namespace("default").Get(a.t.Context(), a.name, metav1.GetOptions{})
	must(a.t, err)
	return stored
}

func (a applier) apply(fields any, manager, subresource string) error {
	object := &unstructured.Unstructured{}
	data, err := json.Marshal(fields)
	must(a.t, err)
	must(a.t, utiljson.Unmarshal(data, &object.Object))
	object.SetGroupVersionKind(extractv1.GroupVersion.WithKind(a.kind))
	object.SetName(a.name)
	data, err = object.MarshalJSON()
	must(a.t, err)
	resource, err := a.server.Resource(object)
	must(a.t, err)
	options := metav1.PatchOptions{FieldManager: manager, Force: new(true)}
	_, err = resource.Patch(a.t.Context(), a.name, types.ApplyPatchType, data, options, strings.Fields(subresource)...)
	return err
}

func (a applier) extract(manager, subresource string) (configuration runtime.ApplyConfiguration) {
	var err error
	switch typed := decodeTyped(a.t, install.NewScheme(), a.get()).(type) {
	case *extractv1.Crate:
		configuration, err = applyv1.ExtractCrateFrom(typed, manager, subresource)
	case *extractv1.Job:
		configuration, err = applyv1.ExtractJobFrom(typed, manager, subresource)
	}
	must(a.t, err)
	return configuration
}

// reapply fails the test if an apply of what a manager owns changes anything, the managed fields included.
func (a applier) reapply(manager, subresource string) {
	before, configuration := a.get(), a.extract(manager, subresource)
	if err := a.apply(configuration, manager, subresource); err != nil {
		a.t.Errorf("%s, applied again by %s: %v", a.name, manager, err)
	} else if after := a.get(); !reflect.DeepEqual(before, after) {
		same(a.t, a.name+", applied again by "+manager, after.Object, before.Object)
	}
}
