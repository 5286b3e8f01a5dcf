// Package gonames takes a resolved model, and reports the Go names in it that would clash, each with an override
// that fixes the clash.
package gonames

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
)

// structMethods may be generated for any struct, and rootMethods make a kind a client.Object.
var (
	structMethods = []string{"DeepCopy", "DeepCopyInto", "MarshalJSON", "UnmarshalJSON"}
	rootMethods   = strings.Fields(`DeepCopyObject GetObjectKind GetObjectMeta TypeMeta ObjectMeta`)
	metaAccessors = strings.Fields(`Namespace Name GenerateName UID ResourceVersion Generation SelfLink
		CreationTimestamp DeletionTimestamp DeletionGracePeriodSeconds
		Labels Annotations Finalizers OwnerReferences ManagedFields`)
)

func isReserved(goName string, inRoot bool) bool {
	isAccessor := (strings.HasPrefix(goName, "Get") || strings.HasPrefix(goName, "Set")) &&
		slices.Contains(metaAccessors, goName[len("Get"):])
	return slices.Contains(structMethods, goName) || inRoot && (isAccessor || slices.Contains(rootMethods, goName))
}

// FieldName returns the default Go name of a property. inRoot is set for a property of a kind itself.
func FieldName(property string, inRoot bool) string {
	name := naming.Exported(property)
	if isReserved(name, inRoot) {
		return name + "Field"
	}
	return name
}

// symbol is what a Go name stands for.
type symbol struct {
	what string
	// pos is zero for a name that kindsmith needs for itself.
	pos diag.Pos
	// fix has no Value yet. It is nil where the name cannot be overridden.
	fix *diag.Fix
	// suffix is added to the name to suggest a free one.
	suffix string
}

// overridable returns a symbol that can be renamed with a key under `go`.
func overridable(what string, pos diag.Pos, key, suffix string) symbol {
	return symbol{what, pos, &diag.Fix{Pos: pos, Key: []string{key}}, suffix}
}

// symbolTable is one scope of Go names.
type symbolTable struct {
	owners map[string]symbol
	diags  *diag.List
}

func (t symbolTable) reserve(what string, names ...string) {
	for _, name := range names {
		t.owners[name] = symbol{what: what}
	}
}

func (t symbolTable) add(name string, owner symbol) {
	other, taken := t.owners[name]
	if !taken {
		t.owners[name] = owner
		return
	}
	if owner.fix == nil && other.fix != nil {
		owner, other, t.owners[name] = other, owner, owner
	}
	where := ""
	if other.pos.File != "" {
		where = " at " + other.pos.String()
	}
	d := t.diags.Errorf(owner.pos, diag.NameClash,
		"%s and %s%s would both be %s in Go", owner.what, other.what, where, name)
	if owner.fix == nil {
		d.WithHint("rename one with `go: {name}` on its kind or type")
		return
	}
	d.Fix = owner.fix
	for d.Fix.Value = name; t.owners[d.Fix.Value].what != ""; {
		d.Fix.Value += owner.suffix
	}
	t.reserve("an override", d.Fix.Value)
	override := d.Fix.Key[0] + ": " + d.Fix.Value
	if len(d.Fix.Key) > 1 {
		override = fmt.Sprintf("%s: {%q: %s}", d.Fix.Key[0], d.Fix.Key[1], d.Fix.Value)
	}
	d.WithHint("add `go: {%s}` here; the CRD stays as it is", override)
}

