package apitest

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/testutil/importtest"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

var corpus = flag.String("corpus", "", "a directory of projects whose crds are imported and given suggested tests")

func parse(tb testing.TB, text []byte) []Test {
	tb.Helper()
	var diags diag.List
	reader := manifest.Reader{Stdin: bytes.NewReader(text), Sources: diag.Sources{}, Diags: &diags}
	tests, err := Read(reader, []string{"-"})
	if err != nil || diags.Errors() > 0 {
		tb.Fatalf("%v\n%s\n%s", err, diag.Text(diags.Sorted(), false), text)
	}
	return tests
}

// loadCase loads a spec of specs/ from beside its hand-written Go.
func loadCase(tb testing.TB, name string) *compile.Project {
	tb.Helper()
	path, options := filepath.Join("../../../specs", name, "kindsmith.yaml"), compile.Options{}
	// That spec includes other files, and needs no hand-written Go.
	if name != "groups" {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		path = filepath.Join("../../../golden/cases", name, "kindsmith.yaml")
		options.Files = input.Memory{path: text}
	}
	p, err := compile.Load(path, options)
	if err != nil {
		tb.Fatal(err)
	}
	if p.Failed() {
		tb.Fatal(diag.Text(p.Report(), false))
	}
	return p
}

// lacking returns a copy of a CRD without a constraint at its uses.
func lacking(c *model.CRD, constraint Constraint) *model.CRD {
	var strip func(schema *openapi.Schema, path openapi.Path, u use) *openapi.Schema
	strip = func(schema *openapi.Schema, path openapi.Path, u use) *openapi.Schema {
		schema = schema.Clone()
		switch {
		case len(path) > 0 && path[0] != openapi.Each:
			schema.Properties = maps.Clone(schema.Properties)
			schema.SetProperty(path[0], strip(schema.Property(path[0]), path[1:], u))
		case len(path) > 0 && schema.Items != nil:
			schema.Items = strip(schema.Items, path[1:], u)
		case len(path) > 0:
			schema.AdditionalProperties = strip(schema.AdditionalProperties, path[1:], u)
		case u.rule != nil:
			isRule := func(r openapi.Rule) bool { return r.Rule == u.rule.Rule }
			schema.Rules = slices.DeleteFunc(slices.Clone(schema.Rules), isRule)
		case u.name != "":
			schema.Required = slices.DeleteFunc(slices.Clone(schema.Required), func(name string) bool { return name == u.name })
		case u.messagePart == junctorMessagePart:
			schema.AllOf, schema.AnyOf, schema.OneOf, schema.Not = nil, nil, nil, nil
		default:
			_ = schema.SetKeyword(constraint.Keyword, nil)
		}
		return schema
	}
	changed := *c.CRD
	changed.Schemas = maps.Clone(c.Schemas)
	for _, u := range constraint.uses {
		if u.subject.CRD == c {
			changed.Schemas[u.kind.Version()] = strip(changed.Schemas[u.kind.Version()], u.path, u)
		}
	}
	return &model.CRD{CRD: &changed, Resource: c.Resource, Target: c.Target}
}

// suggest checks that the suggested tests pass, and that they cover every constraint that is not named as unsolved.
func suggest(t *testing.T, p *compile.Project) (all, unsolved []Constraint, tests []Test) {
	t.Helper()
	runner := NewRunner(p, p.Default().CRDs)
	all, _ = runner.Uncovered()
	text, unsolved := runner.Suggest(all)
	tests = parse(t, text)
	var diags diag.List
	if runner.Run(tests, &diags) > 0 {
		t.Errorf("suggested tests fail:\n%s", diag.Text(diags.Sorted(), false))
	}
	if left, _ := runner.Uncovered(); len(left) > len(unsolved) {
		t.Errorf("%d constraints are not covered, and only %d are named", len(left), len(unsolved))
	}
	return all, unsolved, tests
}

// unsolvedInSpecs has the number of constraints that get no test, for the specs that have any.
var unsolvedInSpecs = map[string]int{"go-text": 1}

func TestSuggestedTestsNeedTheirConstraints(t *testing.T) {
	for _, path := range projecttest.Glob(t, "../../../specs/*/kindsmith.yaml") {
		name := filepath.Base(filepath.Dir(path))
		if testing.Short() && name != "mysql" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := loadCase(t, name)
			all, unsolved, tests := suggest(t, p)
			if len(unsolved) != unsolvedInSpecs[name] {
				t.Errorf("%d constraints are not solved, want %d", len(unsolved), unsolvedInSpecs[name])
			}
			for _, c := range all {
				if slices.ContainsFunc(unsolved, func(other Constraint) bool { return other.Pos == c.Pos }) {
					t.Logf("not solved: %s", c.describe())
					continue
				}
				if c.Keyword == movedKeyword {
					continue
				}
				var crds []*model.CRD
				for _, definition := range p.Default().CRDs {
					crds = append(crds, lacking(definition, c))
				}
				if NewRunner(p, crds).Run(tests, new(diag.List)) == 0 {
					t.Errorf("the tests pass without this: %s", c.describe())
				}
			}
		})
	}
}

// solved counts the CEL rules and the other constraints that get a test, and how many there are of each.
type solved struct{ rules, ofRules, others, ofOthers int }

// solvedInCorpus has the figures of ten public projects. The docs give their sums.
var solvedInCorpus = map[string]solved{
	"cert-manager":           {1, 1, 152, 152},
	"cloudnative-pg":         {54, 55, 173, 174},
	"external-snapshotter":   {32, 36, 32, 32},
	"flux-source-controller": {9, 9, 45, 45},
	"gateway-api":            {79, 105, 322, 323},
	"istio":                  {54, 81, 289, 289},
	"karpenter":              {33, 33, 83, 84},
	"keda":                   {1, 1, 123, 123},
	"prometheus-operator":    {18, 19, 584, 584},
	"strimzi":                {11, 11, 184, 184},
}

func TestSuggestOnTheCorpus(t *testing.T) {
	countRules := func(list []Constraint) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(c Constraint) bool { return c.Keyword != "rule" }))
	}
	for _, dir := range projecttest.CorpusCRDs(t, *corpus) {
		name := filepath.Base(filepath.Dir(dir))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			all, unsolved, _ := suggest(t, importtest.Load(t, dir))
			got := solved{rules: countRules(all) - countRules(unsolved), ofRules: countRules(all)}
			got.others, got.ofOthers = len(all)-len(unsolved)-got.rules, len(all)-got.ofRules
			t.Logf("%+v", got)
			if want, isKnown := solvedInCorpus[name]; isKnown && got != want {
				t.Errorf("want %+v", want)
			}
		})
	}
}

// BenchmarkThousandTests is the offline half of the comparison in golden/e2e.
func BenchmarkThousandTests(b *testing.B) {
	p := loadCase(b, "mysql")
	runner := NewRunner(p, p.CRDs)
	all, _ := runner.Uncovered()
	text, _ := runner.Suggest(all)
	tests := slices.Repeat(parse(b, text), 1000)[:1000]
	for b.Loop() {
		if NewRunner(p, p.CRDs).Run(tests, new(diag.List)) > 0 {
			b.Fatal("a test fails")
		}
	}
}
