package fromcrd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// kindVersion is one version of a CRD.
type kindVersion struct {
	*definition
	// item is its item of spec.versions.
	item apiextensionsv1.CustomResourceDefinitionVersion
	root use
	pos  diag.Pos
}

func (k *kindVersion) version() string { return k.item.Name }

// groupVersion is what becomes one document.
type groupVersion struct {
	group, version string
	kinds          []*kindVersion
}

// internVersions sets a definition's versions, from the oldest to the newest.
func (d *definition) internVersions(shapes shapeTable) {
	d.versions = nil
	for _, item := range d.crd.Spec.Versions {
		k := &kindVersion{definition: d, item: item, pos: d.node.Pos}
		var schema *yamldoc.Node
		for _, written := range d.node.Get("spec", "versions").Elements() {
			if written.Get("name").String() == k.version() {
				k.pos, schema = written.Get("name").Pos, written.Get("schema", "openAPIV3Schema")
			}
		}
		k.root = shapes.intern(d.crd.Schemas[item.Name], schema, k.pos)
		d.versions = append(d.versions, k)
	}
	slices.SortFunc(d.versions, compareVersions)
}

func compareVersions(a, b *kindVersion) int {
	return version.CompareKubeAwareVersionStrings(a.version(), b.version())
}

// groupVersions sorts kinds into their documents: by group, then from the oldest version to the newest.
func groupVersions(definitions []*definition) []*groupVersion {
	var kinds []*kindVersion
	for _, d := range definitions {
		kinds = append(kinds, d.versions...)
	}
	slices.SortStableFunc(kinds, func(a, b *kindVersion) int {
		return cmp.Or(cmp.Compare(a.group(), b.group()), compareVersions(a, b), cmp.Compare(a.name(), b.name()))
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
	var dependents []*groupVersion
	for i, v := range versions {
		isNewest := i+1 == len(versions) || versions[i+1].group != v.group
		if !isNewest && !slices.ContainsFunc(v.kinds, func(k *kindVersion) bool { return len(k.versions) > 1 }) {
			dependents = append(dependents, v)
			continue
		}
		plans[v] = newPlan(v, library, latest[v.group], nil)
		latest[v.group] = plans[v]
	}
	for _, v := range dependents {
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
		if dir := v.ownDir(versions); dir != "" {
			document.Ensure("go").Set("package", yamldoc.FromJSON(dir))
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

// ownDir returns a Go package's directory if another group or version would have its usual one, and else "".
// It takes as many of the group's labels as set it apart.
func (v *groupVersion) ownDir(all []*groupVersion) string {
	dir := func(of *groupVersion, count int) string {
		labels := strings.Split(of.group, ".")
		return naming.Package(strings.Join(labels[:min(count, len(labels))], ""))
	}
	for count := 1; count <= strings.Count(v.group, ".")+1; count++ {
		if slices.ContainsFunc(all, func(other *groupVersion) bool {
			return other != v && dir(other, count) == dir(v, count) &&
				(other.group != v.group || naming.Package(other.version) == naming.Package(v.version))
		}) {
			continue
		}
		if count == 1 {
			return ""
		}
		return path.Join("api", dir(v, count), naming.Package(v.version))
	}
	escapes := strings.NewReplacer("-", "_", ".", "__")
	return path.Join("api", naming.Package(escapes.Replace(v.group)), naming.Package(escapes.Replace(v.version)))
}
