package lint

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

const head = "kindsmith: v1\ngroup: example.com\nversion: v1\n"

func kind(keys string) string { return "kinds:\n  Box: {" + keys + "}\n" }

func fields(properties string) string { return kind("spec: {properties: {" + properties + "}}") }

func status(properties string) string { return kind("status: {properties: {" + properties + "}}") }

const item = "types: {Item: {properties: {type: {type: string, required: true}}}}"

// cases has, for each rule, specs that give one finding, and near misses that give none.
var cases = map[diag.Code]struct{ fire, pass []string }{
	"kind-description": {
		fire: []string{
			kind(""),
			kind("description: ' '"),
			kind("") + "---\ngroup: example.com\nversion: v2\nextends: v1\nkinds: {Box: {storage: true}}",
		},
		pass: []string{kind("description: A box.")},
	},
	"field-name": {
		fire: []string{
			fields("max_age: string"),
			fields("dry-run: bool"),
			fields("Name: string"),
			fields("a: T, b: T") + "types: {T: {properties: {x_y: bool}}}",
		},
		pass: []string{fields("podIP: string, s3: map<string>")},
	},
	"status-subresource": {
		fire: []string{status("a: string"), kind("subresources: {status: {}}")},
		pass: []string{kind("status: {properties: {a: string}}, subresources: {status: {}}"), fields("status: string")},
	},
	"required-status": {
		fire: []string{kind("status: {required: true, properties: {a: string}}")},
		pass: []string{status("a: {type: string, required: true}")},
	},
	"phase-without-conditions": {
		fire: []string{status("phase: string")},
		pass: []string{status("phase: string, conditions: conditions"), fields("phase: string")},
	},
	"conditions-shape": {
		fire: []string{status("conditions: list<metav1.Condition>"), status("conditions: map<string>")},
		pass: []string{
			status("conditions: conditions"), status("conditions: {type: list<Item>, listMapKeys: [type]}") + item,
		},
	},
	"list-type": {
		fire: []string{
			fields("a: list<Item>") + item,
			fields("a: map<list<Item>>") + item,
			fields("a: list<corev1.Toleration>"),
			fields("conditions: list<Item>") + item,
		},
		pass: []string{
			fields("a: {type: list<Item>, listType: atomic}, b: list<string>") + item,
			status("conditions: list<Item>") + item,
		},
	},
	"float": {
		fire: []string{fields("a: float64"), fields("a: list<number>"), fields("a: T") + "types: {T: number}"},
		pass: []string{fields("a: quantity, b: int64")},
	},
	"unused-type": {
		fire: []string{kind("") + item, kind("") + "types: {T: {maxDepth: 2, properties: {next: list<T>}}}"},
		pass: []string{
			fields("a: map<list<Item>>") + item,
			kind("embeds: [Item]") + item,
			fields("a: {type: Item, properties: {more: bool}}") + item,
			fields("a: {type: map<string>, go: {keyType: Key}}") + "types: {Key: string}",
			kind("") + "---\ngo: {package: shared}\n" + item,
			fields("a: Item") + item + "\n---\ngroup: example.com\nversion: v2\nextends: v1\n" +
				"kinds: {Box: {storage: true, conversion: {strategy: None}, spec: {properties: {a: string}}}}",
		},
	},
	"age-column": {
		fire: []string{kind("printerColumns: [{name: Name, jsonPath: .metadata.name}]")},
		pass: []string{
			kind(""),
			kind("printerColumns: [{name: Created, jsonPath: .metadata.creationTimestamp}]"),
			kind("spec: {properties: {since: time}}, printerColumns: [{name: AGE, jsonPath: .spec.since}]"),
		},
	},
	"field-description": {
		fire: []string{fields("a: string")},
		pass: []string{
			fields("a: {type: string, description: A.}, b: T, c: conditions") + "types: {T: {type: string, description: T.}}",
		},
	},
	"unbounded-string": {
		fire: []string{fields("a: string"), fields("a: list<string>"), fields("a: T") + "types: {T: string}"},
		pass: []string{
			fields("a: {type: T, maxLength: 9}, b: {type: string, enum: [A]}, c: time, d: duration, "+
				"e: {type: string, format: uuid}") +
				"types: {T: string}",
		},
	},
	"unbounded-list": {
		fire: []string{fields("a: set<string>")},
		pass: []string{fields("a: {type: list<string>, maxItems: 9}, b: conditions")},
	},
	"unbounded-map": {
		fire: []string{fields("a: map<string>")},
		pass: []string{fields("a: {type: map<string>, maxProperties: 9}, b: corev1.ResourceList")},
	},
	"integer-size": {
		fire: []string{fields("a: integer")},
		pass: []string{fields("a: int32, b: int64, c: intOrString")},
	},
	"enum-case": {
		fire: []string{fields("a: {type: string, enum: [Up, down]}"), fields("a: {type: string, enum: [ROUND_ROBIN]}")},
		pass: []string{fields("a: {type: string, enum: [TCP, IfNotPresent, '8.0', '*', '']}")},
	},
	"boolean": {fire: []string{fields("a: bool")}, pass: []string{fields("a: {type: string, enum: [On, Off]}")}},
	"nullable": {
		fire: []string{fields("a: {type: string, nullable: true}")},
		pass: []string{fields("a: {type: string, nullable: false}")},
	},
	"map-of-objects": {
		fire: []string{fields("a: map<Item>") + item}, pass: []string{fields("a: map<string>, b: list<Item>") + item},
	},
	"required-default": {
		fire: []string{fields("a: {type: string, required: true, default: x}")},
		pass: []string{fields("a: {type: string, default: x}, b: {type: string, required: true}")},
	},
}

