package fromcrd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model/naming"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// kindVersion is one version of a CRD.
type kindVersion struct {
	*definition
	// entry is its item of spec.versions.
	entry jsonval.Object
	root  use
	pos   diag.Pos
}

func (k *kindVersion) version() string { return jsonval.Get[string](k.entry, "name") }

// groupVersion is what becomes one document.
type groupVersion struct {
	group, version string
	kinds          []*kindVersion
}

// internVersions sets a definition's versions, from the oldest to the newest.
func (d *definition) internVersions(shapes shapeTable) {
	d.versions = nil
	for _, item := range jsonval.Get[[]any](d.object, "spec", "versions") {
		k := &kindVersion{definition: d, entry: jsonval.Get[jsonval.Object](item), pos: d.node.Pos}
		var schema *yamldoc.Node
		for _, written := range d.node.Get("spec", "versions").Elements() {
			if written.Get("name").String() == k.version() {
				k.pos, schema = written.Get("name").Pos, written.Get("schema", "openAPIV3Schema")
			}
		}
		k.root = shapes.intern(jsonval.Get[jsonval.Object](item, "schema", "openAPIV3Schema"), schema, k.pos)
		d.versions = append(d.versions, k)
	}
	slices.SortFunc(d.versions, func(a, b *kindVersion) int { return version.CompareKubeAwareVersionStrings(a.version(), b.version()) })
}

// groupVersions sorts kinds into their documents: by group, then from the oldest version to the newest.
func groupVersions(definitions []*definition) []*groupVersion {
	var kinds []*kindVersion
	for _, d := range definitions {
		kinds = append(kinds, d.versions...)
	}
	slices.SortStableFunc(kinds, func(a, b *kindVersion) int {
		return cmp.Or(cmp.Compare(a.group(), b.group()), version.CompareKubeAwareVersionStrings(a.version(), b.version()), cmp.Compare(a.name(), b.name()))
	})
	var all []*groupVersion
	for i, k := range kinds {
		if i == 0 || k.group() != kinds[i-1].group() || k.version() != kinds[i-1].version() {
			all = append(all, &groupVersion{group: k.group(), version: k.version()})
		}
		all[len(all)-1].kinds = append(all[len(all)-1].kinds, k)
	}
	return all
}

// planVersions plans each version after the one before it, so that they name things alike.
// A version whose kinds have no other, such as new kinds in v1alpha1 beside v1, uses the types of the group's newest.
func planVersions(versions []*groupVersion, library *library) map[*groupVersion]*plan {
	plans, latest := map[*groupVersion]*plan{}, map[string]*plan{}
	var borrowers []*groupVersion
	for i, v := range versions {
		isNewest := i+1 == len(versions) || versions[i+1].group != v.group
		if !isNewest && !slices.ContainsFunc(v.kinds, func(k *kindVersion) bool { return len(k.versions) > 1 }) {
			borrowers = append(borrowers, v)
			continue
		}
		plans[v] = newPlan(v, library, latest[v.group], nil)
		latest[v.group] = plans[v]
	}
	for _, v := range borrowers {
		plans[v] = newPlan(v, library, nil, latest[v.group])
	}
	return plans
}

// writeDocuments writes each version in full.
func writeDocuments(versions []*groupVersion, library *library) []*yamldoc.Node {
	var documents []*yamldoc.Node
	plans := planVersions(versions, library)
	for _, v := range versions {
		p := plans[v]
		document := yamldoc.FromJSON(jsonval.Object{"group": v.group, "version": v.version})
		document.Pos = v.kinds[0].pos
		if folder := v.ownFolder(versions); folder != "" {
			document.Ensure("go").Set("package", yamldoc.FromJSON(folder))
		}
		if naming.Package(v.version) == "conversion" {
			document.Ensure("go").Set("conversionPackage", yamldoc.FromJSON(path.Join("api", "conversion", v.group)))
		}
		for _, k := range v.kinds {
			document.Ensure("kinds").Set(k.name(), p.kind(k))
		}
		if types := p.types(); len(types.Pairs) > 0 {
			document.Set("types", types)
		}
		documents = append(documents, document)
	}
	return documents
}

// ownFolder returns a Go package's folder if another group or version would have its usual one, and else "".
// It takes as many of the group's labels as set it apart.
func (v *groupVersion) ownFolder(all []*groupVersion) string {
	folder := func(of *groupVersion, count int) string {
		labels := strings.Split(of.group, ".")
		return naming.Package(strings.Join(labels[:min(count, len(labels))], ""))
	}
	for count := 1; count <= strings.Count(v.group, ".")+1; count++ {
		if slices.ContainsFunc(all, func(other *groupVersion) bool {
			return other != v && folder(other, count) == folder(v, count) && (other.group != v.group || naming.Package(other.version) == naming.Package(v.version))
		}) {
			continue
		}
		if count == 1 {
			return ""
		}
		return path.Join("api", folder(v, count), naming.Package(v.version))
	}
	spelled := strings.NewReplacer("-", "_", ".", "__")
	return path.Join("api", naming.Package(spelled.Replace(v.group)), naming.Package(spelled.Replace(v.version)))
}
