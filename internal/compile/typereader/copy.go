package typereader

import (
	"go/token"
	"reflect"
	"slices"

	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/model"
)

func (l *Loader) copyMode(typ *types.Type, opaque bool) model.CopyMode {
	method := typ.Methods["DeepCopyInto"]
	switch {
	case l.isPlain(typ):
		return model.CopyAssign
	case method != nil && method.Signature != nil && len(method.Signature.Parameters) == 1 &&
		len(method.Signature.Results) == 0:
		return model.CopyMethod
	case opaque && typ.Underlying != nil && typ.Underlying.Kind == types.Slice && l.isPlain(typ.Underlying.Elem):
		return model.CopyClone
	case opaque, slices.ContainsFunc(typ.Members, func(m types.Member) bool { return isHidden(m) && !l.isPlain(m.Type) }):
		return model.CopyNone
	}
	return model.CopyStructure
}

// isPlain reports whether an assignment copies all of a value. gengo's IsAssignable knows nothing of arrays.
// A type that a spec generates is never plain: its file may be missing or out of date.
func (l *Loader) isPlain(typ *types.Type) bool {
	if l.isGenerated(typ.Name) {
		return false
	}
	switch typ.Kind {
	case types.Builtin:
		return true
	case types.Slice:
		return false
	case types.Alias:
		return l.isPlain(typ.Underlying)
	case types.Array:
		return l.isPlain(typ.Elem)
	case types.Struct:
		return !slices.ContainsFunc(typ.Members, func(member types.Member) bool { return !l.isPlain(member.Type) })
	}
	return typ.Name.Package == "" && basicTypes[typ.Name.Name] != ""
}

func isHidden(member types.Member) bool {
	return !token.IsExported(member.Name) || reflect.StructTag(member.Tags).Get("json") == "-"
}

// isUnknownFields recognises the field that generated structs keep preserved content in.
func isUnknownFields(member types.Member) bool {
	return member.Name == model.UnknownFields && isHidden(member) && member.Type.Kind == types.Map &&
		member.Type.Elem.Name.String() == model.RawExtension
}

// hasMethod reports whether a type has one of the methods, also by embedding.
func hasMethod(typ *types.Type, names ...string) bool {
	seen := map[*types.Type]bool{}
	var has func(*types.Type) bool
	has = func(typ *types.Type) bool {
		if typ.Kind == types.Pointer {
			typ = typ.Elem
		}
		if seen[typ] {
			return false
		}
		seen[typ] = true
		return slices.ContainsFunc(names, func(name string) bool { return typ.Methods[name] != nil }) ||
			slices.ContainsFunc(typ.Members, func(member types.Member) bool { return member.Embedded && has(member.Type) })
	}
	return has(typ)
}
