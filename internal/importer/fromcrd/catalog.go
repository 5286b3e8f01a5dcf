package fromcrd

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// libraryAliases are the packages whose types CRDs embed. Of two equal types, the one of the earlier package is chosen.
// Each has been there for years: one that a module lacks makes loading the others slow.
var libraryAliases = []string{
	"corev1", "metav1", "appsv1", "batchv1", "networkingv1", "autoscalingv2", "autoscalingv1", "policyv1", "rbacv1",
	"admissionregistrationv1", "authenticationv1", "authorizationv1", "discoveryv1", "storagev1",
}

// loadLibrary expands the Kubernetes types that resemble a shape of the CRDs, as `generate` will expand them in the
// spec's module. The library is usable also if there is an error.
func (im *importer) loadLibrary() (*library, error) {
	l := &library{byShape: map[*shape][]*libraryType{}}
	candidates, unreadable := im.candidates()
	if len(candidates) == 0 {
		return l, unreadable
	}
	schemas, err := im.expand(candidates)
	for _, candidate := range candidates {
		alias, name, _ := strings.Cut(candidate, ".")
		if schema := schemas[naming.Exported(candidate)]; schema != nil {
			l.add(alias, name, schema.Normalize(), im.shapes)
		}
	}
	return l, cmp.Or(unreadable, err)
}

// expand returns the schemas of types by their exported names, and leaves out those that a spec cannot use.
func (im *importer) expand(names []string) (map[string]*openapi.Schema, error) {
	document := yamldoc.FromJSON(jsonval.Object{"group": "types.example.com", "version": "v1"})
	for _, name := range names {
		document.Ensure("types").Set(naming.Exported(name), yamldoc.FromJSON(name))
	}
	d := im.newDraft([]*yamldoc.Node{document}, nil)
	d.Load()
	loaded := d.Project
	if loaded.Failed() {
		usable := slices.Clone(names)
		for _, problem := range loaded.Report() {
			_, keys := d.Locate(problem.Pos)
			usable = slices.DeleteFunc(usable, func(name string) bool { return name == document.Get(keys...).String() })
		}
		if len(usable) == len(names) {
			return nil, errors.New(loaded.Report()[0].Message)
		}
		return im.expand(usable)
	}
	schemas := map[string]*openapi.Schema{}
	for _, pkg := range loaded.API.Packages {
		for _, t := range pkg.Types {
			schemas[t.SpecName] = expand.Schema(t.Schema)
		}
	}
	return schemas, nil
}

// candidates names the types that have most of their properties in common with a shape.
// The catalog goes first, so that only packages that matter are read from the module.
func (im *importer) candidates() ([]string, error) {
	objects := im.shapes.propertyLists()
	known, err := catalogStructs()
	if err != nil {
		return nil, err
	}
	var resembling, names []string
	for _, t := range known {
		if slices.ContainsFunc(objects, func(object []string) bool { return overlaps(object, t.properties) }) {
			resembling = append(resembling, t.alias+"."+t.name)
			im.types.Expect(typereader.Aliases[t.alias])
		}
	}
	for _, candidate := range resembling {
		alias, name, _ := strings.Cut(candidate, ".")
		// A package that cannot be read is no reason to do without the others.
		pkg, unreadable := im.types.Package(typereader.Aliases[alias])
		if unreadable != nil {
			err = cmp.Or(err, unreadable)
		} else if decl := pkg.Decl(name); decl != nil && decl.Problem == "" {
			names = append(names, candidate)
		}
	}
	return names, err
}

type catalogStruct struct {
	alias, name string
	properties  []string
}

var catalogStructs = sync.OnceValues(func() ([]catalogStruct, error) {
	source := typereader.NewSource(".", nil)
	var structs []catalogStruct
	for _, alias := range libraryAliases {
		pkg, err := source.Catalog(typereader.Aliases[alias])
		if err != nil {
			return nil, err
		}
		for _, name := range pkg.Names() {
			if properties := propertyNames(pkg.Decl(name), source); naming.IsExported(name) && len(properties) > 0 {
				structs = append(structs, catalogStruct{alias, name, properties})
			}
		}
	}
	return structs, nil
})

// propertyLists returns each distinct list of property names.
func (t shapeTable) propertyLists() [][]string {
	var lists [][]string
	for _, s := range t.byKey {
		if s.isStruct() {
			lists = append(lists, s.fieldNames())
		}
	}
	slices.SortFunc(lists, slices.Compare)
	return slices.CompactFunc(lists, slices.Equal)
}

// propertyNames lists the properties of a type of the catalog, with those that it embeds.
func propertyNames(decl *typereader.Decl, source *typereader.Source) []string {
	if decl == nil {
		return nil
	}
	names := decl.Schema.Get("properties").Keys()
	for _, embedded := range decl.Schema.Get("embeds").Elements() {
		expr, _ := spec.ParseType(spec.AsMapping(embedded).Get("type").String())
		if pkg, err := source.Catalog(expr.Qualifier); err == nil {
			names = append(names, propertyNames(pkg.Decl(expr.Name), source)...)
		}
	}
	return names
}
