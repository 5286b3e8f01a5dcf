package markers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func withKind(kind string) string {
	return `{kindsmith: v1, group: a.io, version: v1, types: {Name: {type: string, maxLength: 9}},
  kinds: {Box: {` + kind + `}}}`
}

// short joins markers, without the prefix that most of them have.
func short(lines []string) string {
	return strings.NewReplacer("+kubebuilder:validation:", "", "+kubebuilder:", "").Replace(strings.Join(lines, " "))
}

func TestMarkersOfAField(t *testing.T) {
	for _, c := range []struct{ schema, want string }{
		// The Go type says all of these.
		{"int32", "+optional"},
		{"Name", "+optional"},
		{"{type: bytes, required: true}", "+required"},

		{"{type: int32, minimum: 1, exclusiveMinimum: true}", "+optional Minimum=1 ExclusiveMinimum=true"},
		{`{type: string, pattern: '^\d$'}`, "+optional Pattern=`^\\d$`"},
		{"{type: string, default: 'true'}", `+optional default="true"`},
		{"{type: list<int32>, default: [1]}", "+optional +default=[1]"},
		{"{type: set<string>, items: {maxLength: 3}}", "+optional +listType=set items:MaxLength=3"},
		{"{type: int32, validations: [self > 0]}", `+optional XValidation:rule="self > 0"`},

		// controller-gen would apply both limits, so the type leaves its own to its uses.
		{"{type: Name, maxLength: 20}", "+optional MaxLength=20"},

		{"{type: int32, not: {enum: [3]}}", `+optional +kindsmith:spec={"not":{"enum":[3]}}`},
	} {
		t.Run(c.schema, func(t *testing.T) {
			api := projecttest.Load(t, withKind("properties: {f: "+c.schema+"}")).API
			plan, field := markers.New(api), api.Packages[0].Kinds[0].Type.Schema.Property("f")
			if got := short(slices.Concat(plan.Field(field).Markers, plan.FieldRemainder(field))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestMarkersOfAKind(t *testing.T) {
	for _, c := range []struct{ kind, want string }{
		{"", "+genclient object:root=true"},
		{"scope: Cluster", "+genclient +genclient:nonNamespaced object:root=true resource:scope=Cluster"},
		{"plural: crates", "+genclient +resourceName=crates object:root=true resource:path=crates"},
		{"shortNames: [a, b]", "+genclient object:root=true resource:shortName=a;b"},
		{"labels: {a: b}", `+genclient object:root=true metadata:labels="a=b"`},
		{"status: {properties: {a: bool}}", "+genclient +genclient:noStatus object:root=true"},
	} {
		t.Run(c.kind, func(t *testing.T) {
			api := projecttest.Load(t, withKind(c.kind)).API
			if got := short(markers.New(api).Type(api.Packages[0].Kinds[0].Type).Markers); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestPatchHasWhatNoMarkerSays(t *testing.T) {
	for _, c := range []struct{ kind, want string }{
		{"properties: {f: {type: int64, minimum: 1}}", "null"},
		{"properties: {f: {type: int32, minimum: 1}}", `[{"op":"test","path":"/spec/versions/0/name","value":"v1"},` +
			`{"op":"add","path":"/spec/versions/0/schema/openAPIV3Schema/properties/f/maximum","value":2147483647}]`},
		{"go: {name: Crate}", `[{"op":"add","path":"/spec/names/kind","value":"Box"},` +
			`{"op":"add","path":"/spec/names/listKind","value":"BoxList"}]`},
		{"properties: {f: {type: int64, not: {enum: [3]}}}", `[{"op":"test","path":"/spec/versions/0/name","value":"v1"},` +
			`{"op":"add","path":"/spec/versions/0/schema/openAPIV3Schema/properties/f/not","value":{"enum":[3]}}]`},
	} {
		t.Run(c.kind, func(t *testing.T) {
			p := projecttest.Load(t, withKind(c.kind))
			if got := jsonval.Text(markers.Patch(p.CRDs[0], markers.New(p.API).Gaps(p.CRDs[0]))); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
