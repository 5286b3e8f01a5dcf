package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// specPackage is a generated package while it is being resolved.
type specPackage struct {
	*model.Package
	docs []spec.Doc
	// dir is the document's `go.package`.
	dir, conversionDir, extends, gate model.Located[string]
	imports                           map[string]model.Located[string]
	declarations                      []*declaration
	byName                            map[string]*declaration
	// origin is the version that an internal one is made from.
	origin          *specPackage
	merging, merged bool
	// misnamed is set if the group or version has been reported.
	misnamed        bool
	wideIntOrString *model.Type
}

// declaration is an entry of `kinds` or `types`, after `extends`.
type declaration struct {
	name   string
	pos    diag.Pos
	node   *yamldoc.Node
	isKind bool
	// pointers and omitEmpty are the `go.pointer` and `go.omitEmpty` of its document.
	pointers, omitEmpty *bool
	// guards is the `guards` of its document.
	guards *bool
	typ    *model.Type
}

const internalVersion = "__internal"

// builtInGroups are served by Kubernetes itself. Those without a dot are rejected by that rule.
var builtInGroups = strings.Fields(`admission admissionregistration apidiscovery apiextensions apiregistration
	authentication authorization certificates coordination discovery events flowcontrol.apiserver imagepolicy
	internal.apiserver meta networking node rbac.authorization resource scheduling storage storagemigration`)

// packageList has the generated packages, in the order of model.API.Packages.
type packageList []*specPackage

// packageReader sorts the documents into packages, and applies `extends`.
type packageReader struct {
	keyReader
	types    *typereader.Source
	packages packageList
}

func readPackages(keys keyReader, parsed *spec.Spec, types *typereader.Source) packageList {
	r := &packageReader{keyReader: keys, types: types}
	byKey := map[[3]string]*specPackage{}
	for _, doc := range parsed.Documents {
		errorsBefore := r.diags.Errors()
		if !r.hasPackage(doc) {
			continue
		}
		key := [3]string{doc.Text("group"), doc.Text("version")}
		if key[0] == "" {
			key[2] = path.Clean(doc.Block.Block("go").Text("package"))
		}
		if byKey[key] == nil {
			pos := doc.Get("version").Pos.Or(doc.Get("go").Pos)
			byKey[key] = &specPackage{
				Package: &model.Package{Pos: pos, Group: key[0], Version: key[1]}, imports: map[string]model.Located[string]{},
			}
			r.packages = append(r.packages, byKey[key])
		}
		byKey[key].misnamed = byKey[key].misnamed || r.diags.Errors() > errorsBefore
		r.addDocument(byKey[key], doc)
	}
	slices.SortStableFunc(r.packages, func(a, b *specPackage) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), version.CompareKubeAwareVersionStrings(a.Version, b.Version),
			cmp.Compare(a.dir.Value, b.dir.Value))
	})
	for _, p := range r.packages {
		r.merge(p)
	}
	r.addInternalPackages()
	for _, p := range r.packages {
		r.api.Packages = append(r.api.Packages, p.Package)
	}
	if len(r.packages) == 0 && r.diags.Errors() == 0 {
		r.diags.Errorf(parsed.Documents[0].Node.Pos, diag.MissingKey, "the spec declares nothing").
			WithHint("add `group`, `version` and `kinds`")
	}
	return r.packages
}

// hasPackage reports whether a document adds to a package that it names well enough to go on.
func (r *packageReader) hasPackage(doc spec.Doc) bool {
	packageKeys := []string{"group", "version", "kinds", "types", "extends", "imports", "go", "internal"}
	if !slices.ContainsFunc(packageKeys, doc.Has) {
		return false
	}
	if !doc.Has("group") && !doc.Has("version") && !doc.Has("kinds") && doc.Block.Block("go").Has("package") {
		return true
	}
	for _, key := range []string{"group", "version"} {
		if !doc.Has(key) && doc.Node.Get(key).IsNull() &&
			(doc.Node.Get(key) != nil || diag.Closest(key, doc.Node.Keys()) == "") {
			r.diags.Errorf(doc.Node.Pos, diag.MissingKey, "the document needs %q", key).
				WithHint("each document states its group and version; one with only `types` may state `go: " +
					"{package: DIR}` instead")
		}
	}
	if !doc.Has("group") || !doc.Has("version") {
		return false
	}
	// The API server has judged the group of a plain CRD, and takes some that a new API should not have.
	if !r.api.FromCRDs {
		r.checkGroup(doc.Get("group").Node)
	}
	if node := doc.Get("version").Node; len(validation.IsDNS1035Label(node.Text)) > 0 {
		r.diags.Errorf(node.Pos, diag.InvalidName, "%q is not a valid version", node.Text).
			WithHint("a version is a lower-case word such as v1, v1beta1 or v2alpha1")
	}
	return true
}

