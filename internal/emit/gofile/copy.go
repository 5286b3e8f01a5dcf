package gofile

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
)

// IsPlain reports whether an assignment copies all of a field or element.
func (f *File) IsPlain(s *model.Schema) bool { return !s.Pointer && f.isPlainValue(s) }

func (f *File) isPlainValue(s *model.Schema) bool {
	named := s.GoNamed()
	switch {
	case named == nil:
		return f.isPlainStructure(s.GoStructure())
	case named.Package.External:
		return named.Copy == model.CopyAssign
	}
	plain, known := f.plain[named]
	if !known {
		plain = named.Opaque || !named.KeepsUnknown && f.isPlainStructure(named.Schema.Go())
		f.plain[named] = plain
	}
	return plain
}

func (f *File) isPlainStructure(s *model.Schema) bool {
	if s.Shape == model.Struct {
		return !slices.ContainsFunc(s.Fields, func(field *model.Field) bool { return !f.IsPlain(field.Schema) })
	}
	return s.Shape == model.Leaf && s.Basic != "[]byte"
}

// HasCopyMethods reports whether kindsmith gives a type DeepCopy and DeepCopyInto. As with controller-gen,
// a struct has them on its pointer, and a slice or map on its value.
func HasCopyMethods(t *model.Type) bool {
	return !t.Package.External && !t.IsAlias() && (t.Opaque || t.Schema.IsGoStruct() || t.Schema.IsGoCollection())
}

// Copy adds statements that make out a deep copy of in. Both are addressable and have the Go type of s,
// and out is zero or a shallow copy of in. Nil stays apart from empty.
func (c *Code) Copy(out, in string, s *model.Schema) {
	(&copier{Code: c}).copy(out, in, s)
}

// CopyInside is Copy for the body of a type's own DeepCopyInto.
func (c *Code) CopyInside(out, in string, t *model.Type) {
	if t.Opaque {
		c.Line("%s = %s", out, in)
		return
	}
	(&copier{Code: c}).inside(out, in, t)
}

type copier struct {
	*Code
	// closures has the local function that copies each recursive type that lacks a method.
	closures map[*model.Type]string
}

func (c *copier) copy(out, in string, s *model.Schema) {
	if !s.Pointer {
		c.value(out, in, s)
	} else if expression := c.expression(in, s); expression != "" {
		c.Line("%s = %s", out, expression)
	} else {
		c.Block("if "+in+" != nil", func() {
			c.Line("%s = new(%s)", out, c.ValueType(s))
			c.value(Deref(out), Deref(in), s)
		})
	}
}

// expression returns a copy of a field or element as one expression, or "" if it takes statements.
func (c *copier) expression(in string, s *model.Schema) string {
	if !s.Pointer {
		return c.valueExpression(in, s)
	}
	if named := s.GoNamed(); named != nil && HasCopyMethods(named) && s.IsGoStruct() {
		return Select(in, "DeepCopy()")
	}
	return ""
}

func (c *copier) valueExpression(in string, s *model.Schema) string {
	named, structure := s.GoNamed(), s.GoStructure()
	switch {
	case c.isPlainValue(s):
		return in
	case named != nil && named.Copy == model.CopyMethod:
		return ""
	case named != nil && named.Copy == model.CopyClone:
		return c.Import("slices") + ".Clone(" + in + ")"
	case named != nil && HasCopyMethods(named) && s.IsGoCollection():
		return Select(in, "DeepCopy()")
	case structure == nil:
		return ""
	}
	return c.clone(in, structure)
}

// clone copies a collection of plain values, and returns "" for anything else.
func (c *copier) clone(in string, structure *model.Schema) string {
	switch {
	case structure.Basic == "[]byte", structure.Shape == model.List && c.IsPlain(structure.Elem):
		return c.Import("slices") + ".Clone(" + in + ")"
	case structure.Shape == model.Map && c.IsPlain(structure.Elem):
		return c.Import("maps") + ".Clone(" + in + ")"
	}
	return ""
}

