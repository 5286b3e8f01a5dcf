package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/internal/cli"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

var corpus = flag.String("corpus", "", "a directory of projects, each with crds/ and examples/")

// uncheckedVersion is added to each CRD, without a schema, to store objects that its real versions refuse.
const uncheckedVersion = "unchecked"

func TestValidateAgreesWithTheServer(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/validate")))
	session := cli.Session{Stdout: t.Output(), Stderr: t.Output()}
	must(t, session.Generate(dir, false))
	seeds := append(apiserver.ReadObjects(t, filepath.Join(dir, "samples")),
		apiserver.ReadObjects(t, filepath.Join(dir, "resources.yaml"))...)
	server := apiserver.Start(t)
	installWithUncheckedVersion(t, server, apiserver.ReadCRDs(t, filepath.Join(dir, "config")))
	if refused := compareResults(t, server, dir, seeds, 200); refused > 0 {
		t.Errorf("the server refuses %d of the samples", refused)
	}
}

func TestValidateAgreesWithTheServerOnTheCorpus(t *testing.T) {
	dirs := projecttest.CorpusCRDs(t, *corpus)
	server := apiserver.Start(t)
	for _, crdDir := range dirs {
		t.Run(filepath.Base(filepath.Dir(crdDir)), func(t *testing.T) {
			dir, crds := t.TempDir(), apiserver.ReadCRDs(t, crdDir)
			must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/m\n"), 0o644))
			session := cli.Session{Stdout: t.Output(), Stderr: t.Output()}
			target := cli.ImportTarget{Spec: filepath.Join(dir, cli.DefaultSpec)}
			must(t, session.ImportCRD([]string{crdDir}, target, false))
			installWithUncheckedVersion(t, server, crds)
			examples := slices.DeleteFunc(apiserver.ReadObjects(t, filepath.Join(crdDir, "../examples")),
				func(object *unstructured.Unstructured) bool {
					_, err := server.Resource(object)
					return err != nil
				})
			t.Logf("%d examples, %d refused", len(examples), compareResults(t, server, dir, examples, 8))
		})
	}
}

func installWithUncheckedVersion(
	t *testing.T, server *apiserver.Server, crds []*apiextensionsv1.CustomResourceDefinition,
) {
	t.Helper()
	anyObject := &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	for _, crd := range crds {
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: uncheckedVersion, Served: true,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: anyObject},
		})
	}
	server.Install(t, crds...)
}

// exchange is a write and the server's answer to it.
type exchange struct {
	sent, old, stored *unstructured.Unstructured
	err               error
	// release is set for an older server, which words its messages differently.
	release string
}

// compareResults creates and updates the seeds and mutations of them. It counts the seeds that the server refuses.
func compareResults(
	t *testing.T, server *apiserver.Server, dir string, seeds []*unstructured.Unstructured, mutations int,
) (refused int) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	var creates, updates []exchange
	for _, seed := range seeds {
		if creates = append(creates, tryCreate(t, server, seed)); creates[len(creates)-1].err != nil {
			refused++
		}
		for range mutations {
			creates = append(creates, tryCreate(t, server, mutate(seed, rng)))
		}
	}
	for i := range len(seeds) * mutations {
		if update, ok := tryUpdate(t, server, seeds[i%len(seeds)], fmt.Sprint("update-", i), rng); ok {
			updates = append(updates, update)
		}
	}
	compareExchanges(t, dir, creates)
	compareExchanges(t, dir, updates)
	return refused
}

func tryCreate(t *testing.T, server *apiserver.Server, object *unstructured.Unstructured) exchange {
	t.Helper()
	// kubectl does this too.
	request := object.DeepCopy()
	unstructured.RemoveNestedField(request.Object, "metadata", "resourceVersion")
	stored, err := server.DryRun(t.Context(), request)
	return exchange{sent: object, stored: stored, err: err, release: server.Release}
}

// tryUpdate stores a mutation of the seed unchecked, then writes a mutation of that, and then its status.
func tryUpdate(
	t *testing.T, server *apiserver.Server, seed *unstructured.Unstructured, name string, rng *rand.Rand,
) (exchange, bool) {
	t.Helper()
	first := seed.DeepCopy()
	if rng.IntN(3) > 0 {
		first = mutate(seed, rng)
	}
	first.SetName(name)
	first.SetAPIVersion(seed.GroupVersionKind().Group + "/" + uncheckedVersion)
	if _, err := server.Create(t.Context(), first); err != nil {
		return exchange{}, false // Its metadata is invalid.
	}
	first.SetAPIVersion(seed.GetAPIVersion())
	client, err := server.Resource(first)
	must(t, err)
	old, err := client.Get(t.Context(), name, metav1.GetOptions{})
	if err != nil {
		return exchange{}, false // Its version is not served.
	}
	sent := mutate(first, rng)
	if _, isObject := sent.Object["metadata"].(map[string]any); !isObject {
		sent.Object["metadata"] = map[string]any{}
	}
	sent.SetName(name)
	sent.SetNamespace(old.GetNamespace())
	sent.SetResourceVersion(old.GetResourceVersion())
	stored, err := server.Update(t.Context(), sent)
	if err == nil && sent.Object["status"] != nil {
		status := sent.DeepCopy()
		status.SetResourceVersion(stored.GetResourceVersion())
		if withStatus, statusErr := server.Update(t.Context(), status, "status"); !apierrors.IsNotFound(statusErr) {
			stored, err = withStatus, statusErr
		}
	}
	return exchange{sent: sent, old: old, stored: stored, err: err, release: server.Release}, true
}

