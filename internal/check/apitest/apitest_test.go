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
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/testutil/importtest"
)

var corpus = flag.String("corpus", "", "a directory of projects whose crds are imported and given suggested tests")

func parse(tb testing.TB, text []byte) []Test {
	tb.Helper()
	var diags diag.List
	tests, err := Read(manifest.Reader{Stdin: bytes.NewReader(text), Sources: diag.Sources{}, Diags: &diags}, []string{"-"})
	if err != nil || diags.Errors() > 0 {
		tb.Fatalf("%v\n%s\n%s", err, diag.Text(diags.Sorted(), false), text)
	}
	return tests
}

// loadCase loads a spec of specs/ from beside its hand-written Go.
func loadCase(tb testing.TB, name string) *compile.Project {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("../../../specs", name, "kindsmith.yaml"))
	if err != nil {
		tb.Fatal(err)
	}
	path := filepath.Join("../../../golden/cases", name, "kindsmith.yaml")
	p, err := compile.Load(path, compile.Options{Files: spec.Memory{path: text}})
	if err != nil {
		tb.Fatal(err)
	}
	return p.Default()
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
			schema.Rules = slices.DeleteFunc(slices.Clone(schema.Rules), func(r openapi.Rule) bool { return r.Rule == u.rule.Rule })
		case u.name != "":
			schema.Required = slices.DeleteFunc(slices.Clone(schema.Required), func(name string) bool { return name == u.name })
		case u.sign == junctorSign:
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

// suggest checks that the suggested tests pass, and counts the rules that the spec states and that they solve.
func suggest(t *testing.T, p *compile.Project) (all, unsolved []Constraint, tests []Test) {
	t.Helper()
	runner := NewRunner(p.CRDs)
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
	rules := func(list []Constraint) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(c Constraint) bool { return c.Keyword != "rule" }))
	}
	t.Logf("rules: %d of %d; others: %d of %d", rules(all)-rules(unsolved), rules(all),
		len(all)-rules(all)-len(unsolved)+rules(unsolved), len(all)-rules(all))
	return all, unsolved, tests
}

func TestSuggestedTestsNeedTheirConstraints(t *testing.T) {
	paths, _ := filepath.Glob("../../../specs/*/kindsmith.yaml")
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path))
		if testing.Short() && name != "mysql" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := loadCase(t, name)
			if p.Failed() {
				t.Skip("the spec has more than one file")
			}
			all, unsolved, tests := suggest(t, p)
			for _, c := range all {
				if slices.ContainsFunc(unsolved, func(other Constraint) bool { return other.Pos == c.Pos }) {
					if c.Keyword != "rule" {
						t.Errorf("not solved: %s", c.describe())
					}
					continue
				}
				var crds []*model.CRD
				for _, definition := range p.CRDs {
					crds = append(crds, lacking(definition, c))
				}
				if NewRunner(crds).Run(tests, new(diag.List)) == 0 {
					t.Errorf("the tests pass without this: %s", c.describe())
				}
			}
		})
	}
}

func TestSuggestOnTheCorpus(t *testing.T) {
	if *corpus == "" {
		t.Skip("needs -corpus")
	}
	dirs, _ := filepath.Glob(filepath.Join(*corpus, "*", "crds"))
	for _, dir := range dirs {
		t.Run(filepath.Base(filepath.Dir(dir)), func(t *testing.T) {
			t.Parallel()
			suggest(t, importtest.Load(t, dir))
		})
	}
}

// BenchmarkThousandTests is the offline half of the comparison in golden/e2e.
func BenchmarkThousandTests(b *testing.B) {
	p := loadCase(b, "mysql")
	runner := NewRunner(p.CRDs)
	all, _ := runner.Uncovered()
	text, _ := runner.Suggest(all)
	tests := slices.Repeat(parse(b, text), 1000)[:1000]
	for b.Loop() {
		if NewRunner(p.CRDs).Run(tests, new(diag.List)) > 0 {
			b.Fatal("a test fails")
		}
	}
}
