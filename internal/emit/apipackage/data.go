package apipackage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/model"
)

// The exported fields and methods in this file are what users' templates see. docs/reference/templates.md lists them.

// Package is the data of a template for a package.
type Package struct {
	Name, ImportPath, Group, Version, Doc string
	Internal                              bool
	Markers                               []string

	api   *model.API
	model *model.Package
	file  *gofile.File
	plan  func() *markers.Plan
	opts  Options
}

// Kind is the data of a template for a kind.
type Kind struct {
	// Name and ListName are the Go types, and Kind and ListKind the names on the wire.
	Name, ListName, Kind, ListKind, Plural, Singular string
	Namespaced, Served, Storage                      bool
	Package                                          Package

	model *model.Kind
}

// Type is a declared type.
type Type struct {
	Name string
	markers.Comment
	// Underlying is the Go type of anything but a struct.
	Underlying string
	Alias      bool
	Fields     []Field
	Constants  []Constant
	// Kind is set for the root struct of a kind.
	Kind *Kind
}

// Field is a field of a struct.
type Field struct {
	Name, JSONName, Type, Tag string
	Doc                       string
	Markers                   []string
	Required, Embedded        bool
}

// Constant is a typed constant.
type Constant struct{ Name, Value, Doc string }

func newPackage(
	api *model.API, pkg *model.Package, file *gofile.File, plan func() *markers.Plan, opts Options,
) Package {
	lines := withOwn(markers.Package(pkg), pkg.Markers)
	if opts.Ejected {
		lines = append(lines, plan().PackageRemainder(pkg)...)
	}
	return Package{
		Name: pkg.Name, ImportPath: pkg.ImportPath, Group: pkg.Group, Version: pkg.Version, Doc: packageDoc(pkg),
		Internal: pkg.Internal, Markers: lines,
		api: api, model: pkg, file: file, plan: plan, opts: opts,
	}
}

func packageDoc(pkg *model.Package) string {
	var holds string
	switch {
	case pkg.Internal:
		return fmt.Sprintf("Package %s holds the internal types of the %s API.", pkg.Name, pkg.Group)
	case pkg.Group == "":
		holds = "types that API packages share"
	default:
		holds = fmt.Sprintf("the %s/%s API", pkg.Group, pkg.Version)
	}
	if strings.HasPrefix(pkg.Description, "Package ") {
		return pkg.Description
	}
	return strings.TrimSpace(fmt.Sprintf("Package %s holds %s.\n\n%s", pkg.Name, holds, pkg.Description))
}

// withOwn adds the author's marker lines to the planned ones.
func withOwn(planned, own []string) []string {
	return slices.Concat(planned, slices.DeleteFunc(slices.Clone(own), func(line string) bool {
		return slices.Contains(planned, line)
	}))
}

// Has reports whether the package is to have a helper function that `go: {omit}` can leave out.
func (p Package) Has(helper string) bool { return !slices.Contains(p.model.Omit, helper) }

// Registration names the tool whose types SchemeBuilder and GroupVersion are to have, or is empty.
func (p Package) Registration() string { return p.model.Registration }

// BuilderPackage is the import path of the package that has SchemeBuilder's type, or "" for apimachinery's.
func (p Package) BuilderPackage() string { return p.model.BuilderPackage() }

// GroupVersion is the name of the variable that has the type schema.GroupVersion.
func (p Package) GroupVersion() string { return p.model.GroupVersionName() }

// MetaTag returns the tag of a field that every kind or list has, given the usual one.
func (k Kind) MetaTag(field, usual string) string {
	tag := cmp.Or(k.model.MetaTags[field], usual)
	if k.Package.opts.Protobuf && protobufListTags[field] != "" && !strings.Contains(tag, "protobuf:") {
		tag += " " + protobufListTags[field]
	}
	return "`" + tag + "`"
}

// protobufListTags are those that a list needs to be encoded one item at a time.
var protobufListTags = map[string]string{
	"ListMeta": `protobuf:"bytes,1,opt,name=metadata"`, "Items": `protobuf:"bytes,2,rep,name=items"`,
}

