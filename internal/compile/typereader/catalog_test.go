package typereader_test

import (
	"fmt"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// asCRD puts a schema where Differences looks, below the root, which has rules of its own.
func asCRD(schema *openapi.Schema) *openapi.CRD {
	crd := &openapi.CRD{Schemas: map[string]*openapi.Schema{"v1": {Properties: map[string]*openapi.Schema{"it": schema}}}}
	crd.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1"}}
	return crd
}

// withRequiredKeys requires the keys of each list.
// Where a type of Kubernetes does not, controller-gen's CRD is refused.
func withRequiredKeys(schema *openapi.Schema) *openapi.Schema {
	return schema.Transform(func(s *openapi.Schema) {
		if s.ListMapKeys != nil {
			s.Items = s.Items.Clone()
			s.Items.Required = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Items.Required, s.ListMapKeys))))
		}
	})
}

// expandType resolves a spec that only names a type. It returns the first error, if there is one.
func expandType(source *typereader.Source, typeName string) (*openapi.Schema, string) {
	var diags diag.List
	text := fmt.Sprintf("{kindsmith: v1, group: a.io, version: v1, types: {It: %s}}", typeName)
	nodes, _ := yamldoc.Parse("spec.yaml", []byte(text), yamldoc.Spec, diag.Sources{}, &diags)
	api := compile.Model(spec.FromNodes("spec.yaml", nodes, &diags), compile.Options{Types: source, WithoutModule: true},
		&diags)
	for _, d := range diags.Sorted() {
		if d.Severity == diag.Error {
			return nil, d.Message
		}
	}
	return expand.Schema(api.Packages[0].Types[0].Schema), ""
}

func controllerGenSchema(t *testing.T, parser *ctcrd.Parser, id ctcrd.TypeIdent) *openapi.Schema {
	t.Helper()
	parser.NeedFlattenedSchemaFor(id)
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(new(parser.FlattenedSchemata[id]))
	if err != nil {
		t.Fatal(err)
	}
	schema, err := openapi.DecodeSchema(object)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

var expectedProblem = regexp.MustCompile(`has no schema|cannot be deep-copied|recursive: JSONSchema`)

func TestEveryCatalogTypeHasControllerGensSchema(t *testing.T) {
	if testing.Short() {
		t.Skip("loads the Kubernetes libraries from source")
	}
	var generator ctcrd.Generator
	parser := &ctcrd.Parser{
		Collector:           &markers.Collector{Registry: new(markers.Registry)},
		Checker:             &loader.TypeChecker{NodeFilters: []loader.NodeFilter{generator.CheckFilter()}},
		AllowDangerousTypes: true, GenerateEmbeddedObjectMeta: true,
	}
	roots, err := loader.LoadRoots(slices.Collect(maps.Values(typereader.Aliases))...)
	if err != nil || generator.RegisterMarkers(parser.Collector.Registry) != nil {
		t.Fatal(err)
	}
	ctcrd.AddKnownTypes(parser)
	source, compared := typereader.NewSource(t.TempDir(), nil), 0
	for _, root := range roots {
		parser.NeedPackage(root)
		pkg, err := source.Catalog(root.PkgPath)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Names() {
			typeName := kubebuilder.AliasOf(root.PkgPath) + "." + name
			id := ctcrd.TypeIdent{Package: root, Name: name}
			// Of some packages, controller-gen only takes the types that it knows by heart.
			if _, known := parser.Schemata[id]; !known && parser.Types[id] == nil {
				continue
			}
			if !token.IsExported(name) {
				continue
			}
			ours, problem := expandType(source, typeName)
			if problem != "" {
				// The libraries also have machinery that is not data, and a CRD's own schema type, which is recursive.
				if strings.HasPrefix(root.PkgPath, "k8s.io/api/") || !expectedProblem.MatchString(problem) {
					t.Errorf("%s: %s", typeName, problem)
				}
				continue
			}
			// controller-gen describes this type by its fields, though its JSON is a string.
			if typeName == "metav1.GroupVersion" {
				if ours.Type != "string" {
					t.Errorf("%s has the type %q", typeName, ours.Type)
				}
				continue
			}
			compared++
			theirs := asCRD(withRequiredKeys(controllerGenSchema(t, parser, id)))
			if differences := theirs.Differences(asCRD(withRequiredKeys(ours))); len(differences) > 0 {
				t.Errorf("%s: controller-gen's and ours differ in %d places, first at %s", typeName, len(differences),
					differences[0])
			}
		}
	}
	if compared < 800 {
		t.Errorf("only %d types were compared", compared)
	}
}
