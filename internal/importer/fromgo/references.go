package fromgo

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// qualifiedName matches a type with its import path, in a spec's type expression or in a Go one.
var qualifiedName = regexp.MustCompile(`([^\s<>\[\]*]+)\.([\pL\pN_]+)`)

// shortenTypeNames changes the import paths in a schema's types into what the package's document calls them.
func (im *importer) shortenTypeNames(pkg *goPackage, schema *yamldoc.Node) {
	change := func(node *yamldoc.Node, key string) {
		if written := node.Get(key); !written.IsNull() {
			node.Set(key, yamldoc.FromJSON(qualifiedName.ReplaceAllStringFunc(written.Text, func(match string) string {
				parts := qualifiedName.FindStringSubmatch(match)
				return im.nameIn(pkg, types.Name{Package: parts[1], Name: parts[2]})
			})))
		}
	}
	specwrite.Walk(schema, func(node *yamldoc.Node) {
		change(node, "type")
		change(node.Get("go"), "type")
		change(node.Get("go"), "keyType")
	})
}

// nameIn returns what the document of a package calls a type.
func (im *importer) nameIn(from *goPackage, id types.Name) string {
	t := im.types[id]
	if t == nil || !t.inSpec() {
		return im.alias(from, id.Package) + "." + id.Name
	}
	switch id.Name = t.specName(); {
	case t.pkg == from:
		return id.Name
	case t.pkg.group == "" && im.sharedPackages(t.pkg.sharedName()) == 1 && !versionName.MatchString(t.pkg.sharedName()):
		return t.pkg.sharedName() + "." + id.Name
	case t.pkg.group == "":
		return im.alias(from, t.pkg.importPath) + "." + id.Name
	case t.pkg.group == from.group:
		return t.pkg.version + "." + id.Name
	}
	return t.pkg.group + "/" + t.pkg.version + "." + id.Name
}

// sharedName is the name by which a spec knows a package of shared types.
func (p *goPackage) sharedName() string { return naming.Package(path.Base(p.importPath)) }

// sharedPackages counts the packages of shared types that have a name.
func (im *importer) sharedPackages(name string) (count int) {
	for _, pkg := range im.packages {
		if pkg.group == "" && pkg.sharedName() == name {
			count++
		}
	}
	return count
}

// alias returns a package's alias in a document, and declares it there if it is not a usual one.
func (im *importer) alias(from *goPackage, importPath string) string {
	if usual := kubebuilder.AliasOf(importPath); typereader.Aliases[usual] == importPath && im.sharedPackages(usual) == 0 {
		return usual
	}
	imports := from.document.Ensure("imports")
	for _, pair := range imports.Pairs {
		if pair.Value.Text == importPath {
			return pair.Key
		}
	}
	isFree := func(alias string) bool {
		return imports.Get(alias) == nil && typereader.Aliases[alias] == "" && im.sharedPackages(alias) == 0 &&
			!versionName.MatchString(alias) &&
			!slices.ContainsFunc(im.packages, func(pkg *goPackage) bool {
				return pkg.version == alias && pkg.group == from.group
			})
	}
	alias := im.sourceAlias(from, importPath)
	// The directories above a package tell it from another of its name.
	for name, rest := "", importPath; alias == "" || !isFree(alias); rest = path.Dir(rest) {
		name = strings.ReplaceAll(path.Base(rest), ".", "pkg") + name
		alias = naming.Package(name)
	}
	imports.Set(alias, yamldoc.FromJSON(importPath))
	return alias
}

var versionName = regexp.MustCompile(`^v\d`)

// sourceAlias returns the name that the package's own files give an import, or "".
func (im *importer) sourceAlias(pkg *goPackage, importPath string) string {
	if importPath == pkg.Path && pkg.inPlace {
		return "local"
	} else if importPath == pkg.Path {
		return "upstream"
	}
	for _, file := range pkg.Files {
		for _, imported := range file.Imports {
			name := im.loader.ImportName(imported)
			if imported.Path.Value == strconv.Quote(importPath) && name != "." && name != "_" {
				return name
			}
		}
	}
	return ""
}