// HasDefaults reports whether the package has RegisterDefaults.
func (p Package) HasDefaults() bool { return hasDefaults(p.model) }

// Kinds lists the package's kinds.
func (p Package) Kinds() []Kind {
	kinds := make([]Kind, len(p.model.Kinds))
	for i, kind := range p.model.Kinds {
		kinds[i] = p.kind(kind)
	}
	return kinds
}

func (p Package) kind(kind *model.Kind) Kind {
	resource := kind.Resource
	return Kind{
		Name: kind.Type.Name, ListName: kind.ListName, Kind: resource.Kind, ListKind: resource.ListKind,
		Plural: resource.Plural, Singular: resource.Singular, Namespaced: resource.Namespaced(),
		Served: kind.Served, Storage: kind.Storage, Package: p, model: kind,
	}
}

// Type is the kind's root struct.
func (k Kind) Type() Type { return k.Package.declaration(k.model.Type) }

// Types lists the types of types.go: each kind or named type, then its inline types.
func (p Package) Types() []Type {
	var types []Type
	for _, t := range p.model.Types {
		if !t.IsWideIntOrString() {
			types = append(types, p.declaration(t))
		}
	}
	return types
}

func (p Package) declaration(t *model.Type) Type {
	declared := Type{Name: t.Name, Comment: p.plan().Type(t), Alias: t.IsAlias()}
	if p.opts.Ejected {
		declared.Markers = slices.Concat(declared.Markers, p.plan().TypeRemainder(t))
	}
	declared.Doc, declared.Markers = withComment(declared.Doc, t.Comment), withOwn(declared.Markers, t.Markers)
	if t.Kind != nil {
		declared.Kind = new(p.kind(t.Kind))
	}
	structure := t.Schema.Go()
	if structure.Shape != model.Struct {
		declared.Underlying = p.file.ValueType(structure)
	}
	for _, field := range structure.Fields {
		declared.Fields = append(declared.Fields, p.field(field))
		if t.Kind != nil && field.Embedded && t.Kind.MetaTags[field.GoName] != "" {
			declared.Fields[len(declared.Fields)-1].Tag = declared.Kind.MetaTag(field.GoName, "")
		}
	}
	if t.KeepsUnknown {
		declared.Fields = append(declared.Fields, Field{
			Name: model.UnknownFields, Type: p.file.Type(model.UnknownFieldsSchema), Tag: "`json:\"-\"`",
			Doc: model.UnknownFields + " holds the fields that the schema preserves and does not name.",
		})
	}
	for _, constant := range t.Constants {
		if held := t.Schema.GoStructure(); held != nil {
			if value, ok := gofile.Scalar(held.Basic, constant.Value); ok {
				declared.Constants = append(declared.Constants, Constant{constant.Name, value, constant.Description})
			}
		}
	}
	return declared
}

func (p Package) field(field *model.Field) Field {
	comment := p.plan().Field(field)
	if p.opts.Ejected {
		comment.Markers = slices.Concat(comment.Markers, p.plan().FieldRemainder(field))
	}
	return Field{
		Name: field.GoName, JSONName: field.Name, Type: p.file.Type(field.Schema), Tag: structTag(field),
		Doc: withComment(comment.Doc, field.Comment), Markers: withOwn(comment.Markers, field.Markers),
		Required: field.Required, Embedded: field.Embedded,
	}
}

// withComment adds text to a doc comment where controller-gen does not read it: below a --- line, unless each line
// is a TODO.
func withComment(doc, text string) string {
	text = gofile.CommentText(text)
	if slices.ContainsFunc(slices.Collect(strings.Lines(text)), func(line string) bool {
		return !strings.HasPrefix(line, "TODO")
	}) {
		text = "---\n" + text
	}
	return strings.Trim(doc+"\n"+text, "\n")
}

// structTag prints a field's tag as a literal.
func structTag(field *model.Field) string {
	name := strings.Join(append([]string{field.Name}, field.JSONOptions...), ",")
	if name == "-" {
		// Alone, it would hide the field.
		name = "-,"
	}
	return gofile.Quote(strings.Join(append([]string{fmt.Sprintf("json:%q", name)}, field.Tags...), " "))
}
