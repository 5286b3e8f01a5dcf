package e2e

import (
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/internal/cli"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

var helmProgram = flag.String("helm", "", "the path of Helm")

// chart is a directory with a chart, and the environment that keeps Helm away from the user's own files and clusters.
type chart struct {
	dir string
	env []string
}

func newChart(t *testing.T, dir, kubeconfig string) chart {
	t.Helper()
	if *helmProgram == "" {
		t.Skip("needs -helm")
	}
	must(t, os.WriteFile(filepath.Join(dir, "Chart.yaml"), []byte("{apiVersion: v2, name: test, version: 1.0.0}"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "values.yaml"), []byte("{crds: {enabled: true}, port: 443}"), 0o600))
	return chart{dir, []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + kubeconfig}}
}

func (c chart) helm(t *testing.T, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), *helmProgram, args...)
	command.Dir, command.Env, command.Stderr = c.dir, c.env, t.Output()
	out, err := command.Output()
	must(t, err)
	return out
}

// checkHelm installs, upgrades and uninstalls the chart of specs/shipping.
func (j judge) checkHelm(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../cases/shipping/chart")))
	c := newChart(t, dir, j.Kubeconfig(t))
	installed := func() *apiextensionsv1.CustomResourceDefinition {
		crd, err := j.CRDs.Get(t.Context(), "stores.shipping.example.com", metav1.GetOptions{})
		must(t, err)
		return crd
	}
	whenOff := apiserver.ParseCRDs(t, c.helm(t, "template", ".", "--set", "crds.enabled=false"))
	same(t, "the chart when it is off", len(whenOff), 0)

	_, _, caBundle := newCertificate(t, "shop-webhook.team.svc")
	release := []string{"shop", ".", "--namespace", "team", "--set", "caBundle=" + caBundle}
	c.helm(t, append([]string{"install"}, release...)...)
	crd := installed()
	plain := apiserver.ReadCRDs(t, "../cases/shipping/config/experimental/shipping.example.com_stores.yaml")
	if difference := cmp.Diff(plain[0].Spec.Versions, crd.Spec.Versions); difference != "" {
		t.Errorf("the chart's CRD is not the plain one:\n%s", difference)
	}
	service := crd.Spec.Conversion.Webhook.ClientConfig.Service
	same(t, "the service", service.Namespace+"/"+service.Name, "team/shop-webhook")

	c.helm(t, append([]string{"upgrade", "--set", "crds.labels.tier=gold"}, release...)...)
	same(t, "the label", installed().Labels["tier"], "gold")
	for _, step := range [][]string{
		append([]string{"upgrade", "--set", "crds.enabled=false"}, release...),
		append([]string{"upgrade"}, release...),
		{"uninstall", "shop", "--namespace", "team"},
	} {
		c.helm(t, step...)
		kept := installed()
		same(t, "the CRD after "+strings.Join(step[:3], " "), kept.UID == crd.UID && kept.DeletionTimestamp == nil, true)
	}
}

func TestChartsEqualThePlainCRDsOnTheCorpus(t *testing.T) {
	for _, crdDir := range projecttest.CorpusCRDs(t, *corpus) {
		t.Run(filepath.Base(filepath.Dir(crdDir)), func(t *testing.T) {
			t.Parallel()
			spec, session := writeSpec(t, nil), cli.Session{Stdout: io.Discard, Stderr: io.Discard}
			c := newChart(t, filepath.Dir(spec), os.DevNull)
			must(t, session.ImportCRD([]string{crdDir}, cli.ImportTarget{Spec: spec, Force: true}, false))
			text, err := os.ReadFile(spec)
			must(t, err)
			const output = "output: {crd: [plain, {path: templates, helm: {if: .Values.crds.enabled}}]}"
			text = formatKey.ReplaceAll(text, []byte("$0\n"+output))
			must(t, errors.Join(os.WriteFile(spec, text, 0o600), session.Generate(spec, false)))
			must(t, os.WriteFile(filepath.Join(c.dir, ".helmignore"), []byte("api/\nplain/\nkindsmith*"), 0o600))
			plain := apiserver.ReadCRDs(t, filepath.Join(c.dir, "plain"))
			for _, crd := range plain {
				metav1.SetMetaDataAnnotation(&crd.ObjectMeta, "helm.sh/resource-policy", "keep")
			}
			rendered := apiserver.ParseCRDs(t, c.helm(t, "template", "."))
			if len(plain) == 0 || !reflect.DeepEqual(plain, rendered) {
				t.Errorf("the chart renders other CRDs:\n%.2000s", cmp.Diff(plain, rendered))
			}
		})
	}
}
