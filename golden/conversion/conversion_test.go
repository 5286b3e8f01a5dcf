package conversion

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	storesinstall "github.com/kindsmith/kindsmith/golden/cases/conversions/api/install"
	tasksinstall "github.com/kindsmith/kindsmith/golden/cases/versions/api/install"
)

const (
	task  = "tasks.example.com/Task"
	store = "stores.example.com/Store"
)

var scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(tasksinstall.AddToScheme, storesinstall.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		panic(err)
	}
	return scheme
}()

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// object reads the YAML of an object's fields.
func object(tb testing.TB, kind, version, text string) *unstructured.Unstructured {
	tb.Helper()
	group, kind, _ := strings.Cut(kind, "/")
	object := &unstructured.Unstructured{}
	must(tb, yaml.Unmarshal([]byte(text), &object.Object))
	object.SetGroupVersionKind(schema.GroupVersionKind{Group: group, Version: version, Kind: kind})
	object.SetName("example")
	return object
}

func annotationOf(object *unstructured.Unstructured) string {
	return object.GroupVersionKind().Group + "/conversion-data"
}

// tryConvert converts as a webhook does: from JSON to JSON.
func tryConvert(tb testing.TB, in *unstructured.Unstructured, version string) (*unstructured.Unstructured, error) {
	tb.Helper()
	typed, err := scheme.New(in.GroupVersionKind())
	must(tb, err)
	recode(tb, in, typed)
	converted, err := scheme.ConvertToVersion(typed, schema.GroupVersion{Group: in.GroupVersionKind().Group,
		Version: version})
	if err != nil {
		return nil, err
	}
	out := &unstructured.Unstructured{}
	recode(tb, converted, &out.Object)
	return out, nil
}

func convert(tb testing.TB, in *unstructured.Unstructured, version string) *unstructured.Unstructured {
	tb.Helper()
	out, err := tryConvert(tb, in, version)
	must(tb, err)
	return out
}

func recode(tb testing.TB, from, to any) {
	tb.Helper()
	text, err := json.Marshal(from)
	must(tb, err)
	must(tb, json.Unmarshal(text, to))
}

func expectSpec(t *testing.T, got *unstructured.Unstructured, want string) {
	t.Helper()
	var spec any
	must(t, yaml.Unmarshal([]byte(want), &spec))
	if difference := cmp.Diff(spec, got.Object["spec"]); difference != "" {
		t.Errorf("spec in %s (-want +got):\n%s", got.GetAPIVersion(), difference)
	}
}

var markerDepth = regexp.MustCompile(`,"markerDepth":\d+`)

