package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

// repeated writes a pattern a number of times, with THIS and NEXT counting up from 1 and 2.
func repeated(times int, pattern string) string {
	var out strings.Builder
	for i := 1; i <= times; i++ {
		out.WriteString(strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1)).Replace(pattern))
	}
	return out.String()
}

// chain declares types T1, T2, … of one shape, in which TNEXT is the following one.
func chain(levels int, shape string) string {
	return "types:\n" + repeated(levels, "  TTHIS: "+shape+"\n") +
		fmt.Sprintf("  T%d: {properties: {leaf: {type: string, immutable: true}}}\n", levels+1)
}

func TestInputPastALimitNamesIt(t *testing.T) {
	used, unused := withField("T1"), withField("string")
	cases := map[string]struct{ spec, says string }{
		"doubling embeds": {used + chain(40, "{embeds: [TNEXT, TNEXT]}"), "nesting limit of 256 types"},
		"doubling types":  {used + chain(40, "{properties: {a: map<TNEXT>, b: map<TNEXT>}}"), "size limit of 50000 nodes"},
		"doubling depth":  {withField("A") + "types: {A: {maxDepth: 40, properties: {a: A, b: A}}}", "size limit"},
		"doubling copies": {
			used + chain(40,
				"{properties: {a: {type: TNEXT, properties: {x: string}}, b: {type: TNEXT, properties: {y: string}}}}"),
			"size limit of 200000 schemas",
		},
		"doubling aliases": {
			unused + "types:\n  T1: &a1 string\n" + repeated(16, "  TNEXT: &aNEXT {properties: {a: *aTHIS, b: *aTHIS}}\n"),
			"size limit of 200000 schemas",
		},
		"deep types": {
			used + chain(300, "{properties: {a: {type: TNEXT, required: true}}}"), "nesting limit of 256 levels",
		},
		"deep maps":         {used + chain(100, "map<map<map<TNEXT>>>"), "nesting limit of 256 levels"},
		"deep unused types": {unused + chain(300, "{properties: {a: TNEXT}}"), "nesting limit of 256 levels"},
		"many versions": {
			head + "kinds: {Thing: {storage: true, conversion: {service: a/b}}}\n" +
				repeated(32, "---\n{group: test.example.com, version: vNEXT, extends: vTHIS}\n"),
			"limit of 32 versions",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := projecttest.Try(t, c.spec).Report()
			if len(found) != 1 || found[0].Code != diag.Limit || found[0].Pos.Line == 0 || found[0].Hint == "" ||
				!strings.Contains(found[0].Message, c.says) {
				t.Errorf("want one limit error that says %q, got:\n%.2000s", c.says, diag.Text(found, false))
			}
		})
	}
}

func TestEveryUnknownTypeIsReported(t *testing.T) {
	const typos = 1000
	found := projecttest.Try(t, withField("string")+"types:\n"+repeated(typos, "  AccountTHIS: AcountTHIS\n")).Report()
	if len(found) != typos || !strings.Contains(found[0].Hint, `"Account1"`) || found[typos-1].Hint == "" {
		t.Errorf("want %d errors with hints, got %d, starting with:\n%s", typos, len(found), diag.Text(found[:1], false))
	}
}

func TestSizeIsThatOfWhatTheSetsWrite(t *testing.T) {
	large := withField("T1") + "types:\n" + repeated(5, "  TTHIS: {properties: {a: TNEXT, b: TNEXT}}\n") +
		"  T6: {type: string, description: " + strings.Repeat("x", 64<<10) + "}\n"
	for sets, want := range map[string]diag.Code{
		"[{path: slim, descriptions: false}]":                                           "",
		"[{path: slim, descriptions: false}, {path: cut, maxDescriptionLength: 16000}]": diag.CRDSize,
		"[{path: slim, descriptions: false}, whole, again]":                             diag.CRDRefused,
	} {
		var got diag.Code
		found := projecttest.Try(t, large+"output: {crd: "+sets+"}\n").Report()
		if len(found) > 0 {
			got = found[0].Code
		}
		if got != want || len(found) > 1 {
			t.Errorf("%s: want %q once, got\n%s", sets, want, diag.Text(found, false))
		}
	}
}
