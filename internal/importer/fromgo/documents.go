package fromgo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// writeDocuments writes a document for each package. It states the pointer and the JSON tag of every field.
func (im *importer) writeDocuments() {
	im.draft.Documents = nil
	for _, pkg := range im.packages {
		pkg.document, pkg.reserved, pkg.constants = yamldoc.NewMapping(), map[string]bool{}, map[string]bool{}
		im.draft.Documents = append(im.draft.Documents, pkg.document)
		for _, t := range pkg.specTypes() {
			t.node = t.Schema.Clone()
		}
	}
	for _, versions := range im.resources() {
		im.completeKinds(versions)
	}
	pattern := goOutput(im.packages)
	for _, pkg := range im.packages {
		pkg.describe(pattern)
		im.declareTypes(pkg)
	}
	im.draft.UseShortForms()
	root := im.packages[0].document
	setDefault(root, "kindsmith", spec.FormatVersion)
	hadGuards := slices.ContainsFunc(im.packages, func(pkg *goPackage) bool {
		return pkg.markers.Remainder.Get("kubernetes") != nil || pkg.markers.Remainder.Get("guards") != nil
	})
	if !hadGuards {
		im.draft.TurnGuardsOff()
	}
	for _, pkg := range im.packages {
		if target := pkg.markers.Remainder.Get("kubernetes"); target != nil {
			root.Set("kubernetes", target)
		}
	}
	if pattern != defaultGoOutput {
		setDefault(root.Ensure("output"), "go", pattern)
	}
	im.useKubebuilderLayout(root)
	if im.usesCodeGenerator() {
		setDefault(root.Ensure("output"), "codeGenerator", true)
	}
}

// describe writes what a document says of its package as a whole.
func (p *goPackage) describe(goOutput string) {
	if p.group != "" {
		setDefault(p.document, "group", p.group)
		setDefault(p.document, "version", p.version)
	}
	for _, file := range p.Files {
		if description := kubebuilder.Description(file.Doc); description != "" {
			setDefault(p.document, "description", description)
		}
	}
	if p.dirUnder(goOutput) != p.outDir {
		setDefault(p.document.Ensure("go"), "package", p.outDir)
	}
	var omit []any
	for _, name := range []string{"Kind", "Resource"} {
		if function := p.Functions[name]; p.declares(name) && p.group != "" && (function == nil || !isQualifier(function)) {
			omit = append(omit, name)
		}
	}
	// defaulter-gen's output calls functions of the user's, which no spec knows.
	if p.Functions["RegisterDefaults"] != nil && p.inPlace && !p.isEjected() && p.isDefaulted() {
		omit = append(omit, "RegisterDefaults")
	}
	if p.inPlace {
		p.keepRegistration()
		p.keepMetaTags()
	}
	if omit != nil {
		setDefault(p.document.Ensure("go"), "omit", omit)
	}
	for _, pair := range p.markers.Remainder.Entries() {
		if pair.Key != "kubernetes" && pair.Key != "guards" {
			p.document.Set(pair.Key, pair.Value)
		}
	}
}

func (im *importer) declareTypes(pkg *goPackage) {
	constants := im.constants(pkg)
	for _, c := range constants {
		pkg.constants[c.name] = true
	}
	for _, t := range pkg.specTypes() {
		section := "kinds"
		if t.role == namedType {
			section = "types"
			setConstants(t, constants)
		}
		for _, field := range specwrite.Fields(t.node) {
			if settings := field.Value.Get("go"); settings != nil &&
				(field.Key == "" || settings.Get("embedded") != nil ||
					settings.Get("name").String() == naming.Exported(field.Key)) {
				settings.Delete("name")
			}
		}
		specwrite.Walk(t.node, func(node *yamldoc.Node) {
			im.implyWideIntOrString(pkg, node)
			useBuiltinTypes(node)
		})
		im.shortenTypeNames(pkg, t.node)
		pkg.document.Ensure(section).Set(t.specName(), t.node)
	}
}

// useKubebuilderLayout points the spec at the CRD directory and the licence header of the module, where it has them.
func (im *importer) useKubebuilderLayout(root *yamldoc.Node) {
	if !im.replacesPackages() {
		return
	}
	const crdDir = "config/crd/bases"
	for _, usual := range [][2]string{{"crd", crdDir}, {"header", "hack/boilerplate.go.txt"}} {
		path := filepath.Join(im.module.Dir, filepath.FromSlash(usual[1]))
		relative, err := filepath.Rel(im.specDir, path)
		if _, missing := os.Stat(path); cmp.Or(err, missing) == nil && filepath.ToSlash(relative) != crdDir {
			setDefault(root.Ensure("output"), usual[0], filepath.ToSlash(relative))
		}
	}
}