func TestWhatTheOtherVersionShows(t *testing.T) {
	for name, test := range map[string]struct{ kind, from, to, spec, want, lost string }{
		"nothing lost": {task, "v1alpha1", "v1", "{image: a, size: 0, steps: [{name: b, cmd: []}]}",
			"{container: {image: a}, replicas: 0, steps: [{name: b, command: []}]}", ""},
		"false": {task, "v1alpha1", "v1", "{image: a, debug: false}", "{container: {image: a}}",
			`{"v1alpha1>v1beta1":{"spec.debug":false}}`},
		"two steps": {task, "v1", "v1alpha1", "{container: {image: a, env: {}}, steps: [{name: b, retries: 0}]}",
			"{image: a, steps: [{name: b}]}",
			`{"v1>v1beta1":{"spec.container.env":{}},"v1beta1>v1alpha1":{"spec.steps[\"b\"].retries":0}}`},
		"every move": {store, "v1alpha1", "v1",
			"{class: a, replicas: 1, size: 1Gi, owner: b, backup: {bucket: c}, tls: {}, ports: [{number: 1}], " +
				"pools: {d: [{match: e}]}}",
			"{volume: {class: a, size: 1Gi}, replicas: 1, owner: b, backup: {}, bucket: c, security: {tls: {}}, " +
				"listeners: [{port: 1}], pools: {d: [{pattern: e}]}}", ""},
		"hooks that lose nothing": {store, "v1alpha1", "v1", "{class: a, replicas: 1, timeout: 90, address: 'b:443'}",
			"{volume: {class: a}, replicas: 1, timeout: 1m30s, host: b}", ""},
		"hook that rounds": {store, "v1", "v1alpha1", "{volume: {class: a}, replicas: 1, timeout: 1.5s}",
			"{class: a, replicas: 1, timeout: 1}",
			`{"v1>v1alpha1":{"spec.timeout":{"actual":"1.5s","computed":"1s"}}}`},
		"absent and now required": {store, "v1alpha1", "v1", "{class: a}", "{volume: {class: a}, replicas: 0}",
			`{"v1alpha1>v1":{"spec.replicas?":false}}`},
		"empty parent": {store, "v1", "v1alpha1", "{volume: {class: a}, replicas: 1, security: {}}",
			"{class: a, replicas: 1}",
			`{"v1>v1alpha1":{"spec.security?":true}}`},
		"unknown field that becomes known": {store, "v1alpha1", "v1", "{class: a, replicas: 1, extra: {a: 1, b: 2}}",
			"{volume: {class: a}, replicas: 1, extra: {b: 2}}", `{"v1alpha1>v1":{"spec.extra.*":{"a":1}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			original := object(t, test.kind, test.from, "spec: "+test.spec)
			converted := convert(t, original, test.to)
			expectSpec(t, converted, test.want)
			if test.lost != "" {
				test.lost = `{"version":1,"lost":` + test.lost + "}"
			}
			if got := markerDepth.ReplaceAllString(converted.GetAnnotations()[annotationOf(converted)], ""); got != test.lost {
				t.Errorf("the annotation is %s, want %s", got, test.lost)
			}
			if difference := cmp.Diff(original, convert(t, converted, test.from)); difference != "" {
				t.Errorf("after the way back (-want +got):\n%s", difference)
			}
		})
	}
}

func TestEditsWin(t *testing.T) {
	const (
		steps = "{container: {image: a, env: {k: v}}, steps: [{name: a, retries: 1}, {name: b, retries: 2}, {name: c, " +
			"retries: 3}]}"
		required = "replicas: 1, volume: {class: a}, "
		old      = "replicas: 1, class: a, "
	)
	for name, test := range map[string]struct{ kind, from, through, spec, edited, want string }{
		"reordered, removed and added": {task, "v1", "v1alpha1", steps,
			"{image: z, steps: [{name: c, cmd: [x]}, {name: d}, {name: a}]}",
			"{container: {image: z, env: {k: v}}, steps: [{name: c, command: [x], retries: 3}, {name: d}, {name: a, " +
				"retries: 1}]}"},
		"list removed": {task, "v1", "v1alpha1", steps, "{image: a}", "{container: {image: a, env: {k: v}}}"},
		"two keys, one defaulted on the way": {store, "v1", "v1alpha1",
			"{" + required + "listeners: [{port: 1, hostPort: 2}, {port: 1, protocol: UDP, hostPort: 3}]}",
			"{" + old + "ports: [{number: 1, protocol: UDP}, {number: 1, protocol: TCP}]}",
			"{" + required + "listeners: [{port: 1, protocol: UDP, hostPort: 3}, {port: 1, protocol: TCP, hostPort: 2}]}"},
		"unkeyed list reordered": {store, "v1", "v1alpha1", "{" + required + "rules: [{match: a, weight: 5}, {match: b}]}",
			"{" + old + "rules: [{match: b}, {match: a}]}", "{" + required + "rules: [{match: b}, {match: a, weight: 5}]}"},
		"unkeyed list only defaulted": {store, "v1alpha1", "v1", "{" + old + "rules: [{match: a, log: true}]}",
			"{" + required + "rules: [{match: a, weight: 1}]}", "{" + old + "rules: [{match: a, log: true}]}"},
		"map entry removed": {store, "v1alpha1", "v1", "{" + old + "pools: {a: [{log: true}], b: [{log: false}]}}",
			"{" + required + "pools: {b: [{}]}}", "{" + old + "pools: {b: [{log: false}]}}"},
		"parent removed": {store, "v1", "v1alpha1", "{" + required + "backup: {keep: 3}}",
			"{" + old + "}", "{" + required + "}"},
		"absent field set": {store, "v1alpha1", "v1", "{class: a}", "{" + required + "}", "{" + old + "}"},
		"retyped field edited": {store, "v1", "v1alpha1", "{" + required + "timeout: 1.5s}",
			"{" + old + "timeout: 2}", "{" + required + "timeout: 2s}"},
		"input of a computed field edited": {store, "v1alpha1", "v1", "{" + old + "address: 'a:1'}",
			"{" + required + "host: b}", "{" + old + "address: 'b:443'}"},
	} {
		t.Run(name, func(t *testing.T) {
			between := convert(t, object(t, test.kind, test.from, "spec: "+test.spec), test.through)
			between.Object["spec"] = object(t, test.kind, test.through, "spec: "+test.edited).Object["spec"]
			expectSpec(t, convert(t, between, test.from), test.want)
		})
	}
}

func TestBadAnnotationsNeverBlockARead(t *testing.T) {
	const bare, withEnv = "{container: {image: a}}", "{container: {image: a, env: {k: v}}}"
	const good = `"v1>v1beta1":{"spec.container.env":{"k":"v"}}`
	for text, want := range map[string]string{
		``: bare, `not JSON`: bare, `null`: bare, `[1]`: bare, `{"version":1}`: bare, `{"version":1,"lost":7}`: bare,
		`{"version":1,"lost":{` + good:                                       bare,
		`{"version":2,"lost":{` + good + `}}`:                                bare,
		`{"apiVersion":"v1","spec":{"container":{"env":{"k":"v"}}}}`:         bare,
		`{"version":1,"lost":{"v1>v1beta1":{"spec.container.env":{"k":1}}}}`: bare,
		`{"version":1,"lost":{"v1>v1beta1":{"spec.container.image":"b"}}}`:   bare,
		`{"version":1,"lost":{"v1beta1>v1alpha1":null,` + good + `}}`:        withEnv,
		`{"version":1,"lost":{"v1beta1>v1alpha1":"?",` + good + `}}`:         withEnv,
		strings.Repeat("[", 100_000):                                         bare,
	} {
		in := object(t, task, "v1alpha1", "spec: {image: a}")
		in.SetAnnotations(map[string]string{annotationOf(in): text, "other": "kept"})
		out := convert(t, in, "v1")
		expectSpec(t, out, want)
		if difference := cmp.Diff(map[string]string{"other": "kept"}, out.GetAnnotations()); difference != "" {
			t.Errorf("annotations after %.80q:\n%s", text, difference)
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for want, in := range map[string]*unstructured.Unstructured{
		"spec.container.env of v1 is too large": object(t, task, "v1",
			"spec: {container: {env: {k: "+strings.Repeat("v", 256<<10)+"}}}"),
		"spec.timeout: 999999h0m0s is too long": object(t, store, "v1", "spec: {timeout: 999999h}"),
	} {
		if _, err := tryConvert(t, in, "v1alpha1"); err == nil || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), `"example" from v1 to v1alpha1`) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
