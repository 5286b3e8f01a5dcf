package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	queues "github.com/kindsmith/kindsmith/golden/cases/aggregated/api/install"
	queueserver "github.com/kindsmith/kindsmith/golden/cases/aggregated/pkg/apiserver"
	"github.com/kindsmith/kindsmith/internal/fixed/aggregated"
	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

var aggregatedWrites = flag.Int("aggregated-writes", 40, "random writes to each object of an aggregated server")

// apiOf returns what the generated package would have for CRDs without conversions, so that no case needs a copy.
func apiOf(t *testing.T, crds []*apiextensionsv1.CustomResourceDefinition) *aggregated.API {
	api, files := &aggregated.API{Kinds: map[schema.GroupKind]aggregated.Conversion{}}, fstest.MapFS{}
	var definitions []writepath.Definition
	var adders runtime.SchemeBuilder
	for _, crd := range crds {
		definition := writepath.Definition{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind, Plural: crd.Spec.Names.Plural}
		text, err := json.Marshal(crd)
		must(t, err)
		definitions, files[definition.File()] = append(definitions, definition), &fstest.MapFile{Data: text}
		api.Kinds[definition.GroupKind()] = aggregated.Conversion{}
		for _, version := range crd.Spec.Versions {
			adders.Register(func(scheme *runtime.Scheme) error {
				metav1.AddToGroupVersion(scheme, schema.GroupVersion{Group: crd.Spec.Group, Version: version.Name})
				return nil
			})
		}
	}
	api.WritePath, api.AddToScheme = writepath.NewKinds(files, runtime.NewScheme(), definitions), adders.AddToScheme
	return api
}

func TestAggregatedServerAgreesWithTheCRDs(t *testing.T) {
	t.Parallel()
	withCRDs, etcd := apiserver.Start(t), apiserver.StartEtcd(t)
	for _, name := range []string{"mysql", "language", "workload", "aggregated"} {
		t.Run(name, func(t *testing.T) {
			crds := apiserver.ReadCRDs(t, filepath.Join("../cases", name, "config/crd/bases"))
			command := apiOf(t, crds).NewOptions().Command()
			if name == "aggregated" {
				command = queueserver.NewCommand()
				for _, crd := range crds {
					if crd.Spec.Conversion != nil {
						crd.Spec.Conversion.Webhook.ClientConfig = serveHandler(t, queues.ConversionHandler())
					}
				}
			}
			withCRDs.Install(t, crds...)
			ours, _ := apiserver.StartAggregated(t, command, crds, "--etcd-servers", etcd)

			tests := suggestedTests(t, copyCase(t, name))
			var bases []string
			for i, test := range tests {
				test.runOn(t, ours, fmt.Sprint("test-", i))
				if !slices.Contains(bases, string(test.base)) {
					bases = append(bases, string(test.base))
				}
			}
			objects := apiserver.ParseObjects(t, []byte(strings.Join(bases, "\n")))
			objects = append(objects, apiserver.ReadObjects(t, filepath.Join("../../specs", name, "accepted.yaml"))...)
			accepted := 0
			for i, object := range objects {
				object.SetName(fmt.Sprint("random-", i))
				accepted += compareWrites(t, withCRDs, ours, object, rand.New(rand.NewPCG(uint64(i), 0)))
			}
			total := len(objects) * *aggregatedWrites
			t.Logf("%d API tests, and %d random writes of which %d were accepted", len(tests), total, accepted)
			if len(tests) < 5 || accepted < total/10 || accepted == total {
				t.Error("that proves little")
			}
		})
	}
}

