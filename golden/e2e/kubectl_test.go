package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/jsonpath"

	"github.com/kindsmith/kindsmith/golden/apiserver"
)

// kubectl does the few things that the tutorial asks of the real one, so that the test needs only Go modules.
type kubectl struct {
	t      *testing.T
	server *apiserver.Server
	dir    string
}

var (
	kubectlFiles = regexp.MustCompile(`^(apply|delete) -f (\S+)$`)
	kubectlWait  = regexp.MustCompile(`^wait --for=condition=(\w+) (\S+)/(\S+)$`)
	kubectlGet   = regexp.MustCompile(`^get (\S+)/(\S+) -o 'jsonpath=(.*)'$`)
	kubectlPatch = regexp.MustCompile(`^patch (\S+)/(\S+) --type merge --patch '(.*)'$`)
)

func (k kubectl) run(arguments string) string {
	if match := kubectlFiles.FindStringSubmatch(arguments); match != nil {
		if path := filepath.Join(k.dir, match[2]); match[1] == "delete" {
			k.server.Uninstall(k.t, apiserver.ReadCRDs(k.t, path)...)
		} else {
			k.apply(path)
		}
		return ""
	}
	if match := kubectlWait.FindStringSubmatch(arguments); match != nil {
		apiserver.Eventually(k.t, arguments, func() bool {
			return k.get(match[2], match[3], `{.status.conditions[?(@.type=="`+match[1]+`")].status}`) == "True"
		})
		return ""
	}
	if match := kubectlPatch.FindStringSubmatch(arguments); match != nil {
		k.patch(match[1], match[2], []byte(match[3]))
		return ""
	}
	match := kubectlGet.FindStringSubmatch(arguments)
	if match == nil {
		k.t.Fatalf("the test does not know kubectl %s", arguments)
	}
	return k.get(match[1], match[2], match[3])
}

// apply creates the resources in a file, or installs the CRDs in a directory. This server has no other kinds, so the
// admission configurations are left to TestInstall.
func (k kubectl) apply(path string) {
	if filepath.Ext(path) == ".yaml" {
		for _, object := range apiserver.ReadObjects(k.t, path) {
			_, err := k.server.Create(k.t.Context(), object)
			k.check(err)
		}
		return
	}
	for _, crd := range apiserver.ReadCRDs(k.t, path) {
		present, err := k.server.CRDs.Get(k.t.Context(), crd.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			k.server.Install(k.t, crd)
			continue
		}
		k.check(err)
		present.Spec = crd.Spec
		_, err = k.server.CRDs.Update(k.t.Context(), present, metav1.UpdateOptions{})
		k.check(err)
	}
}

func (k kubectl) patch(resource, name string, patch []byte) {
	_, err := k.resource(resource).Patch(k.t.Context(), name, types.MergePatchType, patch, metav1.PatchOptions{})
	k.check(err)
}

func (k kubectl) get(resource, name, template string) string {
	var object *unstructured.Unstructured
	// A version is served a moment after its CRD is updated.
	apiserver.Eventually(k.t, resource+"/"+name, func() bool {
		var err error
		object, err = k.resource(resource).Get(k.t.Context(), name, metav1.GetOptions{})
		return err == nil
	})
	var out strings.Builder
	path := jsonpath.New("").AllowMissingKeys(true)
	k.check(path.Parse(template))
	k.check(path.Execute(&out, object.Object))
	return out.String()
}

// resource understands crd, a singular name, and plural.version.group.
func (k kubectl) resource(name string) dynamic.ResourceInterface {
	if name == "crd" {
		return k.server.Dynamic.Resource(schema.GroupVersionResource{
			Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions",
		})
	}
	resource, _ := schema.ParseResourceArg(name)
	crds, err := k.server.CRDs.List(k.t.Context(), metav1.ListOptions{})
	k.check(err)
	for _, crd := range crds.Items {
		if names := crd.Spec.Names; slices.Contains([]string{names.Singular, names.Plural}, name) {
			resource = &schema.GroupVersionResource{
				Group: crd.Spec.Group, Version: crd.Spec.Versions[0].Name, Resource: names.Plural,
			}
		}
	}
	if resource == nil {
		k.t.Fatalf("the server has no resource %s", name)
	}
	return k.server.Dynamic.Resource(*resource).Namespace(metav1.NamespaceDefault)
}

func (k kubectl) check(err error) {
	if err != nil {
		k.t.Helper()
		k.t.Fatal(err)
	}
}
