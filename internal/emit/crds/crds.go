// Package crds takes the validated CRDs, and gives the files of each set, plain or as Helm templates, and a
// kustomization that lists them. Beside its CRDs, a set has what they need in a cluster: the admission configurations,
// the webhook's Service and certificate, and roles.
package crds

import (
	"cmp"
	"path"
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

// Emitter writes the CRDs.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	var dirs []string
	for _, set := range api.Output.Sets {
		if dirs = append(dirs, set.Directory()); set.IsInChart("crds") {
			dirs = append(dirs, companionSet(set).Directory())
		}
	}
	if name := api.Output.Kustomization.Value; name != "" {
		dirs = append(dirs, path.Dir(name))
	}
	return dirs
}

// Files returns the files of each set, and the kustomization if the spec asks for one.
func (e Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	sets := in.API.Output.Sets
	if checkSets(in.API, diags); sets[0].NotWritten {
		return nil
	}
	// One encoder and one batch serve all sets, so that what they have in common is formatted once.
	var encoder openapi.Encoder
	var writers []*writer
	var objects []jsonval.Object
	for _, set := range sets {
		own, companions := newWriter(set), newWriter(companionSet(set))
		if !set.IsInChart("crds") {
			companions = own
		}
		for _, definition := range set.CRDs {
			own.addCRD(definition, encoder.CRD(definition.CRD))
		}
		companions.addCompanions(in.API)
		writers = append(writers, slices.Compact([]*writer{own, companions})...)
	}
	for _, w := range writers {
		for _, m := range w.manifests {
			objects = append(objects, m.object)
		}
	}
	texts := parallel.Map(objects, yamldoc.NewBatch(objects).Marshal)
	var files []output.File
	for _, w := range writers {
		own := w.files(texts[:len(w.manifests)])
		checkReleaseSize(w.set, own, diags)
		files, texts = append(files, own...), texts[len(w.manifests):]
	}
	for _, shared := range e.SharedFiles() {
		for _, name := range shared.Paths(in) {
			files = append(files, output.File{Path: name, Content: shared.Render([]emit.Wanted{{Input: in, Path: name}}, diags)})
		}
	}
	return files
}

// companionSet returns the set that has the objects other than CRDs. That is the set itself, unless it lies in a
// chart's crds directory: Helm neither upgrades nor removes what it finds there, so they go to templates/crds.
func companionSet(set model.CRDSet) model.CRDSet {
	if rest, found := strings.CutPrefix(set.Path, path.Join(set.Chart, "crds")); found && set.IsInChart("crds") {
		set.Path, set.Helm = path.Join(set.Chart, "templates/crds", rest), &model.Helm{}
	}
	return set
}

// writer collects the objects of a set.
type writer struct {
	set model.CRDSet
	// helm is empty for a plain set.
	helm      *model.Helm
	actions   actions
	manifests []manifest
}

// manifest is an object and the file that it goes in.
type manifest struct {
	path   string
	object jsonval.Object
	// unless is a Helm pipeline that can leave the object out, or "".
	unless string
}

func newWriter(set model.CRDSet) *writer {
	return &writer{set: set, helm: cmp.Or(set.Helm, &model.Helm{})}
}

func (w *writer) add(m manifest) {
	if w.set.OneFile {
		m.path = w.set.Path
	}
	if w.set.Helm != nil {
		protected, _ := w.actions.protect(m.object)
		m.object = jsonval.Get[jsonval.Object](protected)
	}
	w.manifests = append(w.manifests, m)
}

func (w *writer) addCRD(definition *model.CRD, object jsonval.Object) {
	annotations := w.annotations(definition)
	if _, isStated := annotations.fixed[resourcePolicy]; w.set.Helm != nil && !isStated {
		// Helm would delete the CRD with its release, and the server would then delete every object of the kind.
		annotations.fixed[resourcePolicy] = "keep"
	}
	object["metadata"] = w.metadata(definition.Name, w.labels(definition.Labels), annotations)
	if config := w.clientConfig(definition); config != nil {
		jsonval.Get[jsonval.Object](object, "spec", "conversion", "webhook")["clientConfig"] = config
	}
	w.add(manifest{path: w.set.PathOf(definition), object: object})
}

// addCompanions adds the objects that go with the CRDs.
func (w *writer) addCompanions(api *model.API) {
	// A set with gates has resources of its own, and only those of the API know how they convert.
	resources := map[string]*model.Resource{}
	for _, resource := range api.Resources() {
		resources[resource.Name()] = resource
	}
	for _, definition := range w.set.CRDs {
		if resource := resources[definition.Name]; resource != nil && len(definition.Spec.Versions) > 1 {
			w.addAdmission(definition, resource)
		}
		if w.set.Roles {
			w.addRoles(definition)
		}
	}
	for _, s := range w.services() {
		w.addService(s)
	}
}

// besideCRD returns the path of a file that is named after a CRD's file.
func (w *writer) besideCRD(definition *model.CRD, topic string) string {
	name := w.set.PathOf(definition)
	return strings.TrimSuffix(name, path.Ext(name)) + "." + topic + path.Ext(name)
}

// files puts the YAML of each manifest into its file. The manifests of a file follow each other.
func (w *writer) files(texts [][]byte) []output.File {
	if w.set.AsYQ {
		texts = parallel.Map(texts, yamldoc.AsYQ)
	}
	var files []output.File
	for i, m := range w.manifests {
		if i == 0 || m.path != w.manifests[i-1].path {
			files = append(files, output.File{Path: m.path, Content: headerOf(w.set)})
		}
		before, after := w.actions.unless(m.unless)
		last := &files[len(files)-1]
		last.Content = append(append(append(last.Content, before+"---\n"...), texts[i]...), after...)
	}
	if w.set.Helm != nil {
		w.asTemplates(files)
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
