package apipackage

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Defaulter is a function that fills in the defaults of one struct, through the pointer in.
type Defaulter struct {
	Name, Type, Body string
	// List is the Go name of the list type, for a kind.
	List string
}

func hasDefaults(pkg *model.Package) bool {
	found, seen := false, map[*model.Schema]bool{}
	for i := 0; i < len(pkg.Kinds) && !found && !pkg.Internal && !slices.Contains(pkg.Omit, "RegisterDefaults"); i++ {
		pkg.Kinds[i].Type.Schema.Reach(seen, func(s *model.Schema) { found = found || s.Keywords["default"].Value != nil })
	}
	return found
}

func defaultsData(pkg Package, diags *diag.List) any {
	d := &defaulting{file: pkg.file, diags: diags, names: map[visit]string{}, taken: map[string]bool{}}
	var objects []Defaulter
	for _, kind := range pkg.model.Kinds {
		d.pos = kind.Pos
		inside, _ := depths{}.enter(use(kind.Type))
		objects = append(objects, Defaulter{
			Name: "SetObjectDefaults_" + kind.Type.Name, Type: kind.Type.Name, List: kind.ListName,
			Body: d.body(kind.Type, inside),
		})
	}
	slices.Reverse(d.functions)
	return struct {
		Package
		Objects, Functions []Defaulter
		// Pointer and Decode name the helpers to declare, or are empty.
		Pointer, Decode string
	}{pkg, objects, d.functions, d.helper(gofile.PointerHelper), d.helper(gofile.DecodeHelper)}
}

// defaulting writes Go that does what the server's defaulting does: fill in what is absent, then go inside it.
type defaulting struct {
	file      *gofile.File
	diags     *diag.List
	functions []Defaulter
	// names has the function for each struct, or "" where there is nothing to do.
	names map[visit]string
	taken map[string]bool
	// pos is the last place in the spec on the way down, for an error in a type of another package.
	pos diag.Pos
}

// visit is a struct at some depth of the recursive types that it is part of.
type visit struct {
	*model.Type
	depths string
}

func (d *defaulting) helper(name string) string {
	if d.file.Calls(name) {
		return name
	}
	return ""
}

func (d *defaulting) function(t *model.Type, at depths) string {
	at = at.within(t)
	key := visit{t, at.key()}
	name, known := d.names[key]
	if known {
		return name
	}
	d.names[key] = ""
	if body := d.body(t, at); body != "" {
		name = "setDefaults_" + t.Name + at.suffix()
		if t.Package.ImportPath != d.file.Package.ImportPath {
			name = "setDefaults_" + d.file.ImportPackage(t.Package.Location) + "_" + t.Name + at.suffix()
		}
		for d.taken[name] {
			name += "_"
		}
		d.names[key], d.taken[name] = name, true
		d.functions = append(d.functions, Defaulter{Name: name, Type: d.file.Named(t), Body: body})
	}
	return name
}

func (d *defaulting) body(t *model.Type, at depths) string {
	code := d.file.Code()
	for _, field := range t.Schema.Go().Fields {
		d.pos = field.Pos.Or(d.pos)
		d.field(code, field, at)
	}
	return code.String()
}

func (d *defaulting) field(code *gofile.Code, field *model.Field, at depths) {
	s, name := field.Schema, "in."+field.GoName
	// An embedded struct was entered with its parent.
	inside, expanded := at, true
	if !field.Inline() {
		inside, expanded = at.enter(s)
	}
	defaulted := !field.Inline() && s.GoDefault() != nil
	if defaulted {
		d.fill(code, name, s, s)
	}
	switch {
	case !expanded || !d.hasWork(s, s, inside):
	case !defaulted && !s.Nilable() && field.OmitsZero():
		code.Block("if !"+d.isZero(name, s), func() { d.inside(code, name, s, s, inside) })
	case !defaulted && s.Pointer:
		code.Block("if "+name+" != nil", func() { d.inside(code, name, s, s, inside) })
	default:
		d.inside(code, name, s, s, inside)
	}
}

// fill gives an absent value its default. held has the Go type, and wire the keywords.
func (d *defaulting) fill(code *gofile.Code, name string, held, wire *model.Schema) {
	keyword := wire.Keyword("default")
	if !held.Nilable() && isZero(keyword.Value) && held.GoStructure() != nil {
		return
	}
	literal, err := d.file.Literal(held, keyword.Value)
	if err != nil {
		d.diags.Errorf(keyword.Pos.Or(d.pos), diag.InvalidValue, "the default cannot be set in Go: %v", err).
			WithHint("change the default, or choose another Go type with `go: {type}`")
	}
	code.Block("if "+d.isZero(name, held), func() { code.Line("%s = %s", name, literal) })
}

