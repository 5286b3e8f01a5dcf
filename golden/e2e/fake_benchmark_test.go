package e2e

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	upstreamfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/install"
	"github.com/kindsmith/kindsmith/golden/cases/apply/pkg/fake"
)

// BenchmarkTwentyWrites times a whole small test: getting a client, and writing. To include what a process pays only
// once, select one benchmark and pass -benchtime 1x. The one with kube-apiserver needs -releases.
func BenchmarkTwentyWrites(b *testing.B) {
	scheme := jobs.NewScheme()
	if err := clientgoscheme.AddToScheme(scheme); err != nil {
		b.Fatal(err)
	}
	// The second kind has three versions, so the conversion webhook admits each write.
	for _, apiVersion := range []string{"one.example.com/v1", "many.example.com/v2"} {
		kind := schema.FromAPIVersionAndKind(apiVersion, "Job")
		b.Run(kind.Group+"/kindsmith", func(b *testing.B) {
			for b.Loop() {
				twentyWrites(b, fake.NewClientBuilder().WithScheme(scheme).Build(), kind)
			}
		})
		b.Run(kind.Group+"/controller-runtime", func(b *testing.B) {
			for b.Loop() {
				builder := upstreamfake.NewClientBuilder().WithScheme(scheme)
				twentyWrites(b, builder.WithStatusSubresource(objectOfKind(b, scheme, kind)).Build(), kind)
			}
		})
	}
	b.Run("one.example.com/kube-apiserver", func(b *testing.B) {
		if *releasesDir == "" {
			b.Skip("needs -releases")
		}
		crds := slices.DeleteFunc(apiserver.ReadCRDs(b, applySet), func(crd *apiextensionsv1.CustomResourceDefinition) bool {
			return crd.Spec.Group != "one.example.com"
		})
		for b.Loop() {
			server := apiserver.StartRelease(b, filepath.Join(*releasesDir, "1.34", "bin"))
			server.Install(b, crds...)
			c, err := client.New(server.Config, client.Options{Scheme: scheme, Mapper: jobs.RESTMapper()})
			if err != nil {
				b.Fatal(err)
			}
			twentyWrites(b, c, schema.FromAPIVersionAndKind("one.example.com/v1", "Job"))
		}
	})
}

func objectOfKind(b *testing.B, scheme *runtime.Scheme, kind schema.GroupVersionKind) client.Object {
	b.Helper()
	object, err := scheme.New(kind)
	if err != nil {
		b.Fatal(err)
	}
	return object.(client.Object)
}

func twentyWrites(b *testing.B, c client.Client, kind schema.GroupVersionKind) {
	b.Helper()
	spec := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"note":"n","env":{"A":"1"},"tags":["a","b"]}}`))
	status := client.RawPatch(types.MergePatchType, []byte(`{"status":{"phase":"Running","replicas":1}}`))
	ctx := b.Context()
	for i := range 5 {
		job := objectOfKind(b, c.Scheme(), kind)
		job.SetName(fmt.Sprint("job-", i))
		job.SetNamespace("default")
		created := c.Create(ctx, job)
		job.SetFinalizers([]string{"example.com/wait"})
		err := errors.Join(created, c.Update(ctx, job), c.Patch(ctx, job, spec), c.Status().Patch(ctx, job, status))
		if err != nil {
			b.Fatal(err)
		}
	}
}
