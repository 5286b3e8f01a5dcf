package fromgo

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// failure is an error in the spec, with the Go type that it comes from, if there is one.
type failure struct {
	diag.Diagnostic
	origin *goType
}

// resolve resolves the documents as they stand, and links packages and types to the model.
func (im *importer) resolve() []failure {
	var diags diag.List
	im.api = im.draft.Resolve(&diags)
	for _, pkg := range im.packages {
		pkg.model = &model.Package{}
		if i := slices.IndexFunc(im.api.Packages, func(p *model.Package) bool { return p.Dir == pkg.outDir }); i >= 0 {
			pkg.model = im.api.Packages[i]
		}
		for _, t := range pkg.specTypes() {
			t.model = &model.Type{Schema: &model.Schema{}}
			hasName := func(typ *model.Type) bool {
				return typ.SpecName == t.specName()
			}
			if i := slices.IndexFunc(pkg.model.Types, hasName); i >= 0 {
				t.model = pkg.model.Types[i]
			}
		}
	}
	return im.failures(&diags)
}

// failures moves the errors of the last spec that was loaded to the Go source, which is all that the user has.
func (im *importer) failures(diags *diag.List) []failure {
	var found []failure
	for _, d := range diags.Sorted() {
		if d.Severity == diag.Error {
			origin, pos := im.origin(d.Pos)
			d.Pos = im.diagPos(pos)
			found = append(found, failure{d, origin})
		}
	}
	return found
}

func (im *importer) report(failures []failure) {
	for _, f := range failures {
		f.Hint = strings.TrimSpace(f.Hint + "\nthis is about the spec that the import would write: change the Go source " +
			"to that effect, or leave its package out, and import again")
		im.diags.Add(f.Diagnostic)
	}
}

// draftValidSpec leaves in Go the types that no kind uses and that the spec refuses, such as a recursive helper.
// A recursive type that a kind uses gets one level, as from controller-gen, and the levels below it are preserved.
func (im *importer) draftValidSpec() error {
	for {
		im.writeDocuments()
		if im.diags.Errors() > 0 {
			return nil
		}
		failures, retry := im.resolve(), false
		for _, f := range failures {
			switch {
			case f.origin == nil:
			case !f.origin.used:
				f.origin.role, retry = handWritten, true
			case f.Code == diag.Cycle && f.origin.role == namedType && f.origin.Schema.Get("maxDepth") == nil:
				f.origin.Schema = f.origin.Schema.Clone()
				setDefault(f.origin.Schema, "maxDepth", int64(1))
				setDefault(f.origin.Schema, "belowMaxDepth", "preserve")
				retry = true
			}
		}
		if !retry {
			im.report(failures)
			return nil
		}
	}
}

// finish fits the spec to the repository, tidies it, and compares what it generates with what is there now.
func (im *importer) finish() error {
	d := im.draft
	im.setHeader()
	d.Load()
	if im.stateConversions() {
		d.Load()
	}
	if im.dropDescriptions() {
		d.Load()
	}
	if !d.Project.Failed() {
		im.compareWithControllerGen(d.Project.CRDs)
		im.followPlurals()
		im.writeSets()
	}
	// Ejected code says all that its spec did.
	if !d.Project.Failed() && !im.isEjected() {
		// From here on the edits are to copies, and no longer to the nodes that packages and types point at.
		for i, document := range d.Documents {
			d.Documents[i] = specwrite.AsPrinted(document)
		}
		d.Tidy()
		im.waive()
	}
	generated := render.Files(d.Project, render.Options{Eject: true, Replacing: true})
	im.report(im.failures(d.Project.Diags))
	if im.diags.Errors() > 0 {
		return nil
	}
	im.result.Spec = d.Files
	if im.header != nil {
		// Until now the spec had to load without the file.
		d.Documents[0].Ensure("output").Set("header", yamldoc.FromJSON(im.fromSpec(im.header.Path)))
		im.result.Spec = append(specwrite.Files(im.specPath, d.Documents), *im.header)
	}
	for i, file := range im.result.Spec {
		im.result.Spec[i].Path = im.displayPath(file.Path)
	}
	im.result.Resources, im.result.Root = len(d.Project.CRDs), im.rootOf(d.Project.API.Output)
	im.listObstacles(generated)
	im.compareWithFiles(d.Project)
	im.listGenerators()
	return nil
}

func (im *importer) rootOf(settings model.Output) string {
	paths := []string{settings.Header.Value}
	for _, set := range settings.Sets {
		paths = append(paths, set.Path)
	}
	if slices.ContainsFunc(paths, func(path string) bool {
		_, inModule := im.module.ImportPath(filepath.Join(im.specDir, path))
		return !inModule
	}) {
		return im.repository.Dir
	}
	return im.module.Dir
}

// stateConversions gives a conversion to each kind that needs one because its versions differ. That is the webhook
// that the repository has for the kind, or else the strategy None, which is what controller-gen's CRD means.
func (im *importer) stateConversions() (changed bool) {
	failures := im.failures(im.draft.Project.Diags)
	for _, versions := range im.resources() {
		// The error stands on a version of the kind, or on the field that differs.
		parts := map[*goType]bool{}
		for _, kind := range versions {
			im.addParts(kind, parts)
		}
		lacksConversion := func(f failure) bool { return f.Code == diag.ConversionMissing && parts[f.origin] }
		if len(versions) == 1 || !slices.ContainsFunc(failures, lacksConversion) {
			continue
		}
		kind := storageVersion(versions)
		setDefault(kind.node.Ensure("conversion"), "strategy", "None")
		plural := cmp.Or(kind.node.Get("plural").String(), naming.Plural(kind.specName()))
		webhook := im.repository.Webhooks[plural+"."+kind.pkg.group]
		if webhook != nil && slices.ContainsFunc(versions, (*goType).convertsItself) {
			kind.node.Set("conversion", webhook.Clone())
		}
		changed = true
	}
	return changed
}

// addParts adds a type, which may be nil, and all the imported types that it is made of.
func (im *importer) addParts(t *goType, parts map[*goType]bool) {
	if t != nil && !parts[t] {
		parts[t] = true
		for _, id := range references(t.Schema) {
			im.addParts(im.types[id], parts)
		}
	}
}
