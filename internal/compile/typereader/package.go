// Package typereader describes Go types as schemas of the spec format, as controller-gen would read them.
// Descriptions come from the embedded catalog of Kubernetes types, from a cache, or from source through gengo.
package typereader

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/token"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Decl describes one Go type.
type Decl struct {
	Name string `json:"name"`
	// Problem says why the type has no schema. It can still be named by `go: {type}`.
	Problem      string         `json:"problem,omitempty"`
	Opaque       bool           `json:"opaque,omitempty"`
	KeepsUnknown bool           `json:"keepsUnknown,omitempty"`
	Copy         model.CopyMode `json:"copy,omitempty"`
	// Schema names other types by import path, and leaves nothing about a field to the defaults of a spec.
	Schema *yamldoc.Node `json:"schema,omitempty"`

	// Irregular says why a spec cannot declare the type, and ProblemPos where the Problem is. Only a Loader sets them.
	Irregular  string         `json:"-"`
	ProblemPos token.Position `json:"-"`
}

// Package is the types of one Go package. It is stored as JSON lines, a header and then a type on each,
// so that a run decodes only the types that it uses.
type Package struct {
	header
	lines map[string][]byte
}

type header struct {
	Name string `json:"package"`
	// Modules has the versions of the other packages that went into the description, by import path.
	Modules map[string]string `json:"modules,omitempty"`
	// Sums has, by directory, the checksums of those whose source can change under one version.
	Sums map[string]string `json:"sums,omitempty"`
}

const linePrefix = `{"name":"`

func decodePackage(data []byte) (*Package, error) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	pkg := &Package{lines: map[string][]byte{}}
	if err := json.Unmarshal(first, &pkg.header); err != nil {
		return nil, err
	}
	for line := range bytes.Lines(rest) {
		name, _, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(linePrefix)), []byte(`"`))
		pkg.lines[string(name)] = line
	}
	return pkg, nil
}

func encodePackage(head header, decls []*Decl) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(head)
	for i := 0; i < len(decls) && err == nil; i++ {
		err = encoder.Encode(decls[i])
	}
	return out.Bytes(), err
}

// Names lists the package's types, sorted.
func (p *Package) Names() []string { return slices.Sorted(maps.Keys(p.lines)) }

// Decl returns a type's description, or nil if the package has no such type.
func (p *Package) Decl(name string) *Decl {
	line, ok := p.lines[name]
	if !ok {
		return nil
	}
	node := parseLine(string(line))
	if node == nil {
		return &Decl{
			Name: name, Problem: fmt.Sprintf("the stored description of %s is damaged", name), Opaque: true,
			Copy: model.CopyNone,
		}
	}
	return &Decl{
		Name:         name,
		Problem:      node.Get("problem").String(),
		Opaque:       node.Get("opaque") != nil,
		KeepsUnknown: node.Get("keepsUnknown") != nil,
		Copy:         model.CopyMode(node.Get("copy").String()),
		Schema:       node.Get("schema"),
	}
}

// parseLine reads JSON into nodes whose positions name no file, so that diagnostics go to the spec's line.
func parseLine(line string) *yamldoc.Node {
	nodes, ok := yamldoc.Parse("", []byte(line), yamldoc.Spec, diag.Sources{}, new(diag.List))
	if !ok || len(nodes) != 1 {
		return nil
	}
	return nodes[0]
}
