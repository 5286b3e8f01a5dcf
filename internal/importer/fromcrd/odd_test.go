package fromcrd_test

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/importer/fromcrd"
)

func renamed(text string, oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(text)
}

func withVersions(versions ...string) string {
	for i, version := range versions {
		name, root, _ := strings.Cut(version, " ")
		versions[i] = "{name: " + name + ", served: true, schema: {openAPIV3Schema: " + root + "}}"
	}
	head, _, _ := strings.Cut(bare, "versions: ")
	return head + "versions: [{storage: true, " + strings.Join(versions, ", ")[1:] + "]}}"
}

func both(a, b string) string { return "---\n" + a + "\n---\n" + b }

var bare = thing("{type: object}")

// oddCRDs are accepted by the server, and each has something that a spec or Go does not take as it comes.
var oddCRDs = map[string]string{
	"a root that is a resource": thing(
		`{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}`),
	"a spec that is no object": thing(
		`{type: object, properties: {spec: {type: array, items: {type: string}}, status: {type: string}}}`),
	"required headers": thing(
		`{type: object, required: [apiVersion, kind, metadata], properties: {kind: {type: string}}}`),
	"limits on names": thing(
		`{type: object, properties: {metadata: {type: object, properties: {name: {type: string, pattern: ^a},
		generateName: {type: string}}}}}`),
	"a shape shared with the metadata": thing(
		`{type: object, properties: {metadata: &m {type: object, properties: {name: {type: string, enum: [a, b]}}},
		spec: *m, status: *m}}`),
	"a bound past int64": withSpec(
		`a: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808},
		b: {type: integer, maximum: 18446744073709551615}`),
	"a default past int32": withSpec(`a: {type: integer, format: int32, enum: [4294967295, 1]}`),
	"an enum of another type": withSpec(
		`a: {type: string, enum: [1, true, a]}, b: {type: array, items: {type: string}, enum: [a]}`),
	"an example of another type": withSpec(
		`a: {type: string, example: 1}, b: {type: object, example: {a: 1}, additionalProperties: {type: string}}`),
	"items on an object": withSpec(
		`a: {type: object, items: {type: string}, properties: {b: {type: string}}},
		c: {type: object, items: {type: object}}`),
	"properties on a list": withSpec(
		`a: {type: array, items: {type: boolean, additionalProperties: false}, properties: {b: {type: string}}}`),
	"a bad default in a map": withSpec(
		`a: {type: object, additionalProperties: {type: object, properties: {b: {type: boolean, default: "true"},
		c: {type: string, default: 1}}}}`),
	"a null default":            withSpec(`a: {type: string, nullable: true, default: null}`),
	"int-or-string with a type": withSpec(`a: {type: string, x-kubernetes-int-or-string: true}`),
	"paths as property names": withSpec(
		`"../../a": {type: object, properties: {"/etc": {type: string, enum: ["../b", ".."]}}}, "..": {type: string}`),
	"a kind that Go has":   renamed(bare, "Thing", "GroupVersion"),
	"a kind with a hyphen": renamed(bare, "Thing", "my-thing"),
	"a kind named as another's list": both(renamed(bare, "kind: Thing,", "kind: Thing, listKind: Things,"),
		renamed(bare, "Thing", "ThingList", "things", "thinglists")),
	"kinds that differ in case": both(bare,
		renamed(bare, "kind: Thing", "kind: thing, singular: other", "things", "others")),
	"a group that starts with a digit": renamed(bare, "a.example", "3scale.example"),
	"a group named install":            renamed(bare, "a.example", "install.example"),
	"groups that differ in hyphens": both(renamed(bare, "a.example", "a-b.example"),
		renamed(bare, "a.example", "ab.example")),
	"a group inside another": both(bare, renamed(bare, "a.example.com", "a.example.com.org")),
	"an approved group": renamed(bare, "metadata: {",
		`metadata: {annotations: {api-approved.kubernetes.io: unapproved}, `, "example.com", "k8s.io"),
	"versions with any name": withVersions("conversion {type: object}", "go {type: object}",
		"v1-a {type: object}", "v1a {type: object}"),
	"a version named as an alias": withVersions("corev1 {type: object}") + "\n---\n" +
		renamed(withSpec(`a: &a {type: object, properties: {b: {type: string}}}, b: *a`),
			"Thing", "Other", "things", "others"),
	"a webhook with a CA": renamed(withVersions("v1 {type: object}", "v2 {type: object}"), "scope:",
		`conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1],
		clientConfig: {caBundle: Cg==, service: {namespace: a, name: b}}}}, scope:`),
	"a webhook in a placeholder": renamed(bare, "scope:",
		`conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1],
		clientConfig: {service: {namespace: $(NAMESPACE), name: b.c, path: /convert}}}}, scope:`),
	"a version that is not served": renamed(bare, "served: true", "served: false"),
	"columns of every kind": renamed(withSpec(`a: {type: array, items: {type: string}}, b: {type: number},
		c: {type: boolean}`),
		"served:", `additionalPrinterColumns: [
{name: A, type: string, jsonPath: .spec.a}, {name: B, type: number, format: double, jsonPath: .spec.b},
{name: C, type: boolean, jsonPath: .spec.c},
{name: D, type: integer, jsonPath: .metadata.generation},
{name: E, type: string, jsonPath: ".spec.a[", description: "1"}], served:`),
}

func TestOddCRDs(t *testing.T) {
	for name, text := range oddCRDs {
		t.Run(name, func(t *testing.T) { mustImport(t, text) })
	}
}

func TestAKeyInTheWrongCaseIsUnknownAsOnTheServer(t *testing.T) {
	mustImport(t, withSpec(`a: {type: string, Pattern: "(", MaxLength: long}`))
	a := read(renamed(oddCRDs["a webhook with a CA"], "strategy:", "Strategy:")).run(t, fromcrd.Options{})
	if report := a.report(); a.Result != nil || !strings.Contains(report, "would refuse `strategy`") {
		t.Errorf("got:\n%s", report)
	}
}

func TestAValueOfTheWrongTypeIsReportedAtItsLine(t *testing.T) {
	for _, c := range []struct{ text, key, hint string }{
		{
			withSpec("maximum: {type: array, items: {type: integer, default: {maximum: a},\nmaximum: '5'}}"),
			"maximum", "a number",
		},
		{withSpec("a: {type: string,\nmaxLength: 1.5}"), "maxLength", "a whole number"},
		{withSpec("a: {type: object, required: [b,\n5]}"), "required", "text"},
		{withSpec("a: {type: object,\nrequired: {b: true}}"), "required", "a list"},
		{withSpec("a: {type: string},\nb: string"), "b", "a mapping"},
		{renamed(bare, "served: true", "\nserved: 'true'"), "served", "true or false"},
	} {
		found := read(c.text).run(t, fromcrd.Options{}).diags.Sorted()
		line := 1 + strings.Count(c.text[:strings.LastIndex(c.text, "\n")+1], "\n")
		if len(found) != 1 || found[0].Pos.Line != line || !strings.Contains(found[0].Message, "`"+c.key+"`") ||
			!strings.Contains(found[0].Hint, c.hint) {
			t.Errorf("%s\ngot %+v", c.text, found)
		}
	}
}
