package fromcrd_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/importer/fromcrd"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var (
	seeds     = flag.Uint64("seeds", 20, "the number of random cases")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random case")
)

func eachSeed(t *testing.T, test func(t *testing.T, seed uint64)) {
	t.Helper()
	for i := range *seeds {
		t.Run(fmt.Sprint(*firstSeed+i), func(t *testing.T) { test(t, *firstSeed+i) })
	}
}

// crdsOf returns the CRDs that a spec generates.
func crdsOf(tb testing.TB, spec string) string {
	tb.Helper()
	var documents []string
	for _, c := range projecttest.Load(tb, spec).CRDs {
		documents = append(documents, jsonval.Text(c.JSON()))
	}
	return "[" + strings.Join(documents, ",") + "]"
}

func TestCRDsOfRandomSpecs(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) { mustImport(t, crdsOf(t, string(specs.Random(seed)))) })
}

// TestRandomCRDs covers what no spec would lead to: the server alone decides what is a valid schema.
func TestRandomCRDs(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		m := &crdMaker{Rand: rand.New(rand.NewPCG(seed, 0))}
		text := jsonval.Text([]any{m.crd("Thing"), m.crd(pick(m, "Spec", "ThingSpec", "Item", "a-b"))})
		defer func() {
			if t.Failed() {
				t.Log(text)
			}
		}()
		read(text).run(t, fromcrd.Options{}).verify(t)
	})
}

const rootDepth = 3

// crdMaker adds random keywords to schemas, and keeps those that the server takes.
type crdMaker struct {
	*rand.Rand
	// made are the schemas so far. They come up again, so that there is something to share.
	made []jsonval.Object
}

func pick[T any](m *crdMaker, options ...T) T { return options[m.IntN(len(options))] }

var (
	propertyNames = []string{
		"a", "A", "b", "spec", "status", "metadata", "kind", "apiVersion", "type", "items", "item", "properties", "list",
		"a-b", "aB", "", "a,b", "<<", "null", "1", "../x", "名",
	}
	extraKeywords = jsonval.Get[[]any](read(`{kind: CustomResourceDefinition, apiVersion: apiextensions.k8s.io/v1, of: [
{description: One.}, {description: "Two\n lines "}, {title: "1"}, {nullable: true}, {externalDocs: {url: a}},
{example: {a: [1]}}, {example: 1},
{default: {}}, {default: []}, {default: a}, {default: 1}, {default: 1.5}, {default: false}, {default: {a: a}},
{default: ""},
{enum: [a, A, ""]}, {enum: [1, 2, -1]}, {enum: [a, 1, null]}, {enum: [true]}, {enum: [{}]}, {enum: [1.5, 1]},
{enum: [a, a]},
{format: int32}, {format: int64}, {format: byte}, {format: date-time}, {format: double}, {format: other},
{minimum: 1}, {maximum: 0.5}, {maximum: 9223372036854775807}, {minimum: -2147483648, maximum: 2147483647},
{exclusiveMinimum: true}, {multipleOf: 2},
{minLength: 0}, {maxLength: 5}, {maxItems: 3}, {minProperties: 1}, {pattern: "^[a-z]([-a-z0-9]*[a-z0-9])?$"},
{required: [a]}, {required: [a, b, other]}, {additionalProperties: true}, {additionalProperties: false},
{x-kubernetes-preserve-unknown-fields: true}, {x-kubernetes-embedded-resource: true},
{x-kubernetes-int-or-string: true},
{x-kubernetes-list-type: set}, {x-kubernetes-list-type: atomic},
{x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a]}, {x-kubernetes-map-type: atomic},
{x-kubernetes-validations: [{rule: "true"}]},
{x-kubernetes-validations: [{rule: self == oldSelf, message: a is immutable}]},
{x-kubernetes-validations: [{rule: "1 == 1", reason: FieldValueForbidden}, {rule: "true"}]},
{anyOf: [{type: integer}, {type: string}]}, {allOf: [{anyOf: [{type: integer}, {type: string}]}, {}]}, {not: {}},
{not: {enum: [1, a]}},
{oneOf: [{required: [a]}, {properties: {a: {enum: [1]}}}]}, {anyOf: [{items: {minLength: 1}}]},
{items: {type: string}}, {properties: {a: {type: string}}}
]}`).crds[0].JSON(), "of")
)

