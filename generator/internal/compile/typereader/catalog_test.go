package typereader_test

import (
	"encoding/json"
	"fmt"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/generator/internal/compile/resolve"
	"github.com/kindsmith/kindsmith/generator/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model/expand"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// asCRD puts a schema where crd.Differences looks, below the root, which has rules of its own.
func asCRD(schema any) jsonval.Object {
	root := jsonval.Object{"openAPIV3Schema": jsonval.Object{"properties": jsonval.Object{"it": schema}}}
	return jsonval.Object{"spec": jsonval.Object{"versions": []any{jsonval.Object{"name": "v1", "schema": root}}}}
}

// expand resolves a spec that only names a type. It returns the first error, if there is one.
func expandType(source *typereader.Source, typeName string) (jsonval.Object, string) {
	var diags diag.List
	text := fmt.Sprintf("{kindsmith: v1, group: a.io, version: v1, types: {It: %s}}", typeName)
	nodes, _ := yamldoc.Parse("spec.yaml", []byte(text), yamldoc.Spec, diag.Sources{}, &diags)
	api := resolve.Resolve(spec.FromNodes("spec.yaml", nodes, &diags), resolve.Options{Types: source, WithoutModule: true}, &diags)
	for _, d := range diags.Sorted() {
		if d.Severity == diag.Error {
			return nil, d.Message
		}
	}
	return expand.JSON(api.Packages[0].Types[0].Schema), ""
}

func controllerGenSchema(t *testing.T, parser *ctcrd.Parser, id ctcrd.TypeIdent) (schema jsonval.Object) {
	t.Helper()
	parser.NeedFlattenedSchemaFor(id)
	data, err := json.Marshal(parser.FlattenedSchemata[id])
	if err == nil {
		err = utiljson.Unmarshal(data, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

var refusal = regexp.MustCompile(`has no schema|cannot be deep-copied|recursive: JSONSchema`)

func TestEveryCatalogTypeHasControllerGensSchema(t *testing.T) {
	var generator ctcrd.Generator
	parser := &ctcrd.Parser{
		Collector: &markers.Collector{Registry: new(markers.Registry)}, Checker: &loader.TypeChecker{NodeFilters: []loader.NodeFilter{generator.CheckFilter()}},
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
			typeName := typereader.AliasOf(root.PkgPath) + "." + name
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
				if strings.HasPrefix(root.PkgPath, "k8s.io/api/") || !refusal.MatchString(problem) {
					t.Errorf("%s: %s", typeName, problem)
				}
				continue
			}
			compared++
			if differences := openapi.Differences(asCRD(controllerGenSchema(t, parser, id)), asCRD(ours)); len(differences) > 0 {
				t.Errorf("%s: controller-gen's and ours differ in %d places, first at %s", typeName, len(differences), differences[0])
			}
		}
	}
	if compared < 800 {
		t.Errorf("only %d types were compared", compared)
	}
}
