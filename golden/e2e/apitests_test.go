package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/internal/cli"
)

// apiTest is a test as `kindsmith test --suggest` writes it.
type apiTest struct {
	Name, Refused                string
	base, Create, Update, Status json.RawMessage
}

// suggestedTests returns the tests that kindsmith suggests for a spec, having seen that they pass offline.
func suggestedTests(t *testing.T, spec string) []apiTest {
	t.Helper()
	var out bytes.Buffer
	session := cli.Session{Stdout: &out, Stderr: io.Discard}
	must(t, session.Test(cli.TestOptions{Spec: spec, Suggest: true}))
	session.Stdin = bytes.NewReader(out.Bytes())
	must(t, session.Test(cli.TestOptions{Spec: spec, Paths: []string{"-"}}))
	var tests []apiTest
	for decoder := utilyaml.NewYAMLToJSONDecoder(&out); ; {
		var file struct {
			Base  json.RawMessage
			Tests []apiTest
		}
		err := decoder.Decode(&file)
		if errors.Is(err, io.EOF) {
			return tests
		}
		must(t, err)
		for _, test := range file.Tests {
			test.base = file.Base
			tests = append(tests, test)
		}
	}
}

// runOn sends the steps of a test to a server, and checks the answer to the last one.
func (test apiTest) runOn(t *testing.T, server *apiserver.Server, name string) {
	t.Helper()
	var stored *unstructured.Unstructured
	var err error
	for i, patches := range []json.RawMessage{test.Create, test.Update, test.Status} {
		list := []json.RawMessage{patches}
		if bytes.HasPrefix(patches, []byte("[")) {
			list = nil
			must(t, json.Unmarshal(patches, &list))
		}
		for _, patch := range list {
			if patch == nil {
				continue
			}
			must(t, err)
			from := []byte(test.base)
			if stored != nil {
				from = []byte(jsonLine(t, stored))
			}
			text, patchErr := jsonpatch.MergePatch(from, patch)
			object := &unstructured.Unstructured{}
			must(t, errors.Join(patchErr, object.UnmarshalJSON(text)))
			switch i {
			case 0:
				object.SetNamespace(name)
				stored, err = server.Create(t.Context(), object)
			case 1:
				stored, err = server.Update(t.Context(), object)
			default:
				stored, err = server.Update(t.Context(), object, "status")
			}
		}
	}
	if (err == nil) != (test.Refused == "") || err != nil && !strings.Contains(err.Error(), test.Refused) {
		t.Errorf("%s: the server says %v, and the test wants %q", test.Name, err, test.Refused)
	}
}

func TestAPITestsHoldOnTheServer(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t)
	for _, name := range []string{"mysql", "language", "go-markers"} {
		server.Install(t, apiserver.ReadCRDs(t, filepath.Join("../cases", name, "config/crd/bases"))...)
		tests := suggestedTests(t, copyCase(t, name))
		if len(tests) < 10 {
			t.Errorf("%s has only %d tests", name, len(tests))
		}
		start := time.Now()
		for i, test := range tests {
			test.runOn(t, server, fmt.Sprint("test-", i))
		}
		t.Logf("%s: %v for each test", name, time.Since(start)/time.Duration(len(tests)))
	}
}
