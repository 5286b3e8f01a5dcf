package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// shapes are the ways in which a spec grows. Each gives the properties, and other keys of the object, for a size.
var shapes = map[string]struct {
	usual int
	spec  func(size int) string
}{
	"enum": {2000, func(size int) string {
		return "properties: {a: {type: string, enum: [" + repeated(size, "V%d, ") + "]}}"
	}},
	"unions": {20, func(size int) string {
		return "properties: {" + repeated(size, "a%[1]d: string, b%[1]d: string, ") + "}, exactlyOneOf: [" +
			repeated(size, "[a%[1]d, b%[1]d], ") + "]"
	}},
	"rules": {20, func(size int) string {
		return "properties: {" + repeated(size, "f%d: int32, ") + "}, validations: [" +
			repeated(size, "'has(self.f%[1]d) && self.f%[1]d > 100%[1]d', ") + "]"
	}},
	"defaults": {50, func(size int) string {
		return "default: {}, properties: {" + repeated(size,
			"a%d: {default: {}, properties: {b: {default: {}, properties: {c: {type: int32, default: 1}}}}}, ") + "}"
	}},
	"moves": {100, func(size int) string {
		return "properties: {" + repeated(size, "a%d: string, ") + "}}}}\n---\n" +
			"{group: a.example.com, version: v2, extends: v1, kinds: {Box: {conversion: {service: a/b}, moved: {" +
			repeated(size, "spec.a%[1]d: spec.b%[1]d, ") + "}, spec: {properties: {" +
			repeated(size, "a%[1]d: null, b%[1]d: string, ") + "}"
	}},
}

func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// grownSpec writes a spec with every output, and returns its path.
func grownSpec(tb testing.TB, body string) string {
	path := filepath.Join(tb.TempDir(), "kindsmith.yaml")
	text := "{kindsmith: v1, output: {module: example.com/m, docs: docs, samples: samples, " +
		"jsonSchemas: schemas, client: client}, " +
		"group: a.example.com, version: v1, kinds: {Box: {storage: true, spec: {" +
		strings.Replace(body, "}}}\n", "}}}}\n", 1) + "}}}}"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func TestIndependentConstraintsHaveSamples(t *testing.T) {
	for _, name := range []string{"unions", "rules"} {
		var log strings.Builder
		path := grownSpec(t, shapes[name].spec(40))
		err := (&Session{Stdout: &log, Stderr: &log, Strict: true}).Generate(path, true)
		if err != nil || !strings.Contains(log.String(), "box_full.yaml") {
			t.Errorf("%s: %v\n%s", name, err, &log)
		}
	}
}

func TestSamplesAreUpdatesOfEachOther(t *testing.T) {
	path := grownSpec(t, "properties: {zone: {type: string, immutable: true}, note: string}")
	var log strings.Builder
	session := &Session{Stdout: &log, Stderr: &log}
	samples := filepath.Join(filepath.Dir(path), "samples", "a.example.com_v1_box_")
	if err := session.Generate(path, false); err != nil {
		t.Fatal(&log)
	}
	if minimal, _ := os.ReadFile(samples + "minimal.yaml"); !strings.Contains(string(minimal), "zone:") ||
		strings.Contains(string(minimal), "note:") {
		t.Errorf("the minimal sample is\n%s", minimal)
	}
}

// BenchmarkGrowth runs each command on each shape of spec, at its usual size and at ten times that.
func BenchmarkGrowth(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, size := range []int{shapes[name].usual, 10 * shapes[name].usual} {
			var log strings.Builder
			session := &Session{Stdout: io.Discard, Stderr: &log}
			path, larger := grownSpec(b, shapes[name].spec(size)), grownSpec(b, shapes[name].spec(size+1))
			dir := filepath.Dir(path)
			run := func(command string, work func() error) {
				b.Run(fmt.Sprintf("%s/%s/%d", name, command, size), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						log.Reset()
						if err := work(); err != nil && (command != "breaking" || !errors.Is(err, ErrFindings)) {
							b.Fatal(err, &log)
						}
					}
				})
			}
			if err := session.Generate(path, false); err != nil {
				b.Fatal(err, &log)
			}
			run("generate", func() error { return session.Generate(path, true) })
			run("breaking", func() error { return session.Breaking(path, larger) })
			run("validate", func() error {
				return session.Validate(ValidateOptions{Spec: path, Paths: []string{filepath.Join(dir, "samples")}})
			})
			run("import", func() error {
				return session.ImportCRD([]string{filepath.Join(dir, "config")},
					ImportTarget{Spec: filepath.Join(b.TempDir(), "kindsmith.yaml")}, false)
			})
		}
	}
}
