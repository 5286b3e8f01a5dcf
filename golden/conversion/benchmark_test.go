package conversion

import (
	"encoding/json"
	"testing"

	"github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/conversion"
	tasksv1 "github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/v1"
	tasksv1alpha1 "github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/v1alpha1"
)

const fullTask = `
metadata: {namespace: default, labels: {app: shop}}
spec:
  container: {image: "shop:1.2", env: {MODE: fast, REGION: north}}
  replicas: 3
  steps:
  - {name: build, command: [make, all], retries: 1}
  - {name: test, command: [make, test], retries: 2}
  - {name: ship, command: [make, release]}
status:
  phase: Running
  conditions:
  - {type: Ready, status: "True", reason: Started, message: All is well., lastTransitionTime: "2030-01-02T03:04:05Z"}
`

func BenchmarkTask(b *testing.B) {
	full, stashed, plain := &tasksv1.Task{}, &tasksv1alpha1.Task{}, &tasksv1.Task{}
	recode(b, object(b, task, "v1", fullTask), full)
	must(b, conversion.ConvertTaskV1ToV1alpha1(full, stashed))
	bare := stashed.DeepCopy()
	bare.Annotations = nil
	must(b, conversion.ConvertTaskV1alpha1ToV1(bare, plain))

	run := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	newer, older := &tasksv1.Task{}, &tasksv1alpha1.Task{}
	run("DeepCopy", func() error { newer = full.DeepCopy(); return nil })
	run("Convert", func() error { return conversion.ConvertTaskV1ToV1alpha1(plain, older) })
	run("ConvertAndStash", func() error { return conversion.ConvertTaskV1ToV1alpha1(full, older) })
	run("ConvertAndRestore", func() error { return conversion.ConvertTaskV1alpha1ToV1(stashed, newer) })
	run("JSONRoundTrip", func() error {
		text, err := json.Marshal(full)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, &tasksv1.Task{})
	})
}
