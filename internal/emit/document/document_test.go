package document_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/emit/document"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/components"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func sites(t *testing.T) *compile.Project {
	text, err := os.ReadFile("testdata/kindsmith.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return projecttest.Load(t, string(text))
}

// withNull writes OpenAPI's nullable as JSON Schema has it.
func withNull(value any) any {
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = withNull(value[i])
		}
	case jsonval.Object:
		for key := range value {
			value[key] = withNull(value[key])
		}
		if value["nullable"] == true {
			return jsonval.Object{"anyOf": []any{value, jsonval.Object{"type": "null"}}}
		}
	}
	return value
}

// validatorOf returns a function that checks an object of a CRD against the document.
func validatorOf(t *testing.T, crds []*model.CRD, crd *model.CRD) func(jsonval.Object) error {
	decode := func(value any) any {
		decoded, _ := jsonschema.UnmarshalJSON(strings.NewReader(jsonval.Text(value)))
		return decoded
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft4)
	// The server reads formats in its own way.
	for _, name := range []string{"date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"} {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error { return nil }})
	}
	added := compiler.AddResource("openapi.json", withNull(decode(document.Of(crds))))
	name := components.Name(crd.Spec.Group, "v1", crd.Spec.Names.Kind)
	schema, err := compiler.Compile("openapi.json" + components.Prefix + name)
	if err := errors.Join(added, err); err != nil {
		t.Fatal(err)
	}
	return func(object jsonval.Object) error { return schema.Validate(decode(object)) }
}

// unionSites returns a Site for every way to fill in each union, right or wrong.
func unionSites() (objects []jsonval.Object) {
	discriminators := map[string][]string{
		"source": {"", "Git", "Image", "Artifact", "Empty"}, "optional": {"", "A", "B"}, "defaulted": {"", "A", "B", "Empty"},
	}
	for field := range strings.FieldsSeq("source exactly atMost atLeast optional defaulted two") {
		members, values := []string{"a", "b", "c"}, []string{""}
		if discriminators[field] != nil {
			members, values = members[:2], discriminators[field]
		}
		if field == "source" {
			members = []string{"git", "image"}
		}
		for i := range len(values) << len(members) {
			union := jsonval.Object{}
			if value := values[i>>len(members)]; value != "" {
				union["type"] = value
			}
			for bit, member := range members {
				if i>>bit&1 == 1 {
					union[member] = "x"
				}
			}
			objects = append(objects, jsonval.Object{
				"apiVersion": "apps.example.com/v1", "kind": "Site", "metadata": jsonval.Object{"name": "a"},
				"spec": jsonval.Object{field: union},
			})
		}
	}
	return objects
}

func isAccepted(crd *model.CRD) func(jsonval.Object) bool {
	validator := server.NewValidator(crd.CRD, crd.Target)
	return func(object jsonval.Object) bool { return len(validator.Create(object).Problems) == 0 }
}

func TestUnionsAgreeWithTheServer(t *testing.T) {
	crds := sites(t).CRDs
	validate, accepts := validatorOf(t, crds, crds[0]), isAccepted(crds[0])
	for _, site := range unionSites() {
		if err := validate(site); (err == nil) != accepts(site) {
			t.Errorf("%s: the server accepts it: %v, and the document says %v", site["spec"], accepts(site), err)
		}
	}
}

func TestAcceptsWhatTheServerStores(t *testing.T) {
	count := 0
	for seed := range uint64(12) {
		rng, crds := rand.New(rand.NewPCG(seed, 0)), projecttest.Load(t, string(specs.Random(seed))).CRDs
		for _, crd := range crds {
			validate, validator := validatorOf(t, crds, crd), server.NewValidator(crd.CRD, crd.Target)
			for range 20 {
				object := randobject.New(crd.Schemas["v1"], rng)
				object["apiVersion"], object["kind"] = crd.Spec.Group+"/v1", crd.Spec.Names.Kind
				if result := validator.Create(object); len(result.Problems) == 0 {
					count++
					if err := validate(result.Stored); err != nil {
						t.Errorf("seed %d: %.600v\n%.1500s", seed, err, jsonval.Text(result.Stored))
					}
				}
			}
		}
	}
	if count < 50 {
		t.Errorf("the server accepts only %d objects, which proves little", count)
	}
}

func TestEachTypeIsNamedOnce(t *testing.T) {
	names := jsonval.Keys(jsonval.Get[jsonval.Object](document.Of(sites(t).CRDs), "components", "schemas"))
	names = slices.DeleteFunc(names, func(name string) bool {
		return strings.Contains(name, "With") && !strings.Contains(name, "Source") || strings.Contains(name, "meta.v1")
	})
	var want []string
	for name := range strings.FieldsSeq(`AtLeast AtMost Defaulted DefaultedType Exactly Optional OptionalType Route
		Site SiteClass SiteClassList SiteList SiteSpec SiteStatus Source SourceType SourceWithArtifact SourceWithEmpty
		SourceWithGit SourceWithImage Tier Two`) {
		want = append(want, "com.example.apps.v1."+name)
	}
	for name := range strings.FieldsSeq(`autoscaling.v1.Scale autoscaling.v1.ScaleSpec autoscaling.v1.ScaleStatus
		core.v1.ResourceClaim core.v1.ResourceRequirements`) {
		want = append(want, "io.k8s.api."+name)
	}
	if difference := cmp.Diff(want, names); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestPaths(t *testing.T) {
	var got []string
	paths := jsonval.Get[jsonval.Object](document.Of(sites(t).CRDs), "paths")
	for _, path := range jsonval.Keys(paths) {
		methods := slices.DeleteFunc(jsonval.Keys(paths[path].(jsonval.Object)), func(key string) bool {
			return key == "parameters"
		})
		got = append(got, strings.TrimPrefix(path, "/apis/apps.example.com/v1/")+" "+strings.Join(methods, " "))
	}
	want := []string{
		"namespaces/{namespace}/sites delete get post",
		"namespaces/{namespace}/sites/{name} delete get patch put",
		"namespaces/{namespace}/sites/{name}/scale get patch put",
		"namespaces/{namespace}/sites/{name}/status get patch put",
		"siteclasses delete get post",
		"siteclasses/{name} delete get patch put",
		"sites get",
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}
