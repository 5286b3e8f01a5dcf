package manifest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const crdHead = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"

func newReader() Reader { return Reader{Sources: diag.Sources{}, Diags: new(diag.List)} }

func names(objects []Object) string {
	var all []string
	for _, object := range objects {
		all = append(all, object.Kind()+"/"+object.Name())
	}
	return strings.Join(all, " ")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n---\nkind: A\nmetadata: {name: a}\n---\n---\nkind: B\n":               "A/a B/",
		`{"kind": "A"} {"kind": "B"}`:                                                     "A/ B/",
		`[{"kind": "A"}, {"kind": "B"}]`:                                                  "A/ B/",
		"kind: List\nitems: [{kind: A}, {kind: List, items: [{kind: B}]}]":                "A/ B/",
		"kind: List\nitems:":                                                              "",
		"apiVersion: x/v1\nkind: AList\nitems: [{metadata: {name: a}}]":                   "A/a",
		"kind: AllowList\nmetadata: {name: a}\nitems: [one, two]":                         "AllowList/a",
		"kind: A\ndescription: |\n  ---\n  {{ .Values.text }}\nmetadata: {name: literal}": "A/literal",
	} {
		r := newReader()
		if got := names(r.Parse("f", []byte(text))); got != want || r.Diags.Errors() > 0 {
			t.Errorf("%q gives %q and %v, want %q", text, got, r.Diags.Sorted(), want)
		}
	}
}

func TestWhatIsNotAV1CRD(t *testing.T) {
	for text, want := range map[string]string{
		"{{- if .Values.install }}\n" + crdHead + "{{- end }}\n":            "f:1:1 helm-template",
		crdHead + "metadata:\n  labels:\n    {{- toYaml . | nindent 4 }}\n": "f:5:5 helm-template",
		crdHead + "metadata:\n  name: {{ name }}\n":                         "f:4:9 helm-template",
		crdHead + "metadata:\n  labels: {a: '{{ .Release.Name }}'}\n":       "f:4:15 helm-template",
		strings.Replace(crdHead, "v1", "v1beta1", 1):                        "f:1:13 crd-version",
		"kind: CustomResourceDefinition\n":                                  "f:1:1 crd-version",
	} {
		r := newReader()
		crds := CRDs(r.Parse("f", []byte(text)), r.Diags)
		found := r.Diags.Sorted()
		if len(crds) > 0 || len(found) != 1 || found[0].Pos.String()+" "+string(found[0].Code) != want {
			t.Errorf("%q gives %v, want %s", text, found, want)
		}
	}
}

func TestReadDirectory(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"crds/a.YML":         crdHead + "metadata: {name: a}",
		"templates/pod.yaml": "{{ include \"pod\" . }}\nkind: Pod",
		".git/b.yaml":        crdHead,
		"README.md":          crdHead,
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	r := newReader()
	r.Mention, r.Stdin = CRDKind, strings.NewReader("kind: Piped")
	objects, err := r.Read(dir, "-", filepath.Join(dir, "crds/a.YML"))
	if got := names(objects); err != nil || r.Diags.Errors() > 0 || got != CRDKind+"/a Piped/" {
		t.Errorf("got %q, %v, %v", got, err, r.Diags.Sorted())
	}
	if _, err := r.Read(filepath.Join(dir, "absent")); err == nil {
		t.Error("a missing path is not an error")
	}
}

func TestPatchesInDirectoriesAreSkipped(t *testing.T) {
	r := newReader()
	objects := r.Parse("f", []byte(crdHead+"metadata: {name: a}\nspec: {conversion: {strategy: Webhook}}"))
	objects[0].InDir = true
	if crds, found := CRDs(objects, r.Diags), r.Diags.Sorted(); len(crds) > 0 || len(found) != 1 ||
		found[0].Code != Patch {
		t.Errorf("got %v and %v", crds, found)
	}
}

func TestAuthored(t *testing.T) {
	objects := newReader().Parse("f",
		[]byte(crdHead+"metadata: {name: a, uid: b, labels: {c: d}, annotations: {"+lastApplied+": e}}\n"+
			"spec: {}\nstatus: {}"))
	want := jsonval.Object{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": CRDKind, "spec": jsonval.Object{},
		"metadata": jsonval.Object{"name": "a", "labels": jsonval.Object{"c": "d"}},
	}
	if diff := cmp.Diff(want, Authored(objects[0])); diff != "" {
		t.Error(diff)
	}
}
