// Package eject adds to a project's files what controller-gen needs beside them: patches for what no marker can say.
package eject

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/emit/crds"
	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const patchComment = "# What kubebuilder's markers cannot say. " +
	"kustomize applies it to the CRD that controller-gen writes.\n"

// AddPatches adds a JSON patch for each CRD that needs one, and a kustomization that applies them.
// It returns text that lists the remainder and says how to go on.
func AddPatches(p *compile.Project, target *output.Target) string {
	var text strings.Builder
	// Kubebuilder keeps the patches beside `bases`. Any other directory's parent may not be the CRDs' at all.
	directory, bases := p.API.Output.CRDDirectory(), ""
	if path.Base(directory) == "bases" && directory != "bases" {
		directory, bases = path.Dir(directory), "bases"
	}
	plan := markers.New(p.API)
	var k crds.Kustomization
	for _, definition := range p.CRDs {
		k.Resources = append(k.Resources, path.Join(bases, definition.FileName()))
		gaps := plan.Gaps(definition)
		if len(gaps) == 0 {
			continue
		}
		name := path.Join("patches", definition.FileName())
		content := append([]byte(patchComment), yamldoc.Marshal(markers.Patch(definition, gaps))...)
		target.Files = append(target.Files, output.File{Path: path.Join(directory, name), Content: content})
		k.Patches = append(k.Patches, jsonval.Object{"path": name, "target": jsonval.Object{
			"group": "apiextensions.k8s.io", "kind": "CustomResourceDefinition", "name": definition.Resource.Name(),
		}})
		fmt.Fprintf(&text, "No marker can say this of %s; it is in %s:\n%s\n",
			definition.Resource.Name(), target.Locate(path.Join(directory, name)), list(gaps))
	}
	if k.Patches != nil {
		for _, set := range p.API.Output.Sets {
			if set.Path == p.API.Output.CRDDirectory() && set.Helm == nil {
				k.AddCompanions(p.API, set, func(name string) string { return path.Join(bases, path.Base(name)) })
			}
		}
		target.Directories = append(target.Directories, directory)
		text.WriteString(addKustomization(target, directory, k))
	}
	if len(p.API.Gates) > 0 || len(p.API.Output.Sets) > 1 {
		text.WriteString("Markers have no gates and no sets: " +
			"controller-gen writes one set of CRDs, with all that was gated in it.\n\n")
	}
	return text.String() + nextSteps(p, target)
}

// list gives each path a line, with its keywords.
func list(gaps []markers.Gap) string {
	var paths []string
	keywords := map[string][]string{}
	for _, gap := range gaps {
		if keywords[gap.Path] == nil {
			paths = append(paths, gap.Path)
		}
		keywords[gap.Path] = append(keywords[gap.Path], gap.Keyword)
	}
	var text strings.Builder
	for _, name := range paths {
		fmt.Fprintf(&text, "  %s: %s\n", name, strings.Join(keywords[name], ", "))
	}
	return text.String()
}

// addKustomization writes a kustomization, unless the user has one: it then says what to add to that.
func addKustomization(target *output.Target, dir string, k crds.Kustomization) string {
	object := k.Object()
	name, content := path.Join(dir, "kustomization.yaml"), yamldoc.Marshal(object)
	indexOf := func(name string) int {
		return slices.IndexFunc(target.Files, func(file output.File) bool { return file.Path == name })
	}
	if names := crds.Names(dir); k.NeedsNames && indexOf(names.Path) < 0 {
		target.Files = append(target.Files, names)
	}
	switch old, err := os.ReadFile(target.Locate(name)); {
	case indexOf(name) >= 0:
		target.Files[indexOf(name)].Content = content
	case err == nil && !bytes.Equal(old, content):
		delete(object, "apiVersion")
		delete(object, "kind")
		return fmt.Sprintf("%s is yours, and stays as it is. Add to it what it lacks of this:\n%s\n",
			target.Locate(name), yamldoc.Marshal(object))
	default:
		target.Files = append(target.Files, output.File{Path: name, Content: content})
	}
	return fmt.Sprintf("Install the CRDs with their patches:\n  kubectl apply -k %s\n\n", target.Locate(dir))
}

func nextSteps(p *compile.Project, target *output.Target) string {
	var packages []string
	for _, pkg := range p.API.Packages {
		dir := target.Locate(pkg.Dir)
		if filepath.IsLocal(dir) {
			dir = "./" + dir
		}
		packages = append(packages, "paths="+filepath.ToSlash(dir))
	}
	return fmt.Sprintf(`Delete %s and the go:generate line that runs kindsmith. After a change to the types, run:
  controller-gen object crd:allowDangerousTypes=true,generateEmbeddedObjectMeta=true %s output:crd:dir=%s
`, p.Path, strings.Join(packages, " "), target.Locate(p.API.Output.CRDDirectory()))
}