func (m *crdMaker) crd(kind string) jsonval.Object {
	var versions []any
	root := m.decorate(m.object(rootDepth), isKind)
	for i, name := range []string{"v1", "v2beta1", "v2"}[m.IntN(2):][:1+m.IntN(2)] {
		versions = append(versions, jsonval.Object{
			"name": name, "served": m.IntN(4) > 0, "storage": i == 0, "schema": jsonval.Object{"openAPIV3Schema": root},
		})
		root = m.change(root, isKind)
	}
	return crdWith(kind, versions)
}

func crdWith(kind string, versions []any) jsonval.Object {
	plural := strings.ToLower(kind) + "s"
	return jsonval.Object{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
		"metadata": jsonval.Object{"name": plural + ".a.example.com"},
		"spec": jsonval.Object{
			"group": "a.example.com", "scope": "Cluster", "versions": versions,
			"names": jsonval.Object{"kind": kind, "plural": plural},
		},
	}
}

func asRoot(schema jsonval.Object) bool {
	version := jsonval.Object{"name": "v1", "storage": true, "schema": jsonval.Object{"openAPIV3Schema": schema}}
	crd, err := openapi.DecodeCRD(crdWith("Thing", []any{version}))
	if err != nil {
		return false
	}
	problems, err := server.ValidateCRD(crd)
	return err == nil && len(problems) == 0
}

// isKind leaves out the root that says it is a number or text, which no resource is.
func isKind(schema jsonval.Object) bool { return schema[openapi.IntOrString] == nil && asRoot(schema) }

func asProperty(schema jsonval.Object) bool {
	return asRoot(jsonval.Object{"type": "object", "properties": jsonval.Object{"p": schema}})
}

// object returns an object that is valid also as a root.
func (m *crdMaker) object(depth int) jsonval.Object {
	properties := jsonval.Object{}
	for range m.IntN(5) {
		name, schema := pick(m, propertyNames...), m.schema(depth-1)
		if (depth < rootDepth || naming.FitsJSONTag(name)) &&
			asRoot(jsonval.Object{"type": "object", "properties": jsonval.Object{name: schema}}) {
			properties[name] = schema
		}
	}
	return jsonval.Object{"type": "object", "properties": properties}
}

func (m *crdMaker) schema(depth int) jsonval.Object {
	schema := pick(m, jsonval.Object{"type": pick(m, "string", "integer", "number", "boolean", "object")},
		jsonval.Object{"type": "string"}, jsonval.Object{pick(m, openapi.IntOrString, openapi.PreserveUnknown): true})
	switch choice := m.IntN(8); {
	case choice < 2 && len(m.made) > 0:
		schema = pick(m, m.made...)
	case depth <= 0 || choice > 5:
	case choice == 2:
		schema = jsonval.Object{"type": "array", "items": m.schema(depth - 1)}
	case choice == 3:
		schema = jsonval.Object{"type": "object", "additionalProperties": m.schema(depth - 1)}
	default:
		schema = m.object(depth)
	}
	if !asProperty(schema) {
		schema = jsonval.Object{"type": "string"}
	}
	m.made = append(m.made, m.decorate(schema, asProperty))
	return m.made[len(m.made)-1]
}

func (m *crdMaker) decorate(schema jsonval.Object, isValid func(jsonval.Object) bool) jsonval.Object {
	for range pick(m, 0, 1, 2, 6) {
		candidate := maps.Clone(schema)
		if maps.Copy(candidate, jsonval.Get[jsonval.Object](pick(m, extraKeywords...))); isValid(candidate) {
			schema = candidate
		}
	}
	return schema
}

// change returns a schema as a later version might have it.
func (m *crdMaker) change(schema jsonval.Object, isValid func(jsonval.Object) bool) jsonval.Object {
	changed := maps.Clone(schema)
	if properties := maps.Clone(jsonval.Get[jsonval.Object](schema, "properties")); len(properties) > 0 && m.IntN(4) > 0 {
		name := pick(m, jsonval.Keys(properties)...)
		properties[name] = pick(m, m.schema(1), m.change(jsonval.Get[jsonval.Object](properties, name), asProperty))
		changed["properties"] = properties
	} else {
		delete(changed, pick(m, slices.Concat(jsonval.Keys(changed), []string{""})...))
	}
	if !isValid(changed) {
		changed = schema
	}
	return m.decorate(changed, isValid)
}
