package e2e

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	manyv2 "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/v2"
	applyv2 "github.com/kindsmith/kindsmith/golden/cases/apply/client/applyconfiguration/many/v2"
	"github.com/kindsmith/kindsmith/golden/cases/apply/client/clientset/versioned/fake"
)

// TestFakeClientsetHasTheWritePath tries the clientset of a spec that has output.fake.
func TestFakeClientsetHasTheWritePath(t *testing.T) {
	t.Parallel()
	seeded := &manyv2.Job{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "a"}}
	seeded.Spec.Image, seeded.Status.Phase = new("old"), new("Running")
	ctx, clientset := t.Context(), fake.NewClientset(seeded)
	jobs := clientset.ManyV2().Jobs("a")
	job, err := jobs.Get(ctx, "a", metav1.GetOptions{})
	must(t, err)
	same(t, "a default", job.Spec.Retries, new(int32(3)))
	events, err := jobs.Watch(ctx, metav1.ListOptions{ResourceVersion: job.ResourceVersion})
	must(t, err)
	defer events.Stop()

	job.Spec.Image, job.Status.Phase = new("new"), nil
	updated, err := jobs.Update(ctx, job, metav1.UpdateOptions{})
	must(t, err)
	same(t, "the generation", updated.Generation, job.Generation+1)
	same(t, "the status after an update", updated.Status.Phase, new("Running"))
	same(t, "the event", (<-events.ResultChan()).Object.(*manyv2.Job).Spec, updated.Spec)
	_, err = jobs.Update(ctx, job, metav1.UpdateOptions{})
	same(t, "whether a stale update has a conflict", apierrors.IsConflict(err), true)
	_, err = jobs.Apply(ctx, applyv2.Job("b", "a").WithSpec(applyv2.JobSpec().WithMode("Bogus")),
		metav1.ApplyOptions{FieldManager: "first"})
	same(t, "whether a value outside the enum is invalid", apierrors.IsInvalid(err), true)

	patch := []byte(`{"spec": {"replicas": 4}}`)
	_, err = jobs.Patch(ctx, "a", types.MergePatchType, patch, metav1.PatchOptions{}, "scale")
	must(t, err)
	scale, err := jobs.GetScale(ctx, "a", metav1.GetOptions{})
	must(t, err)
	same(t, "the scale", scale.Spec.Replicas, 4)
	old, err := clientset.ManyV1().Jobs("a").List(ctx, metav1.ListOptions{})
	must(t, err)
	same(t, "the size in another version", old.Items[0].Spec.Size, new(int32(4)))
	same(t, "the number of recorded actions", len(clientset.Actions()), 8)
}
