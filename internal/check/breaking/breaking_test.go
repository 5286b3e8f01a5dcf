package breaking

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

var marked = regexp.MustCompile(`«([^|»]*)\|([^»]*)»`)

// findings returns the breaking findings of an edit. ¦ stands for a | that is not a mark.
func findings(t *testing.T, e edit, withGo bool) []diag.Diagnostic {
	t.Helper()
	baseline := Of(projecttest.Load(t, strings.ReplaceAll(e.before, "¦", "|")))
	if !withGo || e.earlier != "" {
		baseline.API = nil
	}
	if e.earlier != "" {
		baseline.earlier = func() []*openapi.CRD { return Of(projecttest.Load(t, e.earlier)).CRDs }
	}
	p := projecttest.Load(t, strings.ReplaceAll(e.after, "¦", "|"))
	Compare(baseline, p, nil)
	return slices.DeleteFunc(p.Report(diag.AreaBreaking), func(d diag.Diagnostic) bool {
		explanation, _ := diag.Explain(d.Code)
		return explanation.Area == diag.AreaWarning
	})
}

func TestEveryRuleFiresAndSparesANearMiss(t *testing.T) {
	for _, r := range rules {
		t.Run(string(r.code), func(t *testing.T) {
			if len(cases[r].fire) == 0 || len(cases[r].pass) == 0 {
				t.Fatal("the rule needs a case that fires and a near miss")
			}
			for _, e := range cases[r].fire {
				found := findings(t, e, true)
				isWrong := func(d diag.Diagnostic) bool { return d.Code != r.code || d.Pos.Line == 0 }
				if len(found) == 0 || slices.ContainsFunc(found, isWrong) {
					t.Errorf("from\n%s\nto\n%s\nwant only this rule, got\n%s", e.before, e.after, diag.Text(found, false))
				}
				needsSpec := r == moveChanged || r == protobufChanged || strings.HasPrefix(string(r.code), "go-")
				if crdsOnly := findings(t, e, false); !needsSpec && len(crdsOnly) != len(found) {
					t.Errorf("from the CRDs of\n%s\nto\n%s\ngot\n%s", e.before, e.after, diag.Text(crdsOnly, false))
				}
			}
			for _, e := range cases[r].pass {
				if found := findings(t, e, true); len(found) > 0 || e.before == e.after {
					t.Errorf("from\n%s\nto\n%s\nwant a change without findings, got\n%s", e.before, e.after,
						diag.Text(found, false))
				}
			}
		})
	}
}

