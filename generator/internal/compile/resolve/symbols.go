package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/naming"
)

// structMethods may be generated for any struct, and rootMethods make a kind a client.Object.
var (
	structMethods = []string{"DeepCopy", "DeepCopyInto", "MarshalJSON", "UnmarshalJSON"}
	rootMethods   = strings.Fields(`DeepCopyObject GetObjectKind GetObjectMeta TypeMeta ObjectMeta`)
	metaAccessors = strings.Fields(`Namespace Name GenerateName UID ResourceVersion Generation SelfLink CreationTimestamp DeletionTimestamp
		DeletionGracePeriodSeconds Labels Annotations Finalizers OwnerReferences ManagedFields`)
)

func isReserved(goName string, inRoot bool) bool {
	isAccessor := (strings.HasPrefix(goName, "Get") || strings.HasPrefix(goName, "Set")) && slices.Contains(metaAccessors, goName[len("Get"):])
	return slices.Contains(structMethods, goName) || inRoot && (isAccessor || slices.Contains(rootMethods, goName))
}

func fieldName(property string, inRoot bool) string {
	name := naming.Exported(property)
	if isReserved(name, inRoot) {
		return name + "Field"
	}
	return name
}

// symbol is a Go name's owner.
type symbol struct {
	what string
	// pos is zero for a name that kindsmith needs for itself.
	pos diag.Pos
	// fix has no Value yet. It is nil where the name cannot be overridden.
	fix    *diag.Fix
	suffix string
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
	place := ""
	if other.pos.File != "" {
		place = " at " + other.pos.String()
	}
	d := t.diags.Errorf(owner.pos, diag.NameClash, "%s and %s%s would both be %s in Go", owner.what, other.what, place, name)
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

func (r *resolver) checkSymbols() {
	for _, u := range r.units {
		table := symbolTable{map[string]symbol{}, r.diags}
		if u.Group != "" {
			table.reserve("a generated name", "GroupName", "GroupVersion", "SchemeGroupVersion", "SchemeBuilder", "AddToScheme", "RegisterDefaults", "TestGeneratedKindsAreRegistered")
			for _, helper := range []string{"Kind", "Resource"} {
				if !slices.Contains(u.Omit, helper) {
					table.reserve("a generated function (`go: {omit: ["+helper+"]}` on the document leaves it out)", helper)
				}
			}
		}
		if u.wideIntOrString != nil {
			table.reserve("a generated type", model.WideIntOrString)
		}
		addTypes(table, u)
		for _, typ := range u.Types {
			for _, constant := range typ.Constants {
				text := constantText(constant.Value)
				table.add(constant.Name, symbol{fmt.Sprintf("the value %q", text), constant.Pos, &diag.Fix{Pos: typ.Pos, Key: []string{"enumNames", text}}, "Value"})
			}
			r.checkFieldNames(typ)
		}
	}
}

// addTypes adds kinds first and inline types last, so that a clash is mended where it costs least.
func addTypes(table symbolTable, u *unit) {
	for _, kind := range u.Kinds {
		typ := kind.Type
		table.add(typ.Name, symbol{"the kind " + typ.SpecName, typ.Pos, &diag.Fix{Pos: typ.Pos, Key: []string{"name"}}, "Object"})
		for _, name := range []string{kind.ListName, typ.Name + "GVK", typ.Name + "GVR", "SetObjectDefaults_" + typ.Name, "SetObjectDefaults_" + kind.ListName} {
			table.add(name, symbol{what: "a generated name of the kind " + typ.SpecName, pos: typ.Pos})
		}
	}
	for _, typ := range u.Types {
		if typ.Kind == nil && !typ.Inline() && !typ.IsWideIntOrString() {
			table.add(typ.Name, symbol{"the type " + typ.SpecName, typ.Pos, &diag.Fix{Pos: typ.Pos, Key: []string{"name"}}, "Type"})
		}
	}
	for _, typ := range u.Types {
		if typ.Inline() {
			table.add(typ.Name, symbol{"an inline type", typ.Pos, &diag.Fix{Pos: typ.Pos, Key: []string{"typeName"}}, "Type"})
		}
	}
}

func (r *resolver) checkFieldNames(typ *model.Type) {
	fields := typ.Schema.Go().Fields
	if len(fields) == 0 {
		return
	}
	table := symbolTable{make(map[string]symbol, len(fields)), r.diags}
	if typ.KeepsUnknown {
		table.reserve("the field for unknown fields", model.UnknownFields)
	}
	for _, field := range fields {
		if field.Pos.File == "" || r.broken[field.Schema.Underlying()] && field.Embedded {
			continue
		}
		owner := symbol{fmt.Sprintf("the property %q", field.Name), field.Pos, &diag.Fix{Pos: field.Pos, Key: []string{"name"}}, "Field"}
		if field.Embedded {
			owner = symbol{what: "the embedded " + field.GoName, pos: field.Pos}
		}
		if isReserved(field.GoName, typ.Kind != nil) {
			table.reserve("a method or field that the type needs", field.GoName)
		}
		table.add(field.GoName, owner)
		if field.Embedded && typ.Kind != nil {
			r.checkPromoted(field)
		}
	}
}

// checkPromoted reports a field of an embedded struct that would hide a method of the kind's metadata.
func (r *resolver) checkPromoted(embedded *model.Field) {
	for _, field := range embedded.Schema.Underlying().Fields {
		if isReserved(field.GoName, true) && !field.Embedded {
			r.diags.Errorf(field.Pos.Or(embedded.Pos), diag.NameClash, "the property %q would hide the method %s of the kind that embeds it at %s", field.Name, field.GoName, embedded.Pos).
				WithHint("add `go: {name: %sField}` here; the CRD stays as it is", field.GoName)
		}
	}
}
