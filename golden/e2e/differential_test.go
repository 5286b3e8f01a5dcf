package e2e

import (
	"encoding/json"
	"encoding/pem"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	crconversion "sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/install"
	jobsconversion "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/conversion"
	jobsv1 "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/v1"
)

var histories = flag.Int("histories", 6, "random histories of a Job for each webhook and storage version")

// serveHandler serves a conversion webhook, and says how to reach it.
func serveHandler(t *testing.T, handler http.Handler) *apiextensionsv1.WebhookClientConfig {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return &apiextensionsv1.WebhookClientConfig{URL: new(server.URL + "/convert"), CABundle: authority}
}

// jobCRDs returns those of specs/apply, with a webhook and a storage version.
func jobCRDs(t *testing.T, webhook *apiextensionsv1.WebhookClientConfig, stored string) []*apiextensionsv1.CustomResourceDefinition {
	crds := apiserver.ReadCRDs(t, "../cases/apply/config/crd/bases")
	many := crds[0]
	many.Spec.Conversion.Webhook.ClientConfig = webhook
	for i, version := range many.Spec.Versions {
		many.Spec.Versions[i].Storage = version.Name == stored
	}
	return crds
}

// TestVersionsCannotBeNoticed makes the same random writes to a kind with three versions and to one with a single
// version that has every field.
func TestVersionsCannotBeNoticed(t *testing.T) {
	server := apiserver.Start(t)
	registry, scheme := crconversion.NewRegistry(), jobs.NewScheme()
	converter, err := jobsconversion.NewConverter[crconversion.Converter](scheme)
	if err == nil {
		err = registry.RegisterConverter(jobsv1.JobGVK.GroupKind(), converter)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, handler := range map[string]http.Handler{
		"ConversionHandler": jobs.ConversionHandler(), "NewConverter": crconversion.NewWebhookHandler(scheme, registry),
	} {
		webhook := serveHandler(t, handler)
		for i, stored := range jobVersions {
			t.Run(name+"/stored as "+stored, func(t *testing.T) {
				crds := jobCRDs(t, webhook, stored)
				server.Install(t, crds...)
				defer server.Uninstall(t, crds...)
				for seed := range *histories {
					t.Run(fmt.Sprint(seed), func(t *testing.T) {
						h := &history{
							T: t, Rand: rand.New(rand.NewPCG(uint64(seed), uint64(i))), server: server,
							name: fmt.Sprint("job-", seed), stored: stored, shape: jobShape(name == "NewConverter"),
						}
						h.run(12)
					})
				}
			})
		}
	}
}

// history is the writes to one Job of each kind.
type history struct {
	*testing.T
	*rand.Rand
	server       *apiserver.Server
	name, stored string
	shape        jobField
	log          []string
}

// side is a Job of one of the two kinds, as a client of one version has it.
type side struct {
	dynamic.ResourceInterface
	apiVersion string
	// view turns the fields of the single version into those of this one.
	view func(fields map[string]any) map[string]any
}

func (h *history) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatalf("%v\n%s", err, strings.Join(h.log, "\n"))
	}
}

// side returns the Job in a version, or with "" that of the single version.
func (h *history) side(version string) side {
	s := side{apiVersion: "one.example.com/v1", view: func(fields map[string]any) map[string]any { return fields }}
	if version != "" {
		s.apiVersion = "many.example.com/" + version
		s.view = func(fields map[string]any) map[string]any { return h.shape.view(fields, version).(map[string]any) }
	}
	var err error
	s.ResourceInterface, err = h.server.Resource(h.manifest(s, nil))
	h.must(err)
	return s
}

func (h *history) manifest(s side, fields map[string]any) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{}}
	maps.Copy(object.Object, s.view(fields))
	object.SetAPIVersion(s.apiVersion)
	object.SetKind("Job")
	object.SetName(h.name)
	return object
}

func (h *history) get(s side) *unstructured.Unstructured {
	object, err := s.Get(h.Context(), h.name, metav1.GetOptions{})
	h.must(err)
	return object
}

