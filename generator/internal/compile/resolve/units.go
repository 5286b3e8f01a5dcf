package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// unit is a generated package while it is being resolved.
type unit struct {
	*model.Package
	docs []spec.Doc
	// folder is the document's `go.package`.
	folder, conversionFolder, extends model.Located[string]
	imports                           map[string]model.Located[string]
	declarations                      []*declaration
	byName                            map[string]*declaration
	// origin is the version that an internal one is made from.
	origin          *unit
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
	typ                 *model.Type
}

const internalVersion = "__internal"

// builtInGroups are served by Kubernetes itself. Those without a dot are refused by that rule.
var builtInGroups = strings.Fields(`admission admissionregistration apidiscovery apiextensions apiregistration authentication authorization
	certificates coordination discovery events flowcontrol.apiserver imagepolicy internal.apiserver meta networking node
	rbac.authorization resource scheduling storage storagemigration`)

// gatherUnits sorts the documents into packages, and applies `extends`.
func (r *resolver) gatherUnits() {
	units := map[[3]string]*unit{}
	for _, doc := range r.spec.Documents {
		errorsBefore := r.diags.Errors()
		if !r.hasPackage(doc) {
			continue
		}
		key := [3]string{doc.Text("group"), doc.Text("version")}
		if key[0] == "" {
			key[2] = path.Clean(doc.Block.Block("go").Text("package"))
		}
		if units[key] == nil {
			pos := doc.Get("version").Pos.Or(doc.Get("go").Pos)
			units[key] = &unit{Package: &model.Package{Pos: pos, Group: key[0], Version: key[1]}, imports: map[string]model.Located[string]{}}
			r.units = append(r.units, units[key])
		}
		units[key].misnamed = units[key].misnamed || r.diags.Errors() > errorsBefore
		r.addDocument(units[key], doc)
	}
	slices.SortStableFunc(r.units, func(a, b *unit) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), version.CompareKubeAwareVersionStrings(a.Version, b.Version), cmp.Compare(a.folder.Value, b.folder.Value))
	})
	for _, u := range r.units {
		r.merge(u)
	}
	r.addInternalUnits()
	for _, u := range r.units {
		r.api.Packages = append(r.api.Packages, u.Package)
	}
	if len(r.units) == 0 && r.diags.Errors() == 0 {
		r.diags.Errorf(r.spec.Documents[0].Node.Pos, diag.MissingKey, "the spec declares nothing").WithHint("add `group`, `version` and `kinds`")
	}
}

// hasPackage reports whether a document adds to a package that it names well enough to go on.
func (r *resolver) hasPackage(doc spec.Doc) bool {
	if !slices.ContainsFunc([]string{"group", "version", "kinds", "types", "extends", "imports", "go", "internal"}, doc.Has) {
		return false
	}
	if !doc.Has("group") && !doc.Has("version") && !doc.Has("kinds") && doc.Block.Block("go").Has("package") {
		return true
	}
	for _, key := range []string{"group", "version"} {
		if !doc.Has(key) && doc.Node.Get(key).IsNull() && (doc.Node.Get(key) != nil || diag.Closest(key, doc.Node.Keys()) == "") {
			r.diags.Errorf(doc.Node.Pos, diag.MissingKey, "the document needs %q", key).
				WithHint("each document states its group and version; one with only `types` may state `go: {package: DIR}` instead")
		}
	}
	if !doc.Has("group") || !doc.Has("version") {
		return false
	}
	r.checkGroup(doc.Get("group").Node)
	if node := doc.Get("version").Node; len(validation.IsDNS1035Label(node.Text)) > 0 {
		r.diags.Errorf(node.Pos, diag.InvalidName, "%q is not a valid version", node.Text).WithHint("a version is a lower-case word such as v1, v1beta1 or v2alpha1")
	}
	return true
}

