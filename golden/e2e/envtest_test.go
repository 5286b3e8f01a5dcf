package e2e

import (
	"path/filepath"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/install"
	manyv1 "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/v1"
)

// TestReleasesEnvtest sets envtest up as docs/how-to/test-controller.md does.
func TestReleasesEnvtest(t *testing.T) {
	if *releasesDir == "" {
		t.Skip("needs -releases: run `make test-releases`")
	}
	environment := &envtest.Environment{
		BinaryAssetsDirectory: filepath.Join(*releasesDir, "1.34", "bin"),
		UseExistingCluster:    new(false),
		CRDDirectoryPaths:     []string{applySet},
		WebhookInstallOptions: envtest.WebhookInstallOptions{Paths: []string{applySet}, IgnoreSchemeConvertible: true},
	}
	config, err := environment.Start()
	must(t, err)
	t.Cleanup(func() { must(t, environment.Stop()) })
	local := environment.WebhookInstallOptions
	server := webhook.NewServer(webhook.Options{
		Host: local.LocalServingHost, Port: local.LocalServingPort, CertDir: local.LocalServingCertDir,
	})
	server.Register("/convert", jobs.ConversionHandler())
	go func() { _ = server.Start(t.Context()) }()
	apiserver.Eventually(t, "the webhook", func() bool { return server.StartedChecker()(nil) == nil })

	c, err := client.New(config, client.Options{Scheme: jobs.NewScheme()})
	must(t, err)
	job := fakeJob("a", "hidden in v1")
	must(t, c.Create(t.Context(), job))
	var old manyv1.Job
	must(t, c.Get(t.Context(), client.ObjectKeyFromObject(job), &old))
	old.Annotations, old.Spec.Size = nil, new(int32(5))
	must(t, c.Update(t.Context(), &old))
	must(t, c.Get(t.Context(), client.ObjectKeyFromObject(job), job))
	same(t, "the moved field", job.Spec.Replicas, new(int32(5)))
	same(t, "the hidden field", job.Spec.Note, new("hidden in v1"))
}