func (c *copier) value(out, in string, s *model.Schema) {
	if expression := c.valueExpression(in, s); expression != "" {
		c.Line("%s = %s", out, expression)
		return
	}
	switch named := s.GoNamed(); {
	case named == nil:
		c.collection(out, in, c.ValueType(s), s.GoStructure())
	case named.Copy == model.CopyMethod && s.IsGoCollection():
		// The method that deepcopy-gen writes turns nil into empty.
		c.Block("if "+in+" != nil", func() { c.Line("%s(%s)", Select(in, "DeepCopyInto"), Address(out)) })
	case named.Copy == model.CopyMethod || named.Opaque || HasCopyMethods(named):
		c.Line("%s(%s)", Select(in, "DeepCopyInto"), Address(out))
	case c.closures[named] != "":
		c.Line("%s(%s, %s)", c.closures[named], Address(in), Address(out))
	case reaches(named.Schema.Go(), named, map[*model.Type]bool{}):
		c.recursive(out, in, named)
	default:
		c.inside(out, in, named)
	}
}

func (c *copier) inside(out, in string, t *model.Type) {
	structure := t.Schema.Go()
	if structure.Shape != model.Struct {
		if c.isPlainStructure(structure) {
			c.Line("%s = %s", out, in)
		} else if expression := c.clone(in, structure); expression != "" {
			c.Line("%s = %s", out, expression)
		} else {
			c.collection(out, in, c.Named(t), structure)
		}
		return
	}
	c.Line("%s = %s", out, in)
	for _, field := range structure.Fields {
		if !c.IsPlain(field.Schema) {
			c.copy(Select(out, field.GoName), Select(in, field.GoName), field.Schema)
		}
	}
	if t.KeepsUnknown {
		c.copy(Select(out, model.UnknownFields), Select(in, model.UnknownFields), model.UnknownFieldsSchema)
	}
}

func (c *copier) collection(out, in, typeName string, s *model.Schema) {
	c.Block("if "+in+" != nil", func() {
		c.Line("%s = make(%s, len(%s))", out, typeName, in)
		if s.Shape == model.List {
			i := c.Local("i")
			c.Block(fmt.Sprintf("for %s := range %s", i, in), func() { c.copy(Index(out, i), Index(in, i), s.Elem) })
			return
		}
		key, value := c.Local("key"), c.Local("value")
		c.Block(fmt.Sprintf("for %s, %s := range %s", key, value, in), func() {
			copied := c.expression(value, s.Elem)
			if copied == "" {
				copied = c.Local("copied")
				c.Line("var %s %s", copied, c.Type(s.Elem))
				c.copy(copied, value, s.Elem)
			}
			c.Line("%s = %s", Index(out, key), copied)
		})
	})
}

// recursive copies a type of another package that contains itself and has no method, through a local function.
func (c *copier) recursive(out, in string, t *model.Type) {
	if c.closures == nil {
		c.closures = map[*model.Type]string{}
	}
	c.Block("", func() {
		name, signature := c.Local("copy"+t.Name), fmt.Sprintf("func(in, out *%s)", c.Named(t))
		c.closures[t] = name
		c.Line("var %s %s", name, signature)
		c.Block(name+" = "+signature, func() { c.inside("*out", "*in", t) })
		c.Line("%s(%s, %s)", name, Address(in), Address(out))
		delete(c.closures, t)
	})
}

// reaches reports whether copying a structure step by step comes to target.
func reaches(structure *model.Schema, target *model.Type, seen map[*model.Type]bool) bool {
	return slices.ContainsFunc(structure.Children(), func(child *model.Schema) bool {
		named := child.GoNamed()
		if named == nil {
			return reaches(child.GoStructure(), target, seen)
		}
		if named == target || seen[named] || named.Opaque || named.Copy != model.CopyStructure || !named.Package.External {
			return named == target
		}
		seen[named] = true
		return reaches(named.Schema.Go(), target, seen)
	})
}