// compareWrites sends the same random writes to two servers, and returns how many they accept.
func compareWrites(
	t *testing.T, withCRDs, ours *apiserver.Server, base *unstructured.Unstructured, rng *rand.Rand,
) (accepted int) {
	t.Helper()
	for range *aggregatedWrites {
		object := mutate(base, rng)
		object.Object["metadata"] = base.DeepCopy().Object["metadata"]
		verb, write := randomWrite(object, rng)
		var answers [2]any
		for i, server := range []*apiserver.Server{withCRDs, ours} {
			client, err := server.Resource(base)
			must(t, err)
			stored, err := write(t.Context(), client)
			if answers[i] = comparableAnswer(stored, err); err == nil && server == ours {
				accepted++
			}
		}
		if difference := cmp.Diff(answers[0], answers[1]); difference != "" {
			t.Fatalf("%s of %s (-CRD +aggregated):\n%s", verb, jsonLine(t, object), difference)
		}
	}
	return accepted
}

type writeFunc func(context.Context, dynamic.ResourceInterface) (*unstructured.Unstructured, error)

func randomWrite(object *unstructured.Unstructured, rng *rand.Rand) (string, writeFunc) {
	verb := []string{"create", "replace", "merge", "apply", "apply", "scale"}[rng.IntN(6)]
	validation, manager := []string{"Strict", "Ignore"}[rng.IntN(2)], fmt.Sprint("manager-", rng.IntN(2))
	subresource := [][]string{nil, nil, {"status"}}[rng.IntN(3)]
	name, force, replicas := object.GetName(), rng.IntN(2) == 0, rng.IntN(14)
	patch := metav1.PatchOptions{FieldManager: manager, FieldValidation: validation}
	text, _ := object.MarshalJSON()
	write := func(ctx context.Context, client dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		switch verb {
		case "create":
			return client.Create(ctx, object, metav1.CreateOptions{FieldManager: manager, FieldValidation: validation})
		case "merge":
			return client.Patch(ctx, name, types.MergePatchType, text, patch, subresource...)
		case "scale":
			text := fmt.Appendf(nil, `{"spec": {"replicas": %d}}`, replicas)
			return client.Patch(ctx, name, types.MergePatchType, text, patch, "scale")
		case "apply":
			patch.Force = &force
			return client.Patch(ctx, name, types.ApplyYAMLPatchType, text, patch, subresource...)
		}
		stored, err := client.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		replacement := object.DeepCopy()
		replacement.Object["metadata"] = stored.Object["metadata"]
		options := metav1.UpdateOptions{FieldManager: manager, FieldValidation: validation}
		return client.Update(ctx, replacement, options, subresource...)
	}
	return fmt.Sprint(verb, subresource), write
}

// particular matches what differs between any two servers.
var particular = regexp.MustCompile(`\\*"(uid|resourceVersion|creationTimestamp|time)\\*":\\*"[^"]*"| at 20\S+Z`)

// comparableAnswer returns an object or an error without what is particular to one server or to one run.
func comparableAnswer(object *unstructured.Unstructured, err error) any {
	if apierrors.IsNotFound(err) {
		// The two word it differently for a subresource that the kind lacks.
		return "not found"
	}
	if err != nil {
		// The server reports its errors in a random order, and a patch's error quotes the whole object.
		text, _, _ := strings.Cut(err.Error(), `patch: Invalid value: "{`)
		words := strings.FieldsFunc(particular.ReplaceAllString(text, ""), func(c rune) bool {
			return strings.ContainsRune(" ,[]\n", c)
		})
		return append(slices.Sorted(slices.Values(words)), string(apierrors.ReasonForError(err)))
	}
	// The entries are sorted by their times.
	var owners []string
	for _, entry := range object.GetManagedFields() {
		fields, _ := json.Marshal(entry.FieldsV1)
		owner := fmt.Sprintln(entry.Manager, entry.Operation, entry.APIVersion, entry.Subresource)
		owners = append(owners, owner+string(fields))
	}
	object.SetManagedFields(nil)
	text, _ := object.MarshalJSON()
	return append(slices.Sorted(slices.Values(owners)), particular.ReplaceAllString(string(text), ""))
}
