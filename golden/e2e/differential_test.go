package e2e

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/install"
)

var histories = flag.Int("histories", 6, "random histories of a Job for each storage version")

// serveHandler serves a conversion webhook, and says how to reach it.
func serveHandler(t *testing.T, handler http.Handler) *apiextensionsv1.WebhookClientConfig {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return &apiextensionsv1.WebhookClientConfig{URL: new(server.URL + "/convert"), CABundle: authority}
}

// webhookCRDs returns the CRDs of a golden case, with a webhook and a storage version for those that convert.
func webhookCRDs(
	t *testing.T, name string, webhook *apiextensionsv1.WebhookClientConfig, stored string,
) []*apiextensionsv1.CustomResourceDefinition {
	crds := apiserver.ReadCRDs(t, "../cases/"+name+"/config/crd/bases")
	for _, crd := range crds {
		if crd.Spec.Conversion == nil || crd.Spec.Conversion.Webhook == nil {
			continue
		}
		crd.Spec.Conversion.Webhook.ClientConfig = webhook
		if apihelpers.HasServedCRDVersion(crd, stored) {
			for i, version := range crd.Spec.Versions {
				crd.Spec.Versions[i].Storage = version.Name == stored
			}
		}
	}
	return crds
}

// TestVersionsCannotBeNoticed makes the same random writes to a kind with three versions and to one with a single
// version that has every field. This server has no admission. TestReleasesAdmit makes the comparison on one that has.
func TestVersionsCannotBeNoticed(t *testing.T) {
	compareVersions(t, apiserver.Start(t), serveHandler(t, jobs.ConversionHandler()), false)
}

func compareVersions(
	t *testing.T, server *apiserver.Server, webhook *apiextensionsv1.WebhookClientConfig, admits bool,
) {
	for i, stored := range jobVersions {
		t.Run("stored as "+stored, func(t *testing.T) {
			crds := webhookCRDs(t, "apply", webhook, stored)
			server.Install(t, crds...)
			defer server.Uninstall(t, crds...)
			if admits {
				vaults{t, server}.awaitAdmission()
			}
			skipped := 0
			for seed := range *histories {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					t.Cleanup(func() {
						if t.Skipped() {
							skipped++
						}
					})
					h := &history{
						T: t, Rand: rand.New(rand.NewPCG(uint64(seed), uint64(i))), server: server,
						name: fmt.Sprint("job-", seed), stored: stored, shape: jobShape(), admits: admits,
					}
					h.run(12)
				})
			}
			if skipped > *histories/2 {
				t.Errorf("%d of %d histories ended early at a fault of the server", skipped, *histories)
			}
		})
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
	// admits is set if the server shows writes to the webhook.
	admits bool
	// force makes an apply take fields from their owners.
	force bool
	// unnoticed counts the writes that changed only what their version lacks, and so left the generation.
	unnoticed int64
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

// withStatus gives fields an empty status if they have none. A version shows none while it has no field of it.
func withStatus(fields map[string]any) map[string]any {
	if fields["status"] == nil {
		fields["status"] = map[string]any{}
	}
	return fields
}

func (h *history) json(value any) []byte {
	text, err := json.Marshal(value)
	h.must(err)
	return text
}

func (h *history) run(steps int) {
	one := h.side("")
	var before *unstructured.Unstructured
	for range steps {
		version := jobVersions[h.IntN(len(jobVersions))]
		h.writeBoth(version, before)
		after := h.get(one)
		if before != nil {
			h.allowForLimits(version, before, after)
		}
		for _, version := range jobVersions {
			many := h.side(version)
			object := h.get(many)
			want, got := withStatus(many.view(specAndStatus(after))), withStatus(specAndStatus(object))
			if difference := cmp.Diff(want, got); difference != "" {
				h.must(fmt.Errorf("in %s (-want +got):\n%s", version, difference))
			}
			if want := after.GetGeneration() - h.unnoticed; object.GetGeneration() != want {
				h.must(fmt.Errorf("the generation is %d, want %d", object.GetGeneration(), want))
			}
		}
		before = after
	}
}

// writeBoth makes one write to each kind, which both must accept or refuse.
func (h *history) writeBoth(version string, before *unstructured.Unstructured) {
	write := h.pickWrite(version, before)
	want, got := write(h.side("")), write(h.side(version))
	if got == nil && isConflictOver(want, ".retries", ".weight") {
		// In the single version, an update through v1 comes to own the defaults of fields that v1 lacks.
		h.force = true
		want, h.force = write(h.side("")), false
	}
	switch {
	case isServerFault(want) != isServerFault(got):
		h.Skipf("after %d writes: %v", len(h.log), errors.Join(want, got))
	case want == nil && got == nil:
	case isServerFault(want), apierrors.IsConflict(want) && apierrors.IsConflict(got):
		h.log[len(h.log)-1] = "refused: " + h.log[len(h.log)-1]
	default:
		h.must(errors.New(fmt.Sprint("got the error ", got, ", want ", want)))
	}
}

// allowForLimits makes up for two of the limits in docs/how-to/versions.md.
func (h *history) allowForLimits(version string, before, after *unstructured.Unstructured) {
	shown := func(object *unstructured.Unstructured) any {
		return h.side(version).view(specAndStatus(object))["spec"]
	}
	if cmp.Equal(shown(before), shown(after)) {
		h.unnoticed += after.GetGeneration() - before.GetGeneration()
	}
	// Without admission, a write through the stored version leaves the hidden fields of removed entries.
	isRemoved := func(key string) bool { return !slices.Contains(entryKeys(after), key) }
	if !h.admits && version == h.stored && slices.ContainsFunc(entryKeys(before), isRemoved) {
		for _, other := range jobVersions {
			_, err := h.side(other).Patch(h.Context(), h.name, types.MergePatchType, []byte("{}"), metav1.PatchOptions{})
			h.must(err)
		}
	}
}

func entryKeys(job *unstructured.Unstructured) []string {
	var keys []string
	steps, _, _ := unstructured.NestedSlice(job.Object, "spec", "steps")
	for _, step := range steps {
		keys = append(keys, fmt.Sprint("step ", step.(map[string]any)["name"]))
	}
	pools, _, _ := unstructured.NestedMap(job.Object, "spec", "pools")
	return slices.AppendSeq(keys, maps.Keys(pools))
}

// isServerFault reports whether the server has refused a null of its own making, as docs/how-to/versions.md describes.
func isServerFault(err error) bool {
	text := fmt.Sprint(err)
	return strings.Contains(text, `Invalid value: "null"`) || strings.Contains(text, "metadata of type <nil>")
}

// isConflictOver reports whether err is a conflict over no other fields than those whose paths have these endings.
func isConflictOver(err error, endings ...string) bool {
	var status *apierrors.StatusError
	return apierrors.IsConflict(err) && errors.As(err, &status) &&
		!slices.ContainsFunc(status.ErrStatus.Details.Causes, func(cause metav1.StatusCause) bool {
			return !slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(cause.Field, ending) })
		})
}
