package jsonschemas

import (
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/testutil/importtest"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var corpus = flag.String("corpus", "", "a directory of projects, each with crds and examples")

// judges are a JSON Schema validator and the server, for one version of a CRD.
type judges struct {
	schema    *jsonschema.Schema
	validator *server.Validator
}

func newJudges(t *testing.T, c *model.CRD, version string) judges {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(jsonval.Text(Of(c, version))))
	if err := errors.Join(err, compiler.AddResource("kind.json", document)); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("kind.json")
	if err != nil {
		t.Fatal(err)
	}
	return judges{schema, server.NewValidator(c.CRD, c.Target)}
}

// beyondJSONSchema matches the problems that docs/reference/outputs.md names as the server's alone.
var beyondJSONSchema = regexp.MustCompile(
	`Duplicate value|must be of type (uuid|uri|duration|cidr|hostname|byte|date)` +
		`|\.(apiVersion|kind|metadata)\b.*: `)

// brokenUnion matches the messages of the CEL rules that a JSON Schema checks too.
var brokenUnion = regexp.MustCompile(`one of \w+(, \w+)* (must|may) be set|must be set when .*, and only then`)

// compare reports whether the server accepts an object.
func (j judges) compare(t *testing.T, object jsonval.Object) bool {
	t.Helper()
	// The server ignores the status of a new object.
	delete(object, "status")
	problems := j.validator.Create(object).Problems
	sent, _ := jsonschema.UnmarshalJSON(strings.NewReader(jsonval.Text(object)))
	err := j.schema.Validate(sent)
	shared := slices.DeleteFunc(slices.Clone(problems), func(p server.Problem) bool {
		return p.Code == server.BrokenRule && !brokenUnion.MatchString(p.Message) ||
			beyondJSONSchema.MatchString(p.Message)
	})
	// The server's type check lets any list pass for a string with a format, though Go cannot decode it.
	isListForText := err != nil && strings.Contains(err.Error(), "got array, want")
	if err != nil && len(problems) == 0 && !isListForText || err == nil && len(shared) > 0 {
		t.Errorf("the server says %.600v, and the JSON Schema %.600v\n%.1500s", problems, err, jsonval.Text(object))
	}
	return len(problems) == 0
}

// damaged returns a copy of a value with one part removed, added or replaced.
func damaged(value any, rng *rand.Rand) any {
	switch value := runtime.DeepCopyJSONValue(value).(type) {
	case jsonval.Object:
		keys := jsonval.Keys(value)
		switch choice := rng.IntN(10); {
		case choice == 0 || len(keys) == 0:
			value["unknown"] = "x"
		case choice == 1:
			delete(value, keys[rng.IntN(len(keys))])
		default:
			key := keys[rng.IntN(len(keys))]
			value[key] = damaged(value[key], rng)
		}
		return value
	case []any:
		if len(value) > 0 && rng.IntN(5) > 0 {
			value[0] = damaged(value[0], rng)
			return value
		}
	}
	others := []any{nil, "", "x y", int64(-1), int64(1) << 40, 0.5, true, []any{}, jsonval.Object{}}
	return others[rng.IntN(len(others))]
}

func (j judges) compareMutations(t *testing.T, object jsonval.Object, count int, rng *rand.Rand) (accepted int) {
	t.Helper()
	j.compare(t, object)
	for range count {
		changed := maps.Clone(object)
		if object["spec"] != nil {
			changed["spec"] = damaged(object["spec"], rng)
		}
		if j.compare(t, changed) {
			accepted++
		}
	}
	return accepted
}

func TestAgreesWithTheServer(t *testing.T) {
	accepted := 0
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 0))
		for _, c := range projecttest.Load(t, string(specs.Random(seed))).CRDs {
			j := newJudges(t, c, "v1")
			for range 10 {
				object := randobject.New(c.Schemas["v1"], rng)
				object["apiVersion"], object["kind"] = c.Spec.Group+"/v1", c.Spec.Names.Kind
				accepted += j.compareMutations(t, object, 10, rng)
			}
		}
	}
	if accepted < 100 {
		t.Errorf("the server accepts only %d objects, which proves little", accepted)
	}
}

