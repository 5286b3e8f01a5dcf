package fromgo

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// role is what becomes of a Go type.
type role int

const (
	// handWritten types stay Go source: no spec can declare them.
	handWritten role = iota
	namedType
	kindType
	// implied types are generated without an entry in the spec, as a kind's list is.
	implied
)

// goPackage is a package to import.
type goPackage struct {
	*typereader.PackageSource
	group, version string
	markers        kubebuilder.MarkerSet
	// outDir is where the generated package goes, from the spec's directory. Unless inPlace, that is not where it is now.
	outDir, importPath string
	inPlace            bool
	// files include the package's own tests.
	files    []*goFile
	types    []*goType
	document *yamldoc.Node
	// reserved has the names that were chosen for new constants and files.
	reserved map[string]bool
	// constants has the names of those that are in the spec.
	constants map[string]bool
	model     *model.Package
}

// goType is a type of a package to import.
type goType struct {
	*typereader.Decl
	pkg     *goPackage
	source  *typereader.TypeSource
	markers kubebuilder.MarkerSet
	role    role
	// used is set if the type is a kind or part of one.
	used bool
	// unapproved is set for a kind that was given the approval annotation.
	unapproved bool
	// node is the type's entry in the spec, and model what that resolves to.
	node  *yamldoc.Node
	model *model.Type
}

func (t *goType) id() types.Name { return types.Name{Package: t.pkg.Path, Name: t.Name} }

func (t *goType) inSpec() bool { return t.role == namedType || t.role == kindType }

func (t *goType) position() token.Position { return t.pkg.Fset.Position(t.source.Name.Pos()) }

// specName is the type's key in the spec. Only an ejected kind can have another name there.
func (t *goType) specName() string {
	if t.role == kindType {
		return cmp.Or(t.markers.Remainder.Get("kind").String(), t.Name)
	}
	return t.Name
}

func (p *goPackage) id(name string) types.Name { return types.Name{Package: p.Path, Name: name} }

func (p *goPackage) declares(name string) bool {
	return p.Specs[name] != nil || p.Constants[name] != nil || p.Variables[name] != nil || p.Functions[name] != nil
}

// isQualifier reports whether a function has the signature of the usual Kind and Resource helpers.
func isQualifier(function *types.Type) bool {
	signature := function.Underlying.Signature
	return len(signature.Parameters) == 1 && len(signature.Results) == 1 &&
		strings.HasPrefix(signature.Results[0].Type.Name.Name, "Group")
}

func (p *goPackage) specTypes() []*goType {
	return slices.DeleteFunc(slices.Clone(p.types), func(t *goType) bool { return !t.inSpec() })
}

func (p *goPackage) kinds() []*goType {
	return slices.DeleteFunc(slices.Clone(p.types), func(t *goType) bool { return t.role != kindType })
}
