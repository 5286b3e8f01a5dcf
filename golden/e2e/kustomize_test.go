package e2e

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/internal/cli"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// newProject generates testdata/install in the cluster's directory.
func (c cluster) newProject() {
	must(c.t, os.CopyFS(c.dir, os.DirFS("testdata/install")))
	must(c.t, os.WriteFile(filepath.Join(c.dir, "go.mod"), []byte("module example.com/m\n"), 0o600))
	session := cli.Session{Stdout: io.Discard, Stderr: c.t.Output()}
	must(c.t, session.Generate(filepath.Join(c.dir, "kindsmith.yaml"), false))
}

// installedText is the annotation in testdata/install, which neither Helm nor kustomize may change.
const installedText = `{{ .Release.Name }} costs $$5, $(HOME) and <no value>`

// checkNames checks that the objects of testdata/install agree on one Service, and that their text is unchanged.
func checkNames(t *testing.T, rendered, namespace, name string) {
	t.Helper()
	kinds := map[string]int{}
	for _, object := range apiserver.ParseObjects(t, []byte(rendered)) {
		kinds[object.GetKind()]++
		what, spec := object.GetKind()+" "+object.GetName(), object.Object["spec"]
		callers := jsonval.Get[[]any](object.Object, "webhooks")
		if webhook := jsonval.Get[any](spec, "conversion", "webhook"); webhook != nil {
			callers = append(callers, webhook)
			same(t, "the text of "+what, object.GetAnnotations()["example.com/note"], installedText)
		}
		for _, caller := range callers {
			same(t, "the Service of "+what, jsonval.Get[jsonval.Object](caller, "clientConfig", "service"),
				jsonval.Object{"namespace": namespace, "name": name, "path": "/convert"})
			same(t, "the CA of "+what, object.GetAnnotations()["cert-manager.io/inject-ca-from"], namespace+"/"+name)
		}
		if object.GetNamespace() != "" {
			same(t, what, object.GetNamespace()+"/"+object.GetName(), namespace+"/"+name)
		}
		if object.GetKind() == "Certificate" {
			same(t, "the hosts", jsonval.Strings(jsonval.Get[any](spec, "dnsNames")), []string{name + "." + namespace + ".svc"})
			same(t, "the issuer", jsonval.Get[string](spec, "issuerRef", "name"), name)
		}
	}
	same(t, "the kinds", kinds, map[string]int{
		"CustomResourceDefinition": 4, "ClusterRole": 8, "Service": 1, "Issuer": 1, "Certificate": 1,
		"MutatingWebhookConfiguration": 1, "ValidatingWebhookConfiguration": 1,
	})
}

// TestKustomizeAndHelmKeepNamesTogether renders one API in each form, and asks a real server about its roles.
func TestKustomizeAndHelmKeepNamesTogether(t *testing.T) {
	c := startCluster(t, "1.34")
	c.newProject()
	single, err := os.ReadFile(filepath.Join(c.dir, "all.yaml"))
	must(t, err)
	checkNames(t, string(single), "system", "webhook")
	checkNames(t, c.kubectl("kustomize config/crd"), "system", "webhook")
	checkNames(t, c.kubectl("kustomize config/team"), "team", "shop-webhook")
	checkNames(t, c.kubectl("kustomize config/canary"), "canary", "new-shop-webhook-2")
	for _, helm := range []string{*helm3Program, *helmProgram} {
		checkNames(t, c.run(helm, "template shop chart --namespace team"), "team", "shop-webhook")
		checkNames(t, c.run(helm, "template shop plainchart --include-crds"), "system", "webhook")
		removable := c.run(helm, "template shop plainchart")
		same(t, "what Helm removes of a set in crds/", strings.Count(removable, "\nkind: "), 13)
	}

	if *corpus == "" {
		t.Skip("the rest needs cert-manager's CRDs from -corpus")
	}
	for _, plural := range []string{"certificates", "issuers"} {
		file := filepath.Join(*corpus, "cert-manager/crds/cert-manager.io_"+plural+".yaml")
		c.server.Install(t, apiserver.ReadCRDs(t, file)...)
	}
	c.kubectl("apply --validate=strict --kustomize config/team")
	c.checkAccess()
	c.kubectl("delete --kustomize config/team")

	// An upgrade must leave the CA that cert-manager has put in.
	_, _, caBundle := newCertificate(t, "shop-webhook.team.svc")
	const crd, field = "crd/boxes.shop.example.com", "{.spec.conversion.webhook.clientConfig.caBundle}"
	c.run(*helmProgram, "install shop chart --namespace team")
	c.kubectl("patch " + crd + ` --type merge --patch ` +
		`{"spec":{"conversion":{"webhook":{"clientConfig":{"caBundle":"` + caBundle + `"}}}}}`)
	c.run(*helmProgram, "upgrade shop chart --namespace team")
	same(t, "the CA after an upgrade", c.kubectl("get "+crd+" --output jsonpath="+field), caBundle)
}

// checkAccess has a kind for each value of `access`.
func (c cluster) checkAccess() {
	const reads, writes = "list get/scale", "list get/scale create patch/scale"
	for _, role := range []string{"view", "edit", "admin"} {
		c.bind(role)
	}
	c.await("auth can-i create boxes.shop.example.com --as admin", "yes")
	for resource, want := range map[string][3]string{
		"boxes":   {reads, writes, writes},
		"shelves": {"list", "list", "list create"},
		"coins":   {"list", "list", "list"},
		"tills":   {"", "", ""},
	} {
		for i, role := range []string{"view", "edit", "admin"} {
			same(c.t, role+" on "+resource, c.allowed(role, resource+".shop.example.com", writes+" update/status"), want[i])
		}
	}
}
