package breaking

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Whatever CRDs are given as the baseline, comparing ends, and every finding has a line.
func FuzzBaseline(f *testing.F) {
	p := projecttest.Load(f, object(`exactlyOneOf: [a, b], anyOf: [{required: [a]}, {required: [c]}], properties: {
    a: {type: int32, maximum: 5, multipleOf: 2, immutable: true}, b: {type: set<string>, maxItems: 3},
    c: {type: map<duration>, default: {}}}`).after)
	own := jsonval.Text(p.CRDs[0].JSON())
	f.Add(own)
	for _, damage := range [][2]string{
		{`"versions":[`, `"versions":[null,{},`}, {`"schema":`, `"x":`},
		{`"properties":{`, `"properties":{"z":null,`}, {`"multipleOf":2`, `"multipleOf":0`},
		{`"maximum":5`, `"maximum":1e308`}, {`has(self.a)`, `has(self.`},
		{`"anyOf":[`, `"anyOf":[null,`}, {`"items":{"type":"string"}`, `"items":[]`},
	} {
		f.Add(strings.ReplaceAll(own, damage[0], damage[1]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		run := *p
		run.Diags = new(diag.List)
		baseline, err := Loader{Project: &run, Stdin: strings.NewReader(text)}.Load("-")
		if err != nil || run.Failed() {
			return
		}
		Compare(baseline, &run, nil)
		for _, d := range run.Diags.Sorted() {
			if text == own || d.Pos.File != p.Path || d.Pos.Line == 0 {
				t.Errorf("unexpected finding: %+v", d)
			}
		}
	})
}
