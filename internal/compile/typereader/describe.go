package typereader

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/gengo/v2/types"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Describe returns the description of a declared type.
func (l *Loader) Describe(path, name string) *Decl {
	if known := Known(path, name); known != nil {
		return known
	}
	id := types.Name{Package: path, Name: name}
	if decl := l.decls[id]; decl != nil {
		return decl
	}
	// A type that is reached again while it is being described has no keywords yet.
	decl := &Decl{Name: name}
	l.decls[id] = decl
	if err := l.describe(id, decl); err != nil {
		decl.Problem, decl.Opaque, decl.Schema = err.Error(), true, nil
		if located, ok := errors.AsType[kubebuilder.SourceError](err); ok {
			decl.ProblemPos = located.Pos
		}
	}
	if typ := l.universe.Package(path).Types[name]; typ != nil {
		decl.Copy = l.copyMode(typ, decl.Opaque)
	} else if written := decl.Schema.Get("type").String(); model.Scalars[written].Type != "" && written != "bytes" {
		// gengo has no entry for an alias.
		decl.Copy = model.CopyAssign
	}
	return decl
}

// describer describes one declaration.
type describer struct {
	*Loader
	pkg    *PackageSource
	source *TypeSource
	decl   *Decl
}

// withPos gives an error a position, unless it has a closer one.
func withPos(err error, pos token.Position) error {
	if _, has := errors.AsType[kubebuilder.SourceError](err); has || err == nil {
		return err
	}
	return kubebuilder.SourceError{Err: err, Pos: pos}
}

// irregular notes that the schema does not show the type's Go structure.
func (d describer) irregular(format string, args ...any) {
	d.decl.Opaque, d.decl.Irregular = true, fmt.Sprintf(format, args...)
}

func (l *Loader) describe(id types.Name, decl *Decl) error {
	pkg, err := l.Source(id.Package)
	if err != nil {
		return err
	}
	source := pkg.Specs[id.Name]
	if source == nil {
		return fmt.Errorf("%s is not declared", id)
	}
	if source.TypeParams != nil {
		return errors.New("it is generic")
	}
	set, err := kubebuilder.ParseMarkers(source.Markers, markers.DescribesType)
	if err != nil {
		return err
	}
	d := describer{l, pkg, source, decl}
	if source.Assign.IsValid() {
		decl.Schema, err = d.alias(set)
	} else {
		decl.Schema, err = d.defined(pkg.Types[id.Name], set)
	}
	return err
}

// alias describes `type A = B`.
func (d describer) alias(set kubebuilder.MarkerSet) (*yamldoc.Node, error) {
	use, err := d.readUse(nil, d.source.Type)
	if err != nil {
		return nil, err
	}
	return use.node(d.source.Comment, set)
}

func (d describer) defined(typ *types.Type, set kubebuilder.MarkerSet) (*yamldoc.Node, error) {
	if typ == nil {
		return nil, errors.New("it does not type-check")
	}
	d.decl.KeepsUnknown = slices.ContainsFunc(typ.Members, isUnknownFields)
	d.decl.Opaque = !d.decl.KeepsUnknown && hasMethod(typ, "MarshalJSON", "UnmarshalJSON", "MarshalText")
	if node, err := d.selfMarshalled(typ, set); node != nil || err != nil {
		d.irregular("it has a JSON form of its own")
		return node, err
	}
	if _, ok := ast.Unparen(d.source.Type).(*ast.StructType); ok {
		if scalar := embeddedScalar(typ); scalar != "" {
			return nil, fmt.Errorf("it embeds %s, whose JSON methods read no object", scalar)
		}
		return d.structure(typ, set)
	}
	// gengo looks through every name on the way to the underlying type, so only the syntax shows the B of `type A B`.
	underlying := typ.Underlying
	if _, declared := d.writtenName(d.pkg, d.source.File, d.source.Type); declared {
		underlying = nil
	}
	use, err := d.readUse(underlying, d.source.Type)
	if err != nil {
		return nil, err
	}
	if set.Has(crdmarkers.K8sEnumTag) {
		set.Known = append(set.Known, kubebuilder.Parsed{Value: d.enumOf(typ)})
	}
	node, err := use.node(d.source.Comment, set)
	if err != nil || use.named.Name == "" {
		return node, err
	}
	return d.redefined(use.named, node)
}

