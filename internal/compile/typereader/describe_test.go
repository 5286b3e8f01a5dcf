package typereader

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/kindsmith/kindsmith/internal/model"
)

// writeFiles unpacks a txtar archive, in which ' stands for a backquote.
func writeFiles(t *testing.T, dir, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(archive, "'", "`"))).Files {
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

const goMod = "-- go.mod --\nmodule example.com/m\ngo 1.26\n"

func loadPackage(t *testing.T, dir, path string) *Package {
	t.Helper()
	pkg, err := NewSource(dir, nil).Package(path)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func packageOf(t *testing.T, source string) *Package {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, dir, goMod+"-- a.go --\npackage m\n"+source)
	return loadPackage(t, dir, "example.com/m")
}

func TestSchemas(t *testing.T) {
	pkg := packageOf(t, `
// +kubebuilder:validation:MaxLength=9

// Name is short.
// TODO: shorter
// +kubebuilder:validation:XValidation:rule="self != \"a\""
// ---
// Private.
type Name string

type (
	// +k8s:enum
	Colour string
	// +kubebuilder:validation:MinLength=1
	Other Name
	Same = Name
)

const Red, Blue Colour = "red", "blue"

// +kubebuilder:validation:items:Minimum=1
// +listType=set
type Ports []uint16

type Table map[Name][]*Base

type Base struct{}

// +kubebuilder:validation:ExactlyOneOf=a;b
type Fields struct {
	Base 'json:",inline"'
	// +kubebuilder:validation:MaxLength=5
	A *Name 'json:"a,omitempty"' // +required
	// +kubebuilder:validation:Enum=x;y
	// +kubebuilder:default=x
	B string 'json:"b,omitzero"'
	C []byte 'json:"c"'
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	D Base 'json:"d"'
	E int 'json:"-"'
}

// +kubebuilder:validation:Type=string
type Level int

func (Level) MarshalJSON() ([]byte, error) { return nil, nil }
`)
	for name, want := range map[string]string{
		"Name":   `{type: string, maxLength: 9, description: Name is short., validations: [{rule: self != "a"}]}`,
		"Colour": `{type: string, enum: [blue, red]}`,
		"Other": `{type: string, maxLength: 9, minLength: 1, description: Name is short.,
  validations: [{rule: self != "a"}]}`,
		"Same":  `{type: example.com/m.Name}`,
		"Ports": `{type: list<integer>, listType: set, items: {minimum: 1, go: {type: uint16}}}`,
		"Table": `{type: map<list<example.com/m.Base>>, go: {keyType: example.com/m.Name},
  additionalProperties: {items: {go: {pointer: true}}}}`,
		"Base":  `{type: object, properties: {}}`,
		"Level": `{type: string}`,
		"Fields": `
embeds: [{type: example.com/m.Base, go: {name: Base, pointer: false, tags: {json: ",inline"}}}]
validations: [{rule: "(has(self.a)?1:0)+(has(self.b)?1:0) == 1",
  message: "exactly one of the fields in [a b] must be set"}]
properties:
  a: {type: example.com/m.Name, maxLength: null, allOf: [{maxLength: 9}, {maxLength: 5}],
    go: {name: A, pointer: true, tags: {json: "a,omitempty"}}}
  b: {type: string, enum: [x, "y"], default: x, go: {type: string, name: B, pointer: false, tags: {json: "b,omitzero"}}}
  c: {type: bytes, required: true, go: {name: C, pointer: false, tags: {json: c}}}
  d: {preserveUnknownFields: true, go: {type: example.com/m.Base, name: D, pointer: false, tags: {json: d}}}`,
	} {
		if diff := cmp.Diff(parseLine(want).JSON(), pkg.Decl(name).Schema.JSON()); diff != "" {
			t.Errorf("%s: %s %s", name, pkg.Decl(name).Problem, diff)
		}
	}
}

func TestProblemsAndCopying(t *testing.T) {
	pkg := packageOf(t, `
type Untagged struct{ A string }
type Generic[T any] struct{}
type Callback struct{ F func() 'json:"f"' }
type Loose struct{ V map[string]any 'json:"v"' }
// +kubebuilder:validation:MaxLength=many
type Misspelt string
// +kubebuilder:validation:MaxLength=1
type Misplaced int

type Plain struct{ A [2]int 'json:"a"' }
type Open struct{ A []int 'json:"a"' }
type Bytes struct{ A []byte 'json:"a"' }
type Hidden struct{ cache map[string]int }
type Own struct{ cache map[string]int }
func (*Own) DeepCopyInto(*Own) {}
type Address []byte
func (Address) MarshalText() ([]byte, error) { return nil, nil }
type Tree struct{ Next *Tree 'json:"next"' }
`)
	for name, want := range map[string]string{
		"Untagged": "field A has no JSON tag", "Generic": "generic", "Callback": "field F: func() has no schema",
		"Loose":    "field V: any has no schema",
		"Misspelt": "marker +kubebuilder:validation:MaxLength=many", "Misplaced": "must apply maxlength to",
	} {
		if decl := pkg.Decl(name); !strings.Contains(decl.Problem, want) || decl.Schema != nil {
			t.Errorf("%s has the problem %q, want %q", name, decl.Problem, want)
		}
	}
	for name, want := range map[string]model.CopyMode{
		"Plain": model.CopyAssign, "Open": model.CopyStructure, "Hidden": model.CopyNone, "Own": model.CopyMethod,
		"Bytes": model.CopyStructure, "Address": model.CopyClone, "Tree": model.CopyStructure,
	} {
		if decl := pkg.Decl(name); decl.Copy != want || decl.Problem != "" {
			t.Errorf("%s is copied by %q, want %q; problem: %q", name, decl.Copy, want, decl.Problem)
		}
	}
}

// The first run finds no generated file, and the second that of the first. Both have to give the same code.
func TestHandWrittenTypesDoNotDependOnGeneratedFiles(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, goMod+`-- own.go --
package m
type Value struct{ Mode Mode 'json:"mode"' }
type Modes []Mode
type Mixed struct {
	Spec 'json:",inline"'
	A *Spec 'json:"a,omitempty"'
	// +kubebuilder:validation:MaxItems=3
	B []Spec 'json:"b"'
	C map[Mode]*Spec 'json:"c"'
	// +kubebuilder:validation:MinLength=2
	D Mode 'json:"d"'
}
`)
	before := loadPackage(t, dir, "example.com/m")
	writeFiles(t, dir, `-- types.go --
// Code generated by kindsmith from kindsmith.yaml. DO NOT EDIT.

package m
// +kubebuilder:validation:MinLength=1
type Mode string
type Spec struct{ N int32 'json:"n"' }
`)
	after := loadPackage(t, dir, "example.com/m")
	for _, name := range before.Names() {
		if diff := cmp.Diff(string(before.lines[name]), string(after.lines[name])); diff != "" ||
			before.Decl(name).Problem != "" {
			t.Errorf("%s: %s %s", name, before.Decl(name).Problem, diff)
		}
	}
	if got := before.Decl("Mixed").Schema.Get("properties", "b", "type").String(); got != "list<example.com/m.Spec>" {
		t.Errorf("a list of a type that is not generated yet is %q", got)
	}
}
