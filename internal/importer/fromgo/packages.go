package fromgo

import (
	"cmp"
	"go/ast"
	"go/token"
	gotypes "go/types"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/version"
	"k8s.io/gengo/v2/types"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// readPackages reads the packages, and keeps those that have kinds or a type that a kind uses.
func (im *importer) readPackages(paths []string) error {
	for _, path := range paths {
		source, err := im.loader.Source(path)
		if err != nil {
			return err
		}
		im.packages = append(im.packages, im.readPackage(source))
	}
	for _, t := range im.types {
		if t.role == namedType && im.redefinesOutsideType(t) {
			t.role = handWritten
		}
	}
	for _, pkg := range im.packages {
		im.findKinds(pkg)
	}
	for _, pkg := range im.packages {
		im.findRedefinedKinds(pkg)
	}
	im.leaveOutOtherAPIs()
	for _, pkg := range im.packages {
		for _, kind := range pkg.kinds() {
			im.use(kind)
		}
	}
	for _, t := range im.types {
		if t.role == namedType && !t.used && (!t.isPartOfAPI() || t.embeds(model.TypeMeta)) {
			t.role = handWritten
		}
	}
	im.keepDependents()
	im.packages = slices.DeleteFunc(im.packages, func(pkg *goPackage) bool {
		if slices.ContainsFunc(pkg.types, func(t *goType) bool { return t.used && t.inSpec() }) {
			return false
		}
		im.result.Skipped = append(im.result.Skipped, pkg.Path)
		maps.DeleteFunc(im.types, func(_ types.Name, t *goType) bool { return t.pkg == pkg })
		return true
	})
	slices.SortStableFunc(im.packages, func(a, b *goPackage) int {
		return cmp.Or(cmp.Compare(a.group, b.group), version.CompareKubeAwareVersionStrings(a.version, b.version))
	})
	return nil
}

// redefinesOutsideType reports whether a type is written as `type X corev1.Y`, for more than a scalar.
// In a spec it would be a copy that no longer follows Y.
func (im *importer) redefinesOutsideType(t *goType) bool {
	selector, isSelector := ast.Unparen(t.source.Type).(*ast.SelectorExpr)
	typ := t.pkg.Types[t.Name]
	if !isSelector || t.source.Assign.IsValid() || typ == nil ||
		typ.Underlying != nil && typ.Underlying.Kind == types.Builtin {
		return false
	}
	return !slices.ContainsFunc(t.source.File.Imports, func(imported *ast.ImportSpec) bool {
		return im.loader.ImportName(imported) == gotypes.ExprString(selector.X) &&
			slices.ContainsFunc(im.packages, func(pkg *goPackage) bool { return strconv.Quote(pkg.Path) == imported.Path.Value })
	})
}

// keepDependents leaves in Go the unused types that hold a type which stays there, so that the spec need not read it.
func (im *importer) keepDependents() {
	for changed := true; changed; {
		changed = false
		for _, t := range im.types {
			if t.role == namedType && !t.used && slices.ContainsFunc(references(t.Schema), func(id types.Name) bool {
				return im.types[id] != nil && im.types[id].role == handWritten
			}) {
				t.role, changed = handWritten, true
			}
		}
	}
}

// leaveOutOtherAPIs forgets the kinds of internal types, and of an aggregated API beside the CRDs.
func (im *importer) leaveOutOtherAPIs() {
	hasCRD := func(pkg *goPackage) bool {
		return slices.ContainsFunc(im.repository.Copies, func(c *repository.Copy) bool {
			return slices.ContainsFunc(c.CRDs(), func(crd *openapi.CRD) bool {
				return strings.HasSuffix(crd.Name, "."+pkg.group) && strings.Count(crd.Name, ".") == strings.Count(pkg.group, ".")+1
			})
		})
	}
	if !slices.ContainsFunc(im.packages, hasCRD) {
		return
	}
	for _, pkg := range im.packages {
		isMarked := slices.ContainsFunc(pkg.kinds(), func(t *goType) bool {
			return t.markers.Has("kubebuilder:resource") || t.markers.Has("kubebuilder:subresource:status")
		})
		if pkg.inPlace && (!versionName.MatchString(pkg.version) || !hasCRD(pkg) && !isMarked) {
			for _, kind := range pkg.kinds() {
				kind.role = handWritten
			}
		}
	}
}

func (im *importer) readPackage(source *typereader.PackageSource) *goPackage {
	pkg := &goPackage{PackageSource: source, version: source.Name}
	pkg.inPlace = im.isOwn(pkg)
	var err error
	if pkg.markers, err = kubebuilder.ParseMarkers(source.Markers, markers.DescribesPackage); err != nil {
		im.diags.Errorf(im.diagPos(source.Fset.Position(source.Files[0].Package)), codeSource, "%v", err)
	}
	for _, marker := range pkg.markers.Known {
		switch value, _ := marker.Value.(string); marker.Name {
		case "groupName":
			pkg.group = value
		case "versionName":
			pkg.version = value
		}
	}
	// Source order, which is the order of the files' names, reads best in the spec.
	byPosition := func(a, b *typereader.TypeSource) int {
		return cmp.Compare(a.Pos(), b.Pos())
	}
	for _, declared := range slices.SortedFunc(maps.Values(source.Specs), byPosition) {
		t := &goType{Decl: im.loader.Describe(source.Path, declared.Name.Name), pkg: pkg, source: declared}
		// Describe has recorded an error in them as the type's problem.
		t.markers, _ = kubebuilder.ParseMarkers(declared.Markers, markers.DescribesType)
		if t.isWideIntOrString() {
			t.role = implied
		} else if t.fitsSpec() {
			t.role = namedType
		}
		pkg.types, im.types[t.id()] = append(pkg.types, t), t
	}
	return pkg
}

// fitsSpec reports whether a spec can declare the type as it is. It can declare an alias only of a named type.
// A copy of another module's type has no methods, and so would lose a JSON form of its own.
func (t *goType) fitsSpec() bool {
	expr, _ := spec.ParseType(t.Schema.Get("type").String())
	return token.IsExported(t.Name) && t.Problem == "" && t.Irregular == "" && !t.markers.Has("kubebuilder:skipversion") &&
		(t.pkg.inPlace || !t.Opaque) &&
		(!t.source.Assign.IsValid() || expr.Qualifier != "" && len(expr.Collections) == 0)
}

// isPartOfAPI reports whether a type that no kind uses still belongs to the API, and is not a helper such as a
// webhook's.
func (t *goType) isPartOfAPI() bool {
	optsOut := func(m kubebuilder.Marker) bool {
		return m.Text == "+kubebuilder:object:generate=false"
	}
	if slices.ContainsFunc(t.source.Markers, optsOut) {
		return false
	}
	return t.pkg.Types[t.Name] != nil && t.pkg.Types[t.Name].Methods["DeepCopyInto"] != nil ||
		slices.ContainsFunc(t.pkg.types, func(other *goType) bool { return other.used && other.source.File == t.source.File })
}

// findKinds follows controller-gen, which takes every struct with TypeMeta and ObjectMeta for a kind.
// It leaves out templates that only look like one: those are no runtime.Object, and are fields of other types.
func (im *importer) findKinds(pkg *goPackage) {
	for _, t := range pkg.types {
		if _, isStruct := t.source.Type.(*ast.StructType); isStruct && t.couldBeKind() && (t.isObject() || !im.isField(t)) {
			im.makeKind(t)
		}
	}
	if kinds := pkg.kinds(); len(kinds) > 0 && pkg.group == "" {
		im.diags.Errorf(im.diagPos(kinds[0].position()), codeSource, "package %s has kinds and names no API group", pkg.Path).
			WithHint("put `// +groupName=example.com` above its package clause")
	}
}

// findRedefinedKinds finds the versions of a kind that are written as `type Gateway v1.Gateway`.
func (im *importer) findRedefinedKinds(pkg *goPackage) {
	for _, t := range pkg.types {
		hasKind := func(other *goPackage) bool {
			sibling := im.types[other.id(t.Name)]
			return other.group == pkg.group && sibling != nil && sibling.role == kindType
		}
		if t.couldBeKind() && slices.ContainsFunc(im.packages, hasKind) {
			im.makeKind(t)
		}
	}
}

func (t *goType) couldBeKind() bool {
	return token.IsExported(t.Name) && t.embeds(model.TypeMeta) && t.embeds(model.ObjectMeta) &&
		!t.pkg.markers.Has("kubebuilder:skip") && !t.markers.Has("kubebuilder:skipversion")
}

func (im *importer) makeKind(t *goType) {
	t.role = kindType
	if list := im.listOf(t); list != nil {
		list.role = implied
	}
}

// listOf returns a kind's list type, or nil.
func (im *importer) listOf(kind *goType) *goType {
	if list := im.types[kind.pkg.id(kind.Name+"List")]; list != nil && list.embeds(model.TypeMeta) {
		return list
	}
	return nil
}

func (t *goType) embeds(id string) bool {
	typ := t.pkg.Types[t.Name]
	return !t.source.Assign.IsValid() && typ != nil && slices.ContainsFunc(typ.Members, func(member types.Member) bool {
		return member.Embedded && member.Type.Name.String() == id && reflect.StructTag(member.Tags).Get("json") != "-"
	})
}

func (t *goType) isObject() bool {
	return t.pkg.Types[t.Name].Methods["DeepCopyObject"] != nil ||
		slices.ContainsFunc(t.source.Markers, func(m kubebuilder.Marker) bool {
			return strings.HasPrefix(m.Text, "+kubebuilder:object:root")
		})
}

// isField reports whether a type other than its list holds t.
func (im *importer) isField(t *goType) bool {
	for _, other := range im.types {
		if other != im.listOf(t) && slices.Contains(references(other.Schema), t.id()) {
			return true
		}
	}
	return false
}

// use marks what a kind is made of, and reports each part that has no schema.
func (im *importer) use(t *goType) {
	if t == nil || t.used || t.isWideIntOrString() {
		return
	}
	t.used = true
	if t.Problem != "" {
		im.diags.Errorf(im.diagPos(cmp.Or(t.ProblemPos, t.position())), codeSource, "%s has no schema: %s", t.Name, t.Problem)
	}
	for _, id := range references(t.Schema) {
		im.use(im.types[id])
	}
}

// references lists the named types that a schema is made of on the wire.
func references(schema *yamldoc.Node) []types.Name {
	var ids []types.Name
	specwrite.Walk(schema, func(node *yamldoc.Node) {
		if expr, err := spec.ParseType(node.Get("type").String()); err == nil && expr.Qualifier != "" {
			ids = append(ids, types.Name{Package: expr.Qualifier, Name: expr.Name})
		}
	})
	return ids
}