// embeddedScalar returns the name of a library type such as metav1.Time from which a struct has its JSON form, or "".
func embeddedScalar(typ *types.Type) string {
	for _, member := range typ.Members {
		embedded := member.Type
		if embedded.Kind == types.Pointer {
			embedded = embedded.Elem
		}
		known := Known(embedded.Name.Package, embedded.Name.Name)
		if member.Embedded && known != nil && typ.Methods["UnmarshalJSON"] == nil &&
			(known.Schema.Get("type").String() == "string" || known.Schema.Get("anyOf") != nil) {
			return embedded.Name.String()
		}
	}
	return ""
}

// selfMarshalled describes a type that marshals itself. Only its markers tell its schema, so the result is nil
// unless they give it a type.
func (d describer) selfMarshalled(typ *types.Type, set kubebuilder.MarkerSet) (*yamldoc.Node, error) {
	var props apiextensionsv1.JSONSchemaProps
	if !hasMethod(typ, "MarshalJSON") {
		if !hasMethod(typ, "MarshalText") {
			return nil, nil
		}
		props.Type = "string"
	}
	own, _ := set.SchemaMarkers()
	if err := applyMarkers(&props, own); props.Type == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return keywordsOf(props)
}

// enumOf lists a type's constants, for +k8s:enum.
func (d describer) enumOf(typ *types.Type) crdmarkers.Enum {
	var values []string
	for _, constant := range d.pkg.Constants {
		if constant.Underlying == typ && constant.ConstValue != nil {
			values = append(values, *constant.ConstValue)
		}
	}
	slices.SortFunc(values, func(a, b string) int { return strings.Compare(a+`"`, b+`"`) })
	var enum crdmarkers.Enum
	for _, value := range slices.Compact(values) {
		enum = append(enum, value)
	}
	return enum
}

// redefined describes `type A B`, which has the structure of B and is another type. use has A's own keywords.
func (d describer) redefined(base types.Name, use *yamldoc.Node) (*yamldoc.Node, error) {
	other := d.Describe(base.Package, base.Name)
	if other.Schema == nil {
		return nil, fmt.Errorf("%s: %s", base, other.Problem)
	}
	if other.Opaque || other.Irregular != "" {
		d.decl.Opaque, d.decl.Irregular = d.decl.Opaque || other.Opaque, "it is defined as "+base.Name
	}
	if use.Get("type").String() != base.String() {
		return use, nil
	}
	node := other.Schema.Clone()
	if target, isAlias := aliased(node); isAlias {
		use.Set("type", text(target.String()))
		return d.redefined(target, use)
	}
	if rules := use.Get("validations"); rules != nil {
		rules.Items = append(rules.Items, node.Get("validations").Elements()...)
	}
	if settings := node.Get("go"); settings != nil {
		settings.Delete("markers")
		settings.Delete("comment")
	}
	use.Delete("type")
	mergeInto(node, use)
	return node, nil
}

// topLevel returns the keywords that a declared type has at its top, and whether it has no fields or elements.
func (l *Loader) topLevel(id types.Name) (props apiextensionsv1.JSONSchemaProps, isLeaf bool, err error) {
	node := l.Describe(id.Package, id.Name).Schema
	if node == nil {
		return props, false, nil
	}
	if target, isAlias := aliased(node); isAlias {
		return l.topLevel(target)
	}
	written := node.Get("type").String()
	isLeaf = node.Get("properties") == nil && !strings.Contains(written, "<")
	keywords := yamldoc.NewMapping()
	for _, pair := range node.Pairs {
		if key := longKey(pair.Key); key != "" {
			keywords.Set(key, pair.Value)
		}
	}
	data, _ := keywords.MarshalJSON()
	err = json.Unmarshal(data, &props)
	wireType, format := wireTypeOf(written, node.Get("properties") != nil)
	if props.Type = wireType; node.Get("format") == nil {
		props.Format = format
	}
	return props, isLeaf, err
}
