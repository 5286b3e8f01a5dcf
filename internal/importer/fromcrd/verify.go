package fromcrd

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// mostRounds bounds the fixing of names: a new name can clash again.
const mostRounds = 20

// neverWaived are the warnings of faults that a CRD's authors would want to hear of.
var neverWaived = []diag.Code{diag.GoLoss, diag.Unsatisfiable}

// loadResult is what came of loading documents as a spec.
type loadResult struct {
	documents []*yamldoc.Node
	// problems has what is not waived, at its place in the CRDs.
	problems diag.List
	warnings map[diag.Code]int
	fixes    []fix
}

// fix is a `go:` override for a schema of the documents.
type fix struct {
	*diag.Fix
	schema *yamldoc.Node
}

// verify returns the result of loading the shortest form of the documents that gives the CRDs back, or else one with
// problems. Clashes are fixed in the full documents, where each schema is written in its own version.
func (im *importer) verify(full []*yamldoc.Node) (*loadResult, error) {
	for round := 0; ; round++ {
		t, err := im.try(specwrite.WithExtends(full))
		if err == nil && t.problems.Errors() > 0 && !slices.Equal(t.documents, full) {
			t, err = im.try(full)
		}
		if err != nil || len(t.fixes) == 0 || round == mostRounds {
			return t, err
		}
		for _, f := range t.fixes {
			last := len(f.Key) - 1
			f.schema.Ensure("go").Ensure(f.Key[:last]...).Set(f.Key[last], yamldoc.FromJSON(f.Value))
		}
	}
}

func (im *importer) try(documents []*yamldoc.Node) (*loadResult, error) {
	t := &loadResult{documents: documents, warnings: map[diag.Code]int{}}
	loaded, err := im.load(documents)
	if err != nil {
		return t, err
	}
	if !loaded.Failed() {
		wanted := [][]*definition{im.definitions}
		if im.channels != nil {
			wanted = im.channels.definitions[:]
		}
		for i, definitions := range wanted {
			compareCRDs(definitions, loaded.API.Output.Sets[i].CRDs, &t.problems)
		}
	}
	origins := traceOrigins(loaded.Spec, documents)
	for _, d := range loaded.Report() {
		if d.Severity == diag.Warning && !slices.Contains(neverWaived, d.Code) {
			t.warnings[d.Code]++
			continue
		}
		if d.Fix != nil && origins[d.Fix.Pos].node != nil {
			t.fixes = append(t.fixes, fix{d.Fix, origins[d.Fix.Pos].node})
		}
		d.Pos, d.Source = origins[d.Pos].pos.Or(im.definitions[0].node.Pos), ""
		t.problems.Add(d)
	}
	return t, nil
}

// load reads documents back from the text that would be saved.
func (im *importer) load(documents []*yamldoc.Node) (*compile.Project, error) {
	files := spec.Memory{}
	for _, file := range im.layOut(documents, nil) {
		files[file.Path] = file.Content
	}
	return compile.Load(im.SpecPath, compile.Options{Files: files, Progress: im.Progress, WithoutModule: true})
}

// layOut returns the files of documents, with the settings of the whole spec in the first.
func (im *importer) layOut(documents []*yamldoc.Node, settings jsonval.Object) []specwrite.File {
	first := yamldoc.FromJSON(merged(settings, im.channels.settings(), jsonval.Object{"kindsmith": spec.FormatVersion}))
	first.Pairs = append(first.Pairs, documents[0].Pairs...)
	return specwrite.Files(im.SpecPath, append([]*yamldoc.Node{first}, documents[1:]...))
}

func compareCRDs(definitions []*definition, generated []*model.CRD, problems *diag.List) {
	byName := map[string]*openapi.CRD{}
	for _, c := range generated {
		byName[c.Name] = c.CRD
	}
	for _, d := range definitions {
		name := d.crd.Name
		for _, difference := range d.crd.Differences(cmp.Or(byName[name], &openapi.CRD{})) {
			problems.Errorf(d.node.Pos, Different, "the spec would not give the CRD %s back: %s", name, difference)
		}
	}
}

// waivers returns the setting that accepts warnings in the whole spec.
func waivers(warnings map[diag.Code]int) jsonval.Object {
	if len(warnings) == 0 {
		return nil
	}
	reasons := jsonval.Object{}
	for code := range warnings {
		reasons[string(code)] = "The imported CRDs were like this."
	}
	return jsonval.Object{"waive": reasons}
}

// origin is what a place in the spec's text was written from: a node of the documents, and a place in the CRDs.
type origin struct {
	node *yamldoc.Node
	pos  diag.Pos
}

type originMap map[diag.Pos]origin

func traceOrigins(loaded *spec.Spec, documents []*yamldoc.Node) originMap {
	origins := originMap{}
	for _, read := range loaded.Documents {
		for _, written := range documents {
			if read.Text("group") == written.Get("group").String() &&
				read.Text("version") == written.Get("version").String() {
				origins.trace(read.Node, written, written.Pos)
			}
		}
	}
	return origins
}

// trace walks a node that was read beside the one it was written from, which may be nil.
func (o originMap) trace(read, written *yamldoc.Node, pos diag.Pos) origin {
	if written != nil {
		pos = written.Pos.Or(pos)
	}
	// A block mapping starts where its first key does. The key, which is recorded later, wins.
	o[read.Pos] = origin{written, pos}
	for _, item := range read.Items {
		o.trace(item, nil, pos)
	}
	for _, pair := range read.Pairs {
		o[pair.Pos] = o.trace(pair.Value, written.Get(pair.Key), pos)
	}
	return origin{written, pos}
}