func TestSaysWhatTheShorthandsDo(t *testing.T) {
	c := projecttest.Load(t, `kindsmith: v1
group: example.com
version: v1
types:
  Source:
    exactlyOneOf: [git, url]
    properties: {git: string, url: {type: string, nullable: true}}
kinds:
  Thing:
    subresources: {scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}}
    status: {properties: {count: int32}}
    spec:
      properties:
        count: int32
        source: Source
        mirrors: {type: array, maxItems: 5, items: Source}
        store:
          union: {discriminator: type, members: {Disk: disk, Memory: null}}
          properties: {type: {type: string, default: Memory}, disk: string}
        one: {minProperties: 1, properties: {a: {type: string, default: x}, b: string}}
        two: {minProperties: 2, properties: {a: {type: string, default: x}, b: string}}
        size: {type: quantity, minimum: 1Ki}
`).CRDs[0]
	j := newJudges(t, c, "v1")
	for spec, want := range map[string]bool{
		`{"source": {"git": "a"}}`: true, `{"source": {"git": "a", "url": null}}`: true, `{"source": null}`: true,
		`{"source": {"git": "a", "url": "b"}}`: false, `{"source": {}}`: false, `{"source": {"url": null}}`: false,
		`{"mirrors": [{"url": "a"}]}`: true, `{"mirrors": [{}]}`: false, `{"mirrors": [null]}`: false,
		`{"store": {}}`: true, `{"store": {"type": "Disk", "disk": "a"}}`: true,
		`{"store": {"disk": "a"}}`: false, `{"store": {"type": "Disk"}}`: false,
		`{"one": {}}`: true, `{"two": {"b": "x"}}`: true, `{"two": {"a": "x"}}`: false, `{"two": {}}`: false,
		`{"size": 1024}`: true, `{"size": 1023}`: false, `{"count": -1}`: false,
	} {
		text := `{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": ` + spec + `}`
		var object jsonval.Object
		if err := utiljson.Unmarshal([]byte(text), &object); err != nil {
			t.Fatal(err)
		}
		sent, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err := j.schema.Validate(sent); (err == nil) != want || j.compare(t, object) != want {
			t.Errorf("%s: want valid = %t, and the JSON Schema says %v", spec, want, err)
		}
	}
	names := jsonval.Keys(jsonval.Get[jsonval.Object](Of(c, "v1"), "definitions"))
	if !slices.Contains(names, "ThingSpec") || !slices.Contains(names, "Source") || slices.Contains(names, "Source2") {
		t.Errorf("the definitions are %v", names)
	}
}

func TestAgreesWithTheServerOnTheCorpus(t *testing.T) {
	for _, dir := range projecttest.CorpusCRDs(t, *corpus) {
		t.Run(filepath.Base(filepath.Dir(dir)), func(t *testing.T) {
			t.Parallel()
			reader := manifest.Reader{Sources: diag.Sources{}, Diags: new(diag.List)}
			examples, err := reader.Read(filepath.Join(dir, "../examples"))
			if err != nil {
				t.Fatal(err)
			}
			rng, compared := rand.New(rand.NewPCG(1, 0)), 0
			for _, c := range importtest.Load(t, dir).CRDs {
				for _, version := range c.Spec.Versions {
					j := sync.OnceValue(func() judges { return newJudges(t, c, version.Name) })
					for _, example := range examples {
						isOfKind := example.Kind() == c.Spec.Names.Kind
						if version.Served && isOfKind && example.APIVersion() == c.Spec.Group+"/"+version.Name {
							compared++
							j().compareMutations(t, example.JSON(), 30, rng)
						}
					}
				}
			}
			if compared == 0 {
				t.Error("no example is of a kind that the CRDs serve")
			}
		})
	}
}
