// Package draft holds a spec that an importer has written and not yet saved. It loads the spec as `generate` will,
// leads diagnostics back to the documents, and makes the spec shorter without changing its API.
package draft

import (
	"reflect"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Draft is a spec in memory.
type Draft struct {
	// Path is where the root file will be.
	Path string
	// Options must have Types. The draft supplies Files.
	Options compile.Options
	// Documents has one document for each Go package. The first also has the settings of the whole spec.
	Documents []*yamldoc.Node
	// KeepsGo is set if code depends on the Go types already, so that Tidy must not change them.
	KeepsGo bool

	// Files and Project are the result of the last call of Load.
	Files   []output.File
	Project *compile.Project
	// parsed is the text that Load or Resolve read last, which is what positions refer to.
	parsed *spec.Spec
}

// Load prints the documents as they stand, and compiles that text.
func (d *Draft) Load() { d.load(specwrite.Files(d.Path, d.Documents)) }

func (d *Draft) load(files []output.File) {
	memory, options := input.Memory{}, d.Options
	for _, file := range files {
		memory[file.Path] = file.Content
	}
	options.Files = memory
	project, err := compile.Load(d.Path, options)
	if err != nil {
		// It fails only if the root file cannot be read, and that file is in memory.
		panic(err)
	}
	d.Files, d.Project, d.parsed = files, project, project.Spec
}

// Resolve gives the model of the documents as they stand. It is quicker than Load, since it builds no CRDs.
func (d *Draft) Resolve(diags *diag.List) *model.API {
	documents, _ := yamldoc.Parse(d.Path, specwrite.Marshal(d.Documents...), yamldoc.Spec, diag.Sources{}, diags)
	d.parsed = spec.FromNodes(d.Path, documents, diags)
	return compile.Model(d.parsed, d.Options, diags)
}

// Try edits the documents of a loaded draft, and loads them again. It keeps the edit if the spec has changed, has no
// errors and is accepted, and reports whether it did. Otherwise every node is put back as it was.
func (d *Draft) Try(edit func(), accept func(before, after *compile.Project) bool) bool {
	before, nodes := *d, snapshot{}
	for _, document := range d.Documents {
		nodes.save(document)
	}
	d.Documents = slices.Clone(d.Documents)
	edit()
	if files := specwrite.Files(d.Path, d.Documents); !reflect.DeepEqual(files, before.Files) {
		d.load(files)
		if !d.Project.Failed() && accept(before.Project, d.Project) {
			return true
		}
	}
	// The nodes are restored in place, because importers keep pointers to them.
	for node, content := range nodes {
		*node = content
	}
	*d = before
	return false
}

// snapshot has what each node of some trees held at one time.
type snapshot map[*yamldoc.Node]yamldoc.Node

func (s snapshot) save(node *yamldoc.Node) {
	content := *node
	content.Pairs, content.Items = slices.Clone(node.Pairs), slices.Clone(node.Items)
	s[node] = content
	for _, pair := range node.Pairs {
		s.save(pair.Value)
	}
	for _, item := range node.Items {
		s.save(item)
	}
}

// Locate returns the index of the document that a diagnostic's position is in, and the keys that lead to it there,
// such as types, Size, properties, unit. It does not go into lists. A position outside the spec has no keys.
func (d *Draft) Locate(pos diag.Pos) (document int, keys []string) {
	isReached := func(start diag.Pos) bool { return start.File == pos.File && start.Compare(pos) <= 0 }
	var node *yamldoc.Node
	for _, parsed := range d.parsed.Documents {
		if isReached(parsed.Node.Pos) {
			node = parsed.Node
		}
	}
	document = slices.IndexFunc(d.Documents, func(written *yamldoc.Node) bool {
		return packageOf(written) == packageOf(node)
	})
	for {
		count := 0
		for count < len(node.Entries()) && isReached(node.Pairs[count].Pos) {
			count++
		}
		if count == 0 {
			// The root file of a split spec names no package. Its settings come from the first document.
			return max(document, 0), keys
		}
		keys, node = append(keys, node.Pairs[count-1].Key), node.Pairs[count-1].Value
	}
}

// packageOf identifies the package that a document, or a part of a split one, belongs to.
func packageOf(document *yamldoc.Node) string {
	if group := document.Get("group"); group != nil {
		return group.String() + " " + document.Get("version").String()
	}
	return document.Get("go", "package").String()
}