// run lints a spec, and leaves out the warnings that every command gives.
func run(t *testing.T, text string) []diag.Diagnostic {
	t.Helper()
	p := projecttest.Load(t, head+text)
	Run(p)
	return slices.DeleteFunc(p.Report(diag.AreaLint), func(d diag.Diagnostic) bool {
		explanation, _ := diag.Explain(d.Code)
		return explanation.Area == diag.AreaWarning
	})
}

func TestEveryRuleFiresAndSparesANearMiss(t *testing.T) {
	for _, r := range rules {
		t.Run(string(r.code), func(t *testing.T) {
			if len(cases[r.code].fire) == 0 || len(cases[r.code].pass) == 0 {
				t.Fatal("the rule needs a case that fires and a near miss")
			}
			only := fmt.Sprintf("check: {disable: [all], enable: [%s]}\n", r.code)
			for _, text := range cases[r.code].fire {
				if found := run(t, only+text); len(found) != 1 || found[0].Code != r.code || found[0].Severity != diag.Warning {
					t.Errorf("%s\nwant one warning, got\n%s", text, diag.Text(found, false))
				}
			}
			for _, text := range cases[r.code].pass {
				if found := run(t, only+text); len(found) > 0 {
					t.Errorf("%s\nwant nothing, got\n%s", text, diag.Text(found, false))
				}
			}
		})
	}
}

func TestImportedTypesAreNotChecked(t *testing.T) {
	text := "check: {enable: [all]}\n" + kind(`description: A box., spec: {embeds: [corev1.Probe], properties: {
	  a: {type: corev1.PodTemplateSpec, description: A.},
	  b: {type: corev1.Container, description: B., properties: {more: {type: int32, description: More.}}}}}`)
	if found := run(t, strings.ReplaceAll(text, "\t", "  ")); len(found) > 0 {
		t.Error(diag.Text(found, false))
	}
}

func TestSettings(t *testing.T) {
	for settings, want := range map[string][]string{
		"":                           {"float", "kind-description"},
		"check: {enable: [boolean]}": {"boolean", "float", "kind-description"},
		"check: {disable: [float]}":  {"kind-description"},
		"check: {disable: [all]}":    nil,
		"waive: [float, field-name]": {"kind-description", "unused-waiver"},
		"check: {disable: [flaot]}":  {"float", "invalid-value did you mean \"float\"?", "kind-description"},
		"check: {disable: [inert-default]}": {
			"float",
			"invalid-value it is always checked: `waive: [inert-default]` accepts its findings",
			"kind-description",
		},
		"check: {enable: [all], disable: [field-description]}": {"boolean", "float", "kind-description"},
	} {
		var got []string
		for _, d := range run(t, settings+"\n"+fields("a: float64, b: bool")) {
			if d.Code == diag.InvalidValue {
				d.Code += diag.Code(" " + d.Hint)
			}
			got = append(got, string(d.Code))
		}
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", settings, diff)
		}
	}
}

func TestDocsListEveryRule(t *testing.T) {
	table := "| code | default | finds |\n|---|---|---|\n"
	for _, r := range rules {
		state := "on"
		if r.optIn {
			state = "off"
		}
		table += fmt.Sprintf("| `%s` | %s | %s |\n", r.code, state, r.summary)
	}
	page, err := os.ReadFile("../../../docs/reference/lint.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(page), table+"\n") {
		t.Errorf("docs/reference/lint.md needs this table:\n%s", table)
	}
}