// Check reports the clashes in each generated package and in each of its structs.
func Check(api *model.API, diags *diag.List) {
	for _, p := range api.Packages {
		table := symbolTable{map[string]symbol{}, diags}
		if p.Group != "" {
			table.reserve("a generated name", "GroupName", "GroupVersion", "SchemeGroupVersion", "SchemeBuilder",
				"AddToScheme", "TestGeneratedKindsAreRegistered")
			for _, helper := range []string{"Kind", "Resource", "RegisterDefaults"} {
				if !slices.Contains(p.Omit, helper) {
					table.reserve("a generated function (`go: {omit: ["+helper+"]}` on the document leaves it out)", helper)
				}
			}
		}
		if slices.ContainsFunc(p.Types, (*model.Type).IsWideIntOrString) {
			table.reserve("a generated type", model.WideIntOrString)
		}
		addTypes(table, p)
		for _, typ := range p.Types {
			for _, constant := range typ.Constants {
				text := model.ConstantText(constant.Value)
				fix := &diag.Fix{Pos: typ.Pos, Key: []string{"enumNames", text}}
				table.add(constant.Name, symbol{fmt.Sprintf("the value %q", text), constant.Pos, fix, "Value"})
			}
			for _, constant := range slices.Concat(typ.Conditions, typ.Reasons) {
				table.add(constant.Name, symbol{what: fmt.Sprintf("the known %q", constant.Value), pos: constant.Pos})
			}
			checkFieldNames(typ, diags)
		}
	}
}

// addTypes adds kinds first and inline types last, so that a clash is fixed where it costs least.
func addTypes(table symbolTable, p *model.Package) {
	for _, kind := range p.Kinds {
		typ := kind.Type
		table.add(typ.Name, overridable("the kind "+typ.SpecName, typ.Pos, "name", "Object"))
		generated := []string{
			kind.ListName, typ.Name + "GVK", typ.Name + "GVR",
			"SetObjectDefaults_" + typ.Name, "SetObjectDefaults_" + kind.ListName,
		}
		for _, name := range generated {
			table.add(name, symbol{what: "a generated name of the kind " + typ.SpecName, pos: typ.Pos})
		}
	}
	for _, typ := range p.Types {
		if typ.PartialOf != nil {
			table.add(typ.Name, symbol{what: "the partial copy of " + typ.PartialOf.Name, pos: typ.Pos})
		} else if typ.Kind == nil && !typ.Inline() && !typ.IsWideIntOrString() {
			table.add(typ.Name, overridable("the type "+typ.SpecName, typ.Pos, "name", "Type"))
		}
	}
	for _, typ := range p.Types {
		if typ.Inline() {
			table.add(typ.Name, overridable("an inline type", typ.Pos, "typeName", "Type"))
		}
	}
}

func checkFieldNames(typ *model.Type, diags *diag.List) {
	fields := typ.Schema.Go().Fields
	if len(fields) == 0 {
		return
	}
	table := symbolTable{make(map[string]symbol, len(fields)), diags}
	if typ.KeepsUnknown {
		table.reserve("the field for unknown fields", model.UnknownFields)
	}
	if typ.Kind != nil && typ.Kind.ConditionsPath() != nil {
		table.reserve("a method for the known conditions", "GetConditions", "SetConditions")
	}
	for _, field := range fields {
		if field.Pos.File == "" || field.Schema.Underlying().Broken && field.Embedded {
			continue
		}
		owner := overridable(fmt.Sprintf("the property %q", field.Name), field.Pos, "name", "Field")
		if field.Embedded {
			owner = symbol{what: "the embedded " + field.GoName, pos: field.Pos}
		}
		if isReserved(field.GoName, typ.Kind != nil) {
			table.reserve("a method or field that the type needs", field.GoName)
		}
		table.add(field.GoName, owner)
		if field.Embedded && typ.Kind != nil {
			checkPromoted(field, diags)
		}
	}
}

// checkPromoted reports a field of an embedded struct that would hide a method of the kind's metadata.
func checkPromoted(embedded *model.Field, diags *diag.List) {
	for _, field := range embedded.Schema.Underlying().Fields {
		if isReserved(field.GoName, true) && !field.Embedded {
			diags.Errorf(field.Pos.Or(embedded.Pos), diag.NameClash,
				"the property %q would hide the method %s of the kind that embeds it at %s", field.Name, field.GoName,
				embedded.Pos).
				WithHint("add `go: {name: %sField}` here; the CRD stays as it is", field.GoName)
		}
	}
}