// compareExchanges has kindsmith validate the same writes, which it gets one on each line.
func compareExchanges(t *testing.T, dir string, exchanges []exchange) {
	t.Helper()
	var sent, old bytes.Buffer
	for _, e := range exchanges {
		fmt.Fprintln(&sent, jsonLine(t, e.sent))
		fmt.Fprintln(&old, jsonLine(t, e.old))
	}
	opts := cli.ValidateOptions{Spec: dir, Paths: []string{filepath.Join(dir, "sent.json")}}
	must(t, os.WriteFile(opts.Paths[0], sent.Bytes(), 0o644))
	if exchanges[0].old != nil {
		opts.Old, opts.Status = []string{filepath.Join(dir, "old.json")}, true
		must(t, os.WriteFile(opts.Old[0], old.Bytes(), 0o644))
	}
	var findings []struct {
		Line              int
		Severity, Message string
	}
	must(t, json.Unmarshal(validateOutput(t, cli.JSON, opts), &findings))
	messages := map[int][]string{}
	for _, finding := range findings {
		if finding.Severity == "error" {
			messages[finding.Line-1] = append(messages[finding.Line-1], finding.Message)
		}
	}
	opts.Print = true
	printed := apiserver.ParseObjects(t, validateOutput(t, cli.Text, opts))
	for i, e := range exchanges {
		var stored *unstructured.Unstructured
		if len(messages[i]) == 0 && len(printed) > 0 {
			stored, printed = printed[0], printed[1:]
		}
		if difference := e.differs(t, stored, messages[i]); difference != "" {
			t.Errorf("%s\nsent: %s\nold: %s", difference, jsonLine(t, e.sent), jsonLine(t, e.old))
		}
	}
	t.Logf("%d writes (updates: %t), %d refused", len(exchanges), opts.Status, len(messages))
	if len(exchanges) > 50 && (len(messages) == 0 || len(messages) == len(exchanges)) {
		t.Error("all writes have one result, which proves little")
	}
}

// differs compares the result, the stored object, and the server's causes with kindsmith's messages.
func (e exchange) differs(t *testing.T, stored *unstructured.Unstructured, messages []string) string {
	t.Helper()
	if (e.err == nil) != (stored != nil) {
		return fmt.Sprintf("the server says %v, kindsmith %q", e.err, messages)
	}
	if e.err == nil {
		for _, key := range []string{"uid", "creationTimestamp", "resourceVersion", "managedFields"} {
			unstructured.RemoveNestedField(e.stored.Object, "metadata", key)
		}
		if e.sent.GetName() == "" {
			e.stored.SetName(stored.GetName())
		}
		if !reflect.DeepEqual(e.stored.Object, stored.Object) {
			return fmt.Sprintf("the server stores\n%s\nand kindsmith\n%s", jsonLine(t, e.stored), jsonLine(t, stored))
		}
	}
	if status, ok := errors.AsType[*apierrors.StatusError](e.err); ok && apierrors.IsInvalid(e.err) && e.release == "" {
		for _, cause := range status.ErrStatus.Details.Causes {
			isSame := func(message string) bool {
				// kindsmith says in words what its own patterns admit.
				before, _, inWords := strings.Cut(message, " must be a")
				return strings.HasSuffix(cause.Field+": "+cause.Message, message) ||
					inWords && strings.Contains(cause.Field+": "+cause.Message, before+" should match")
			}
			if !slices.ContainsFunc(messages, isSame) && !strings.Contains(cause.Message, "rules were not checked") {
				return fmt.Sprintf("the server says %s: %s, kindsmith only %q", cause.Field, cause.Message, messages)
			}
		}
	}
	return ""
}

func jsonLine(t *testing.T, object *unstructured.Unstructured) string {
	t.Helper()
	text, err := json.Marshal(object)
	must(t, err)
	return string(text)
}

// validateOutput returns what validate prints. Findings are no failure here.
func validateOutput(t *testing.T, format cli.Format, opts cli.ValidateOptions) []byte {
	t.Helper()
	var out bytes.Buffer
	session := cli.Session{Stdout: &out, Stderr: io.Discard, Format: format}
	if err := session.Validate(opts); err != nil && !errors.Is(err, cli.ErrFindings) {
		t.Fatal(err)
	}
	return out.Bytes()
}
