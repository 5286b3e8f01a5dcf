package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kindsmith/kindsmith/internal/cli"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// project is one directory of the corpus, with what came of it.
type project struct {
	// source is its directory in the corpus, and dir the one in the module.
	source, dir string
	definitions map[string]*openapi.CRD
	examples    []example
	generated   bool

	figures
	notes, failures []string
}

// example is a resource that the project's CRDs accept.
type example struct {
	pos    diag.Pos
	object jsonval.Object
}

func (p *project) failf(format string, args ...any) {
	p.failures = append(p.failures, p.source+": "+fmt.Sprintf(format, args...))
}

// readProject returns nil if there are no CRDs in source.
func readProject(source string, index int) (*project, error) {
	if info, err := os.Stat(source); err != nil || !info.IsDir() && !manifest.IsManifestFile(source) {
		return nil, err
	}
	// What is wrong with the CRDs is for the import to say.
	reader := manifest.Reader{Sources: diag.Sources{}, Diags: new(diag.List)}
	objects, err := reader.Read(source)
	var refused diag.List
	crds := manifest.CRDs(objects, &refused)
	if err != nil || len(crds)+refused.Errors() == 0 {
		return nil, err
	}
	p := &project{source: source, dir: fmt.Sprintf("project%d", index), definitions: map[string]*openapi.CRD{}}
	validators, files := map[string]*server.Validator{}, map[string]bool{}
	for _, object := range crds {
		crd, err := openapi.DecodeCRD(manifest.Authored(object))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", object.Node.Pos, err)
		}
		p.definitions[object.Name()], files[object.Node.Pos.File] = crd, true
		validators[crd.Spec.Group+"/"+crd.Spec.Names.Kind] = server.NewValidator(crd, 0)
	}
	for file := range files {
		p.crdLines += strings.Count(reader.Sources[file], "\n")
	}
	p.crds = len(p.definitions)
	for _, object := range objects {
		group, _, _ := strings.Cut(object.APIVersion(), "/")
		if validator := validators[group+"/"+object.Kind()]; validator != nil {
			p.addExample(object, validator.Create(object.JSON()))
		}
	}
	return p, nil
}

func (p *project) addExample(object manifest.Object, result server.Result) {
	if !result.Accepted() {
		p.invalid++
		p.notes = append(p.notes, fmt.Sprintf("%s is invalid: %s", object.Node.Pos, result.Problems[0].Message))
		return
	}
	p.valid++
	p.examples = append(p.examples, example{object.Node.Pos, object.JSON()})
}

// importInto runs the commands that a user would, and compares the CRDs on the disk with the project's.
func (p *project) importInto(dir string) error {
	var log strings.Builder
	session := &cli.Session{Stdout: &log, Stderr: &log}
	specPath := filepath.Join(dir, cli.DefaultSpec)
	if err := session.ImportCRD([]string{p.source}, cli.ImportTarget{Spec: specPath}, false); err != nil {
		return errors.Join(err, errors.New(log.String()))
	}
	reader := manifest.Reader{Sources: diag.Sources{}, Diags: new(diag.List)}
	if _, err := reader.Read(dir); err != nil {
		return err
	}
	for _, text := range reader.Sources {
		p.specLines += strings.Count(text, "\n")
	}
	if !p.hasGroupsThatStartAlike() {
		withClients := strings.Replace(reader.Sources[specPath], "\n", "\noutput: {client: client}\n", 1)
		if err := os.WriteFile(specPath, []byte(withClients), 0o600); err != nil {
			return err
		}
	}
	if err := session.Generate(specPath, false); err != nil {
		return errors.Join(err, errors.New(log.String()))
	}
	p.generated = true
	generated, err := reader.Read(filepath.Join(dir, "config", "crd", "bases"))
	for _, object := range generated {
		if err := p.compareCRD(object); err != nil {
			p.failf("%s: %v", object.Name(), err)
		} else {
			p.equal++
		}
	}
	if len(generated) != p.crds {
		p.failf("%d CRDs were generated from %d", len(generated), p.crds)
	}
	return err
}

// hasGroupsThatStartAlike reports whether the user would have to choose a name for the clients of a group.
func (p *project) hasGroupsThatStartAlike() bool {
	groups := map[string]string{}
	for _, crd := range p.definitions {
		label, _, _ := strings.Cut(crd.Spec.Group, ".")
		if other, seen := groups[label]; seen && other != crd.Spec.Group {
			return true
		}
		groups[label] = crd.Spec.Group
	}
	return false
}

// compareCRD returns the first difference between a generated CRD and the one that was imported.
func (p *project) compareCRD(object manifest.Object) error {
	imported := p.definitions[object.Name()]
	if imported == nil {
		return errors.New("the project has no such CRD")
	}
	generated, err := openapi.DecodeCRD(object.JSON())
	if err != nil {
		return err
	}
	if differences := imported.Differences(generated); len(differences) > 0 {
		return fmt.Errorf("differs: %s", differences[0])
	}
	return nil
}