func specAndStatus(object *unstructured.Unstructured) map[string]any {
	fields := maps.Clone(object.Object)
	maps.DeleteFunc(fields, func(name string, _ any) bool { return name != "spec" && name != "status" })
	return fields
}

func (h *history) json(value any) []byte {
	text, err := json.Marshal(value)
	h.must(err)
	return text
}

func (h *history) run(steps int) {
	one := h.side("")
	for step := range steps {
		version := jobVersions[h.IntN(len(jobVersions))]
		var before *unstructured.Unstructured
		if step > 0 {
			before = h.get(one)
		}
		write := h.pickWrite(version, before)
		want, got := write(one), write(h.side(version))
		if apierrors.ReasonForError(got) != apierrors.ReasonForError(want) || want != nil && !apierrors.IsConflict(want) {
			h.Fatalf("got the error %v, want %v\n%s", got, want, strings.Join(h.log, "\n"))
		}
		after := h.get(one)
		for _, version := range jobVersions {
			many := h.side(version)
			object := h.get(many)
			if difference := cmp.Diff(many.view(specAndStatus(after)), specAndStatus(object)); difference != "" {
				h.Fatalf("in %s (-want +got):\n%s\n%s", version, difference, strings.Join(h.log, "\n"))
			}
			if object.GetGeneration() != after.GetGeneration() {
				h.Fatalf("the generation is %d, want %d\n%s", object.GetGeneration(), after.GetGeneration(), strings.Join(h.log, "\n"))
			}
		}
	}
}

// pickWrite returns a random write through a version. before is the Job of the single version, or nil.
func (h *history) pickWrite(version string, before *unstructured.Unstructured) func(side) error {
	ctx, part, manager := h.Context(), "spec", string(rune('a'+h.IntN(3)))
	var subresource []string
	if before != nil && h.IntN(6) == 0 {
		part, subresource = "status", []string{"status"}
	}
	verb := []string{"apply", "apply", "force", "force", "force", "update", "merge", "json", "scale"}[h.IntN(9)]
	if before == nil && verb != "apply" && verb != "force" {
		verb = "create"
	}
	var was any
	keep := 0.5
	if verb == "update" || verb == "merge" || verb == "json" {
		was, keep = before.Object[part], 0.7
	}
	fields := map[string]any{part: h.shape.fields[part].change(h.Rand, was, version, keep)}
	labelled, replicas := h.IntN(4) == 0, h.IntN(4)
	h.log = append(h.log, fmt.Sprintf("%s by %s in %s, label %t: %s", verb, manager, version, labelled, h.json(fields)))

	return func(s side) (err error) {
		object, options := h.manifest(s, fields), metav1.PatchOptions{FieldManager: manager}
		if labelled {
			object.SetLabels(map[string]string{manager: "yes"})
		}
		patch := func(kind types.PatchType, text []byte, subresource ...string) {
			_, err = s.Patch(ctx, h.name, kind, text, options, subresource...)
		}
		switch verb {
		case "create":
			_, err = s.Create(ctx, object, metav1.CreateOptions{FieldManager: manager})
		case "apply", "force":
			options.Force = new(verb == "force")
			patch(types.ApplyPatchType, h.json(object), subresource...)
		case "update":
			current := h.get(s)
			current.Object[part] = object.Object[part]
			_, err = s.Update(ctx, current, metav1.UpdateOptions{FieldManager: manager}, subresource...)
		case "merge":
			text, err := jsonpatch.CreateMergePatch(h.json(map[string]any{part: h.get(s).Object[part]}), h.json(s.view(fields)))
			h.must(err)
			patch(types.MergePatchType, text, subresource...)
		case "json":
			patch(types.JSONPatchType, h.json([]any{map[string]any{"op": "add", "path": "/" + part, "value": object.Object[part]}}), subresource...)
		case "scale":
			patch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"replicas": %d}}`, replicas), "scale")
		}
		return err
	}
}
