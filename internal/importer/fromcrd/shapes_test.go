package fromcrd_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/importer/fromcrd"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// generatedFrom returns the CRD of a kind whose spec has some properties, as a spec writes them.
func generatedFrom(t *testing.T, properties string) string {
	t.Helper()
	return crdsOf(t, "{kindsmith: v1, guards: false, group: a.example.com, version: v1, "+
		"kinds: {Thing: {spec: {properties: {"+properties+"}}}}}")
}

func expectLines(t *testing.T, text string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(text, " "+line+"\n") {
			t.Errorf("%q is not in:\n%s", line, text)
		}
	}
}

func TestShorthandsAndKubernetesTypesComeBack(t *testing.T) {
	lines := []string{
		"a: duration", "b: quantity", "c: intOrString", "d: conditions", "e: map<list<time>>", "f: set<int32>", "g: any",
		"h: corev1.PodTemplateSpec", "i: list<corev1.Toleration>", "j: {type: corev1.Affinity, descriptions: false}",
		"k: {type: metav1.LabelSelector, description: Which pods.}",
	}
	expectLines(t, mustImport(t, generatedFrom(t, strings.Join(lines, ", "))).text(), lines...)
}

func TestRulesComeBackAsTheirShorthands(t *testing.T) {
	text := mustImport(t, crdsOf(t, `{kindsmith: v1, guards: false, group: a.example.com, version: v1,
kinds: {Thing: {spec: {required: true, properties: {
  id: {type: string, required: true, immutable: true},
  late: {properties: {name: {type: string, required: true, immutable: true}}},
  wait: {type: duration, minimum: 1s, maximum: 1h},
  waits: {type: list<duration>, maxItems: 4, items: {minimum: 2s}},
  either: {exactlyOneOf: [a, b], properties: {a: string, b: string}},
  source: {union: {discriminator: mode, members: {Git: git}}, properties: {
    mode: {type: string, required: true, enum: [Git, None]}, git: string}}}}}}}`)).text()
	for _, want := range []string{
		"id: {type: string, required: true, immutable: true}", "minimum: 1s, maximum: 1h", "minimum: 2s",
		"exactlyOneOf: [a, b]", "discriminator: mode",
		// The shorthand needs more rules for this field, so its one rule stays and does not spoil the others.
		"message: name is immutable",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestAnObjectIsNotTakenForTheKubernetesTypeThatHoldsTheSame(t *testing.T) {
	input := generatedFrom(t, `a: {properties: {conditions: {type: conditions, description: Ours.}}},
b: {descriptions: false, properties: {conditions: conditions}}`)
	a := read(input).run(t, fromcrd.Options{Adopt: true}).verify(t)
	if strings.Contains(a.text(), "Status") {
		t.Errorf("a status of Kubernetes was adopted:\n%s", a.text())
	}
}

func TestRepeatedShapesGetNamesThatSuitEveryUse(t *testing.T) {
	const (
		label  = `{type: string, maxLength: 63, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}`
		secret = `{type: object, description: %s, properties: {name: {type: string}}}`
		colour = `{type: string, enum: [red, green, blue, black]}`
	)
	text := mustImport(t, withSpec(fmt.Sprintf("queue: %s, team: %[1]s, zone: %[1]s, "+
		"fill: %s, line: %[2]s, text: %[2]s, ", label, colour)+
		fmt.Sprintf("pullSecretRef: "+secret+", pushSecretRef: "+secret, "To pull.", "To push."))).text()
	expectLines(t, text, "team: DNSLabel", "line: {type: string, enum: [red, green, blue, black]}",
		"pullSecretRef: {type: SecretRef, description: To pull.}", "pushSecretRef: {type: SecretRef, description: To push.}")
}

func TestAdopt(t *testing.T) {
	// olderProbe returns a CRD with a corev1.Probe that has been changed.
	olderProbe := func(change func(probe *openapi.Schema)) string {
		crd := decode(t, read(generatedFrom(t, "check: corev1.Probe")).crds[0].JSON())
		change(crd.Schemas["v1"].Property("spec", "check"))
		return jsonval.Text(crd.JSON())
	}
	t.Run("a release without a field", func(t *testing.T) {
		input := olderProbe(func(probe *openapi.Schema) { delete(probe.Properties, "grpc") })
		if text := mustImport(t, input).text(); strings.Contains(text, "corev1.Probe") {
			t.Errorf("adopted without the option:\n%s", text)
		}
		a := read(input).run(t, fromcrd.Options{Adopt: true})
		current := decode(t, read(generatedFrom(t, "check: corev1.Probe")).crds[0].JSON())
		if differences := a.generate(t).CRDs[0].Differences(current); len(differences) > 0 {
			t.Errorf("the CRD does not have today's type: %v", differences)
		}
		expectLines(t, a.text(), "check: corev1.Probe")
		expectLines(t, a.report(), "hint: grpc: is new")
	})
	t.Run("a field of the project's own is never lost", func(t *testing.T) {
		input := olderProbe(func(probe *openapi.Schema) { probe.SetProperty("ours", &openapi.Schema{Type: "string"}) })
		if a := read(input).run(t, fromcrd.Options{Adopt: true}).verify(t); a.Adopted > 0 {
			t.Errorf("something was adopted:\n%s", a.report())
		}
	})
}

func TestMistakesAreReportedInTheCRD(t *testing.T) {
	for _, c := range []struct{ input, want string }{
		{withSpec("a: {}"), `3:\d+: error: the API server would refuse .*must not be empty`},
		{withSpec("a: {type: string, maxLength: long}"), `3:\d+: error: the API server cannot decode .maxLength.`},
		{
			withSpec("a: {type: string, maxlength: 1, x-other: {}, foo: 1}"),
			`3:\d+: warning: "maxlength" is not part of the CRD format`,
		},
		{
			thing(`{type: object, properties: {"a,b": {type: string}}}`),
			`3:\d+: error: no Go JSON tag can hold the property name "a,b"`,
		},
		{withSpec("a: {type: string, $ref: b}"), `3:\d+: error: the API server would refuse .\$ref.`},
		{withSpec("a: {type: array, items: [{type: string}]}"), `3:\d+: error: .*items must be a schema object`},
		{
			withSpec("a: {type: object, x-kubernetes-preserve-unknown-fields: false}"),
			`3:\d+: error: .*must be true or undefined`,
		},
		{both(bare, renamed(bare, "things", "others")), `error: two CRDs declare the kind Thing`},
		{renamed(bare, "scope:", "preserveUnknownFields: true, scope:"), `hint: this is left from a v1beta1 CRD`},
	} {
		report := read(c.input).run(t, fromcrd.Options{}).report()
		if !regexp.MustCompile(c.want).MatchString(report) {
			t.Errorf("want %s, got:\n%s", c.want, report)
		}
	}
}
