package fromgo

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/apipackage"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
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
	documents, _ := yamldoc.Parse(im.specPath, specwrite.Marshal(im.documents()...), yamldoc.Spec, diag.Sources{}, &diags)
	parsed := spec.FromNodes(im.specPath, documents, &diags)
	im.api = compile.Model(parsed, compile.Options{Types: im.outside}, &diags)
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
	im.parsed = parsed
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
func (im *importer) draftValidSpec() error {
	for {
		im.draft()
		if im.diags.Errors() > 0 {
			return nil
		}
		failures, retry := im.resolve(), false
		for _, f := range failures {
			if f.origin != nil && !f.origin.used {
				f.origin.role, retry = handWritten, true
			}
		}
		if !retry {
			im.report(failures)
			return nil
		}
	}
}

// generate renders the Go packages of the last spec that was resolved.
func (im *importer) generate() []output.File {
	var diags diag.List
	files := apipackage.Emitter{}.Files(emit.Input{
		API: im.api, Replacing: true, Templates: gofile.LoadTemplates(im.specDir, model.Located[string]{}, &diags),
	}, &diags)
	im.report(im.failures(&diags))
	return files
}

// finish fits the spec to the repository, lays out its files, and loads them as `generate` will.
func (im *importer) finish() error {
	im.adoptHeader()
	loaded, err := im.load()
	if err == nil && im.acceptLoss(im.failures(loaded.Diags), loaded.CRDs) {
		loaded, err = im.load()
	}
	if err == nil && im.dropDescriptions(loaded) {
		loaded, err = im.load()
	}
	if err == nil && !loaded.Failed() {
		im.compareWithControllerGen(loaded.CRDs)
	}
	steps := []func(*compile.Project) (*compile.Project, error){im.adoptCRDs, im.useRuleShorthands, im.extend, im.waive}
	if slices.ContainsFunc(im.packages, (*goPackage).hasRemainder) {
		// Ejected code says all that its spec did.
		steps = steps[:1]
	}
	for _, step := range steps {
		if err == nil && !loaded.Failed() {
			loaded, err = step(loaded)
		}
	}
	if err != nil {
		return err
	}
	generated := render.Files(loaded, render.Options{Eject: true, Replacing: true})
	im.report(im.failures(loaded.Diags))
	if im.diags.Errors() > 0 {
		return nil
	}
	if im.header != nil {
		// Until now the spec had to load without the file.
		im.documents()[0].Ensure("output").Set("header", yamldoc.FromJSON(im.fromSpec(im.header.Path)))
		im.result.Spec = append(specwrite.Files(im.specPath, im.documents()), *im.header)
	}
	for i, file := range im.result.Spec {
		im.result.Spec[i].Path = im.displayPath(file.Path)
	}
	im.result.Resources, im.result.Root = len(loaded.CRDs), im.rootOf(loaded.API.Output)
	im.listObstacles(generated)
	im.compareWithFiles(loaded)
	im.adoptGenerators()
	return nil
}

func (im *importer) load() (*compile.Project, error) {
	im.result.Spec = specwrite.Files(im.specPath, im.documents())
	files := spec.Memory{}
	for _, file := range im.result.Spec {
		files[file.Path] = file.Content
	}
	loaded, err := compile.Load(im.specPath, compile.Options{Files: files, Types: im.outside})
	if err == nil {
		im.parsed = loaded.Spec
	}
	return loaded, err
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

// acceptLoss gives each kind whose versions differ the webhook that the repository has for it, or else the strategy None,
// which is what controller-gen's CRD means.
func (im *importer) acceptLoss(failures []failure, built []*model.CRD) (changed bool) {
	for _, versions := range im.resources() {
		lacksConversion := func(f failure) bool {
			// An error about one field stands in that field's type, and names the kind.
			isInField := f.origin != nil && f.origin.role != kindType && slices.Contains(strings.Fields(f.Message), versions[0].specName())
			return f.Code == diag.ConversionMissing && (slices.Contains(versions, f.origin) || isInField)
		}
		if slices.ContainsFunc(failures, lacksConversion) {
			storage := slices.IndexFunc(versions, func(kind *goType) bool { return kind.node.Get("storage") != nil })
			kind := versions[max(storage, 0)]
			setDefault(kind.node.Ensure("conversion"), "strategy", "None")
			for _, crd := range built {
				webhook := im.repository.Webhooks[crd.Name]
				if webhook != nil && im.storedVersion(crd.CRD) == kind && slices.ContainsFunc(versions, (*goType).convertsItself) {
					kind.node.Set("conversion", webhook.Clone())
				}
			}
			changed = true
		}
	}
	return changed
}