func (r *resolver) checkGroup(node *yamldoc.Node) {
	const hint = "use a lower-case domain of your own, such as database.example.com"
	prefix, isUpstream := strings.CutSuffix(node.Text, ".k8s.io")
	switch {
	case isUpstream && slices.Contains(builtInGroups, prefix), slices.Contains([]string{"", "core", "apps", "autoscaling", "batch", "extensions", "policy"}, node.Text):
		r.diags.Errorf(node.Pos, diag.InvalidName, "the group %q is built into Kubernetes", node.Text).WithHint(hint)
	case len(validation.IsDNS1123Subdomain(node.Text)) > 0:
		r.diags.Errorf(node.Pos, diag.InvalidName, "the group %q is not a domain name", node.Text).WithHint(hint)
	case !strings.Contains(node.Text, "."):
		r.diags.Errorf(node.Pos, diag.InvalidName, "the group %q has no dot, and only built-in groups go without one", node.Text).WithHint(hint)
	}
}

func (r *resolver) addDocument(u *unit, doc spec.Doc) {
	u.docs = append(u.docs, doc)
	settings := doc.Block.Block("go")
	r.agree(&u.extends, doc.Get("extends"), doc.Text("extends"))
	r.agree(&u.folder, settings.Get("package"), r.folder(settings.Get("package"), ""))
	r.agree(&u.conversionFolder, settings.Get("conversionPackage"), r.folder(settings.Get("conversionPackage"), ""))
	u.Description = cmp.Or(u.Description, doc.Text("description"))
	u.Omit = append(u.Omit, jsonval.Strings(settings.Get("omit").Value)...)
	u.Markers = append(u.Markers, r.markers(settings)...)
	for _, pair := range doc.Get("imports").Node.Entries() {
		if err := module.CheckImportPath(pair.Value.Text); err != nil {
			r.diags.Errorf(pair.Value.Pos, diag.InvalidValue, "%v", err).WithHint("write the full import path, also for a package of your own module")
			continue
		}
		imported := u.imports[pair.Key]
		r.agree(&imported, spec.Entry{Spelling: pair.Key, Pos: pair.Pos, Node: pair.Value}, pair.Value.Text)
		u.imports[pair.Key] = imported
		r.Types.Expect(imported.Value)
	}
}

// agree records a setting that several documents may state.
func (r *resolver) agree(setting *model.Located[string], entry spec.Entry, value string) {
	switch {
	case value == "":
	case setting.Value == "":
		*setting = model.Located[string]{Value: value, Pos: entry.Node.Pos}
	case setting.Value != value:
		r.diags.Errorf(entry.Node.Pos, diag.Conflict, "%q is %q here and %q at %s", entry.Spelling, value, setting.Value, setting.Pos).
			WithHint("the documents of one package have to agree")
	}
}

func (r *resolver) unitOf(group, name string) *unit {
	for _, u := range r.units {
		if u.Group == group && u.Version == name && group != "" {
			return u
		}
	}
	return nil
}

func (r *resolver) versionsOf(group string) []string {
	var names []string
	for _, u := range r.units {
		if u.Group == group && !u.Internal {
			names = append(names, u.Version)
		}
	}
	return names
}

func (r *resolver) addInternalUnits() {
	for _, u := range slices.Clone(r.units) {
		i := slices.IndexFunc(u.docs, func(doc spec.Doc) bool { return isSet(doc.Flag("internal")) })
		if i < 0 {
			continue
		}
		pos := u.docs[i].Get("internal").Pos
		if other := r.unitOf(u.Group, internalVersion); other != nil || u.Group == "" {
			r.diags.Errorf(pos, diag.Conflict, "the internal types are made from exactly one version of a group").WithHint("keep `internal: true` on the version that has every field")
			continue
		}
		internal := &unit{Package: &model.Package{Pos: pos, Group: u.Group, Version: internalVersion, Internal: true, Omit: u.Omit}, imports: u.imports, origin: u}
		internal.inherit(u)
		r.units = append(r.units, internal)
	}
}
