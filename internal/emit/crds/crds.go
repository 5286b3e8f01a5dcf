// Package crds takes the validated CRDs, and gives the files of each set, plain or as Helm templates, and a
// kustomization that lists them.
package crds

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

const kustomizationName = "kustomization.yaml"

// Emitter writes the CRDs.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	var dirs []string
	for _, set := range api.Output.Sets {
		dirs = append(dirs, set.Directory())
	}
	if name := api.Output.Kustomization; name != "" {
		dirs = append(dirs, path.Dir(name))
	}
	return dirs
}

// Files returns the files of each set, and the kustomization if the spec asks for one.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	if in.API.Output.Sets[0].NotWritten {
		return nil
	}
	// One encoder and one batch serve all sets, so that what they have in common is formatted once.
	var encoder openapi.Encoder
	var objects []jsonval.Object
	for _, set := range in.API.Output.Sets {
		for _, definition := range set.CRDs {
			objects = append(objects, encoder.CRD(definition.CRD))
		}
	}
	actions := prepareTemplates(in.API.Output.Sets, objects)
	texts := parallel.Map(objects, yamldoc.NewBatch(objects).Marshal)
	var files []output.File
	for _, set := range in.API.Output.Sets {
		own := filesOf(set, texts[:len(set.CRDs)])
		if set.Helm != nil {
			own = asTemplates(set, own, actions, diags)
		}
		files, texts = append(files, own...), texts[len(set.CRDs):]
	}
	for _, name := range kustomizationPaths(in) {
		files = append(files, output.File{Path: name, Content: kustomization([]emit.Wanted{{Input: in, Path: name}}, diags)})
	}
	return files
}

// filesOf puts the YAML of each of a set's CRDs into its file.
func filesOf(set model.CRDSet, texts [][]byte) []output.File {
	if set.AsYQ {
		texts = parallel.Map(texts, yamldoc.AsYQ)
	}
	var files []output.File
	for i, definition := range set.CRDs {
		if i == 0 || !set.OneFile {
			files = append(files, output.File{Path: set.PathOf(definition), Content: headerOf(set)})
		}
		last := &files[len(files)-1]
		last.Content = append(append(last.Content, "---\n"...), texts[i]...)
	}
	return files
}

func headerOf(set model.CRDSet) []byte {
	var comment []byte
	for line := range strings.Lines(strings.TrimRight(lineBreaks.Replace(set.Header), "\n")) {
		comment = append(append(comment, strings.Map(printable, strings.TrimSpace("# "+line))...), '\n')
	}
	return comment
}

// printable replaces a character that YAML does not allow, even in a comment.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\t' || r == '\ufeff' || r == '\ufffe' || r == '\uffff' {
		return unicode.ReplacementChar
	}
	return r
}

// lineBreaks makes one kind of all that YAML counts as such.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// SharedFiles implements emit.Sharer.
func (Emitter) SharedFiles() []emit.SharedFile {
	return []emit.SharedFile{{Name: kustomizationName, Paths: kustomizationPaths, Render: kustomization}}
}

func kustomizationPaths(in emit.Input) []string {
	if name := in.API.Output.Kustomization; name != "" {
		return []string{name}
	}
	return nil
}

// kustomization lists the CRDs of the specs that share a directory.
func kustomization(wanted []emit.Wanted, _ *diag.List) []byte {
	var names []string
	for _, by := range wanted {
		set := by.API.Output.Sets[by.API.Output.KustomizedSet]
		dir, _ := filepath.Abs(filepath.Join(by.Dir, path.Dir(by.Path)))
		for _, definition := range set.CRDs {
			// The spec was read from the working directory, and both paths start from the spec's.
			file, _ := filepath.Abs(filepath.Join(by.Dir, set.PathOf(definition)))
			name, _ := filepath.Rel(dir, file)
			names = append(names, filepath.ToSlash(name))
		}
	}
	slices.Sort(names)
	return yamldoc.Marshal(jsonval.Object{
		"apiVersion": "kustomize.config.k8s.io/v1beta1",
		"kind":       "Kustomization",
		"resources":  jsonval.List(slices.Compact(names)),
	})
}