func (r *packageReader) checkGroup(node *yamldoc.Node) {
	const hint = "use a lower-case domain of your own, such as database.example.com"
	prefix, isUpstream := strings.CutSuffix(node.Text, ".k8s.io")
	switch {
	case isUpstream && slices.Contains(builtInGroups, prefix),
		slices.Contains([]string{"", "core", "apps", "autoscaling", "batch", "extensions", "policy"}, node.Text):
		r.diags.Errorf(node.Pos, diag.InvalidName, "the group %q is built into Kubernetes", node.Text).WithHint(hint)
	case len(validation.IsDNS1123Subdomain(node.Text)) > 0:
		r.diags.Errorf(node.Pos, diag.InvalidName, "the group %q is not a domain name", node.Text).WithHint(hint)
	case !strings.Contains(node.Text, "."):
		r.diags.Errorf(node.Pos, diag.InvalidName,
			"the group %q has no dot, and only built-in groups go without one", node.Text).
			WithHint(hint)
	}
}

func (r *packageReader) addDocument(p *specPackage, doc spec.Doc) {
	p.docs = append(p.docs, doc)
	settings := doc.Block.Block("go")
	r.agree(&p.extends, doc.Get("extends"), doc.Text("extends"))
	r.agree(&p.gate, doc.Get("gate"), r.gate(doc.Get("gate").Node))
	r.agree(&p.dir, settings.Get("package"), r.relativePath(settings.Get("package"), ""))
	r.agree(&p.conversionDir, settings.Get("conversionPackage"), r.relativePath(settings.Get("conversionPackage"), ""))
	p.Description = cmp.Or(p.Description, doc.Text("description"))
	p.Omit = append(p.Omit, jsonval.Strings(settings.Get("omit").Value)...)
	p.Registration, p.MetaTags = cmp.Or(p.Registration, settings.Text("registration")), r.metaTags(p.MetaTags, settings)
	if name := settings.Text("registration"); name != "" && name != "kubebuilder" && name != "register-gen" &&
		(module.CheckImportPath(name) != nil || !strings.Contains(name, "/")) {
		r.diags.Errorf(settings.Get("registration").Pos, diag.InvalidValue, "%q is no way to register", name).
			WithHint("write kubebuilder, register-gen, or the import path of a package with a Builder")
	}
	if doc.Node.Get("go", "markers") != nil {
		// Even an empty list is not nil, so that it replaces an inherited one.
		p.Markers = append(append([]string{}, p.Markers...), r.markers(settings)...)
	}
	for _, pair := range doc.Get("imports").Node.Entries() {
		if err := module.CheckImportPath(pair.Value.Text); err != nil {
			r.diags.Errorf(pair.Value.Pos, diag.InvalidValue, "%v", err).
				WithHint("write the full import path, also for a package of your own module")
			continue
		}
		imported := p.imports[pair.Key]
		r.agree(&imported, spec.Entry{Written: pair.Key, Pos: pair.Pos, Node: pair.Value}, pair.Value.Text)
		p.imports[pair.Key] = imported
		r.types.Expect(imported.Value)
	}
}

// agree records a setting that several documents may state.
func (r *packageReader) agree(setting *model.Located[string], entry spec.Entry, value string) {
	switch {
	case value == "":
	case setting.Value == "":
		*setting = model.Located[string]{Value: value, Pos: entry.Node.Pos}
	case setting.Value != value:
		r.diags.Errorf(entry.Node.Pos, diag.Conflict,
			"%q is %q here and %q at %s", entry.Written, value, setting.Value, setting.Pos).
			WithHint("the documents of one package have to agree")
	}
}

func (r *packageReader) addInternalPackages() {
	for _, p := range slices.Clone(r.packages) {
		i := slices.IndexFunc(p.docs, func(doc spec.Doc) bool { return isSet(doc.Flag("internal")) })
		if i < 0 {
			continue
		}
		pos := p.docs[i].Get("internal").Pos
		if other := r.packages.find(p.Group, internalVersion); other != nil || p.Group == "" {
			r.diags.Errorf(pos, diag.Conflict, "the internal types are made from exactly one version of a group").
				WithHint("keep `internal: true` on the version that has every field")
			continue
		}
		internal := &specPackage{
			Package: &model.Package{Pos: pos, Group: p.Group, Version: internalVersion, Internal: true, Omit: p.Omit},
			imports: p.imports, origin: p,
		}
		internal.inherit(p)
		r.packages = append(r.packages, internal)
	}
}

// find returns the package of a version, or nil.
func (l packageList) find(group, name string) *specPackage {
	for _, p := range l {
		if p.Group == group && p.Version == name && group != "" {
			return p
		}
	}
	return nil
}

func (l packageList) versionsOf(group string) []string {
	var names []string
	for _, p := range l {
		if p.Group == group && !p.Internal {
			names = append(names, p.Version)
		}
	}
	return names
}