func isZero(value any) bool {
	return value == "" || value == false || jsonval.Equal(value, int64(0)) || jsonval.Equal(value, jsonval.Object{})
}

// isZero prints the test for a value that stands for an absent one.
func (d *defaulting) isZero(name string, s *model.Schema) string {
	switch {
	case s.Nilable():
		return name + " == nil"
	case s.IsGoStruct():
		return fmt.Sprintf("%s.ValueOf(%s).IsZero()", d.file.Import("reflect"), name)
	case s.GoStructure().Basic == "bool":
		return "!" + name
	case s.GoStructure().Basic == "string":
		return name + ` == ""`
	}
	return name + " == 0"
}

// hasWork reports whether there are defaults inside a value, where Go holds it in the shape that the schema has.
func (d *defaulting) hasWork(held, wire *model.Schema, at depths) bool {
	structure := held.GoStructure()
	switch {
	case structure == nil || structure.Shape != wire.Underlying().Shape || structure.Shape == model.Leaf:
		return false
	case structure.Shape == model.Struct:
		return structure == wire.Underlying() && held.GoNamed() != nil && d.function(held.GoNamed(), at) != ""
	}
	inside, expanded := at.enter(wire.Element())
	if replacesNull(structure.Elem, wire.Element()) {
		return true
	}
	if !expanded {
		return len(defaultedKeys(structure.Elem, wire)) > 0
	}
	return d.hasWork(structure.Elem, wire.Element(), inside)
}

// defaultedKeys lists the keys of a list map that have a default. The CRD has them also below the last level.
func defaultedKeys(held, list *model.Schema) []*model.Field {
	var keys []*model.Field
	for _, name := range list.ListKeys() {
		if key := list.Element().Property(name); key != nil && key.Schema.GoDefault() != nil &&
			held.GoStructure() == list.Element().Underlying() {
			keys = append(keys, key)
		}
	}
	return keys
}

// replacesNull reports whether the server puts a default in the place of a null element, and Go can tell one.
func replacesNull(held, wire *model.Schema) bool {
	return held.Nilable() && wire.GoDefault() != nil && !wire.Flag("nullable")
}

// inside fills in the defaults inside a value that is present.
func (d *defaulting) inside(code *gofile.Code, name string, held, wire *model.Schema, at depths) {
	if held.Pointer {
		name = gofile.Deref(name)
	}
	structure := held.GoStructure()
	if structure.Shape == model.Struct {
		code.Line("%s(%s)", d.function(held.GoNamed(), at), gofile.Address(name))
		return
	}
	code.Scope(func() {
		if structure.Shape == model.List {
			i := code.Local("i")
			code.Block(fmt.Sprintf("for %s := range %s", i, name), func() {
				d.element(code, gofile.Index(name, i), structure.Elem, wire, at)
			})
			return
		}
		key, value := code.Local("key"), code.Local("value")
		if structure.Elem.Nilable() && !replacesNull(structure.Elem, wire.Element()) {
			code.Block(fmt.Sprintf("for _, %s := range %s", value, name), func() {
				d.element(code, value, structure.Elem, wire, at)
			})
			return
		}
		code.Block(fmt.Sprintf("for %s, %s := range %s", key, value, name), func() {
			d.element(code, value, structure.Elem, wire, at)
			code.Line("%s = %s", gofile.Index(name, key), value)
		})
	})
}

func (d *defaulting) element(code *gofile.Code, name string, held, collection *model.Schema, at depths) {
	wire := collection.Element()
	replaced := replacesNull(held, wire)
	if replaced {
		d.fill(code, name, held, wire)
	}
	at, expanded := at.enter(wire)
	keys := defaultedKeys(held, collection)
	if expanded && !d.hasWork(held, wire, at) || !expanded && len(keys) == 0 {
		return
	}
	fill := func() {
		if expanded {
			d.inside(code, name, held, wire, at)
			return
		}
		for _, key := range keys {
			d.fill(code, gofile.Select(name, key.GoName), key.Schema, key.Schema)
		}
	}
	if held.Pointer && !replaced {
		code.Block("if "+name+" != nil", fill)
	} else {
		fill()
	}
}
