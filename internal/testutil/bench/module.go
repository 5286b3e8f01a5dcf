//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// newModule makes a module with kindsmith's own dependencies, which cover those of generated code. spec may be nil.
func newModule(dir string, spec []byte) error {
	goMod, modErr := os.ReadFile("go.mod")
	goSum, sumErr := os.ReadFile("go.sum")
	if err := errors.Join(modErr, sumErr, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	_, requirements, _ := bytes.Cut(goMod, []byte("\n"))
	files := map[string][]byte{"go.mod": append([]byte("module example.com/bench\n"), requirements...), "go.sum": goSum}
	if spec != nil {
		files["kindsmith.yaml"] = spec
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

const kindFormat = `  Widget%d:
    subresources: {status: {}}
    spec:
      required: true
      validations: ["self.replicas <= %[1]d + 1"]
      properties:
        replicas: {type: int32, required: true, minimum: 1}
        mode: {type: string, enum: [Fast, Safe], default: Safe}
        labels: map<string>
        users:
          listMapKeys: [name]
          maxItems: 32
          items: {properties: {name: {type: string, required: true}, grants: set<string>}}
    status:
      properties: {ready: bool, conditions: conditions}
`

// manyKinds returns a spec with kinds of about the MySQL example's size, all in one package.
func manyKinds(count int) []byte {
	spec := []byte("kindsmith: v1\ngroup: bench.example.com\nversion: v1\nkinds:\n")
	for i := range count {
		spec = fmt.Appendf(spec, kindFormat, i)
	}
	return spec
}