func TestPositionsAndMessages(t *testing.T) {
	const alphaHeader = "kindsmith: v1\ngroup: example.com\nversion: v1alpha1\n"
	tests := map[string]struct {
		edit edit
		want []string
	}{
		"a named type is reported once, at its own lines": {whole(head + `kinds:
  Box:
    spec:
      properties:
        a: list<T>
        b: map<T>
types:
  T:
    properties:
      x:
        type: int32
        maximum: «5|3»
      «y: string|»
`), []string{
			`11 error Box v1 spec.a[*]: field "y" was removed (also in Box v1 spec.b[*])`,
			`15 error Box v1 spec.a[*].x: maximum changed from 5 to 3 (also in Box v1 spec.b[*].x)`,
		}},
		"an imported type is reported where it is used": {
			field("\n     {type: «corev1.TypedLocalObjectReference|corev1.TypedObjectReference», mapType: atomic}"),
			[]string{
				"5 error v1.BoxSpec: Go field A changed from *corev1.TypedLocalObjectReference to *corev1.TypedObjectReference",
			},
		},
		"a name with a dot is quoted": {
			object("properties: {a.io/b: {type: int32, maximum: «5|3», go: {name: B}}}"),
			[]string{`5 error Box v1 spec["a.io/b"]: maximum changed from 5 to 3`},
		},
		"immutability is one finding": {whole(head + `kinds:
  Box:
    spec:
      properties:
        a:
          properties:
            b:
              type: string
              «|immutable: true»
`), []string{"10 error Box v1 spec.a.b: the value became immutable"}},
		"immutable says more than its usual rule": {
			field("{type: string, «validations: [self == oldSelf]|immutable: true»}"),
			[]string{"5 error Box v1 spec: an immutable field inside it can no longer be set or unset"},
		},
		"an API that has only alpha versions may not break": {
			whole(alphaHeader + "kinds: {Box: {spec: {properties: {«a: string, |»b: {type: bool«|, go: {name: C}»}}}}}"),
			[]string{
				`4 error Box v1alpha1 spec: field "a" was removed`, "4 error v1alpha1.BoxSpec: Go field B was renamed to C",
			},
		},
		"alpha may break where the kind serves a later stage": {
			whole(alphaHeader + "kinds: {Box: {spec: {properties: {«a: string|»}}}, Bag: {spec: {properties: {«b: bool|»}}}}\n" +
				"---\ngroup: example.com\nversion: v1\nkinds: {Box: {storage: true, conversion: {strategy: None}}}"),
			[]string{
				`4 warning Box v1alpha1 spec: field "a" was removed`, `4 error Bag v1alpha1 spec: field "b" was removed`,
			},
		},
		"with a setting, alpha versions warn, but for what stops an upgrade": {
			whole("kindsmith: v1\ncheck: {alphaMayBreak: true}\ngroup: example.com\nversion: v1alpha1\n" +
				"kinds: {Box: {«|scope: Cluster, »spec: {properties: {a: «string|bool», b: {type: bool«|, go: {name: C}»}}}}}"),
			[]string{
				`5 error Box: scope changed from "Namespaced" to "Cluster"`,
				"5 warning Box v1alpha1 spec.a: type changed from string to boolean",
				"5 warning v1alpha1.BoxSpec: Go field B was renamed to C",
			},
		},
		"a line that a stable version inherits is an error": {
			whole(alphaHeader + "kinds: {Box: {spec: {properties: {a: «string|bool»}}}}\n" +
				"---\ngroup: example.com\nversion: v1beta1\nextends: v1alpha1\nkinds: {Box: {storage: true}}"),
			[]string{"4 error Box v1beta1 spec.a: type changed from string to boolean (also in Box v1alpha1 spec.a)"},
		},
		"a new enum value warns": {
			field("{type: string, enum: [A«|, B»]}"), []string{`5 warning Box v1 spec.a: the enum gained "B"`},
		},
		"a dropped enum also removes its Go type": {field("{type: string«, enum: [A]|»}"), []string{
			`5 warning Box v1 spec.a: values are no longer limited to "A"`, "5 error v1: Go type BoxSpecA was removed",
		}},
		"a default meets a new requirement": {
			field("{type: string, default: x«|, required: true»}"),
			[]string{"5 warning Box v1 spec.a: the field is now required, with a default"},
		},
		"a finding about the CRD hides no other change in Go": {
			field("{type: string, enum: [A, B«, C|»]«|, go: {name: Z, enumNames: {A: First}}»}"), []string{
				"5 error v1.BoxSpec: Go field A was renamed to Z", `5 error Box v1 spec.a: the enum lost "C"`,
				"5 error v1: Go type BoxSpecA was renamed to BoxSpecZ",
				"5 error v1.BoxSpecA: Go constant BoxSpecAA was renamed to First",
			},
		},
		"a removed field is waived at its parent": {
			object("properties: {a: {properties: {x: bool«, y: bool|»}«|, waive: [field-removed]»}«, b: string|»}"),
			[]string{`5 error Box v1 spec: field "b" was removed`},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, d := range findings(t, test.edit, true) {
				line := fmt.Sprintf("%d %s %s", d.Pos.Line, d.Severity, d.Message)
				if _, others, found := strings.Cut(d.Hint, "\nalso in "); found {
					line += " (also in " + others + ")"
				}
				got = append(got, line)
			}
			slices.Sort(got)
			if diff := cmp.Diff(slices.Sorted(slices.Values(test.want)), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// A field that Kubernetes adds to a CRD must be compared in resource.go or version.go, or be found harmless.
func TestNoFieldOfACRDIsOverlooked(t *testing.T) {
	for typ, want := range map[reflect.Type]string{
		reflect.TypeFor[apiextensionsv1.CustomResourceDefinitionSpec](): "Group Names Scope Versions Conversion " +
			"PreserveUnknownFields",
		reflect.TypeFor[crdNames](): "Plural Singular ShortNames Kind ListKind Categories",
		reflect.TypeFor[crdVersion](): "Name Served Storage Deprecated DeprecationWarning Schema Subresources " +
			"AdditionalPrinterColumns SelectableFields",
	} {
		var got []string
		for _, field := range reflect.VisibleFields(typ) {
			got = append(got, field.Name)
		}
		if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
			t.Errorf("%s: %s", typ, diff)
		}
	}
}

func TestDocsListEveryRule(t *testing.T) {
	table := "| code | change | breaks |\n|---|---|---|\n"
	for _, r := range rules {
		summary := r.summary
		if r.warnOnly {
			summary += " A warning."
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", r.code, summary, r.breaks)
	}
	page, err := os.ReadFile("../../../docs/reference/breaking-changes.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(page), table+"\n") {
		t.Errorf("docs/reference/breaking-changes.md needs this table:\n%s", table)
	}
}
