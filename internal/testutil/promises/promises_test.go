package promises

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/markerstest"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const objectsPerKind = 30

// trial is an object with what the server stores for it.
type trial struct {
	request
	kind   *model.Kind
	stored jsonval.Object
}

func TestPromises(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a Go module")
	}
	w := newWorkspace(t)
	t.Run("the code compiles and vets", func(t *testing.T) { w.goCommand(t, nil, "vet", "./...") })
	t.Run("gofmt changes nothing", func(t *testing.T) {
		if changed := w.goCommand(t, nil, "fmt", "./..."); len(changed) > 0 {
			t.Errorf("gofmt changed:\n%s", changed)
		}
	})
	t.Run("Go and the server agree", func(t *testing.T) { testAgreement(t, w) })
	t.Run("controller-gen builds equal CRDs", func(t *testing.T) {
		markerstest.Compare(t, w.dir, slices.Collect(maps.Values(w.projects))...)
	})
}

func testAgreement(t *testing.T, w *workspace) {
	var trials []trial
	for _, name := range slices.Sorted(maps.Keys(w.projects)) {
		for _, c := range w.projects[name].CRDs {
			trials = append(trials, trialsOf(name, c)...)
		}
	}
	requests := make([]request, len(trials))
	for i, trial := range trials {
		requests[i] = trial.request
	}
	failed := map[*model.Kind]bool{}
	for i, answer := range w.run(t, requests) {
		trial := trials[i]
		if problem := trial.problem(answer); problem != "" && !failed[trial.kind] {
			failed[trial.kind] = true
			t.Errorf("%s %s (defaulted in Go: %v): %s", trial.Case, trial.kind.Resource.Kind, trial.Default, problem)
		}
	}
	t.Logf("%d specs, %d objects", len(w.projects), len(trials))
	if len(trials) < objectsPerKind*len(w.projects) {
		t.Errorf("the CRDs accepted too few of the random objects to show anything: %d", len(trials))
	}
}

// trialsOf makes two trials of each random object that the server accepts: as it is sent, and as it is stored.
func trialsOf(name string, c *model.CRD) []trial {
	crd := &openapi.CRD{CustomResourceDefinition: *c.DeepCopy(), Schemas: c.Schemas}
	for i := range crd.Spec.Versions {
		// Without the subresource, status is stored with the rest.
		crd.Spec.Versions[i].Subresources, crd.Spec.Versions[i].Served = nil, true
	}
	// With a webhook, nothing is pruned to fit the storage version.
	crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter}
	var trials []trial
	validator, rng := server.NewValidator(crd, 0), rand.New(rand.NewPCG(1, 2))
	for _, kind := range c.Resource.Versions {
		schema := c.Schemas[kind.Version()]
		for range objectsPerKind {
			object := randobject.New(schema, rng)
			object["apiVersion"], object["kind"] = c.Resource.Group+"/"+kind.Version(), c.Resource.Kind
			withinPromise(object, kind.Type.Schema, schema)
			if stored := validator.Create(object).Stored; stored != nil {
				trials = append(trials, trial{request{name, stored, false}, kind, stored})
				if !hasEmptyRoot(object, kind) {
					trials = append(trials, trial{request{name, object, true}, kind, stored})
				}
			}
		}
	}
	return trials
}

// problem says how the answer from Go differs from what the server stored, or returns "".
func (t trial) problem(answer jsonval.Object) string {
	if message := jsonval.Get[string](answer, "Error"); message != "" {
		return message
	}
	return comparison{}.difference(t.kind.Type.Schema, t.stored, answer["Object"])
}
