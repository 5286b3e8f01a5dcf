package resolve

import (
	"cmp"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// schemaReader turns the syntax of kinds and types into schemas, and links each type name to its type.
type schemaReader struct {
	keyReader
	*schemaIndex
	types     *typereader.Source
	externals externals
}

func newSchemaReader(keys keyReader, packages packageList, types *typereader.Source) *schemaReader {
	index := &schemaIndex{
		packages:        packages,
		kinds:           map[*model.Kind]spec.Block{},
		fields:          map[*model.Field]fieldSettings{},
		pointerElements: map[*model.Schema]*bool{},
	}
	return &schemaReader{keys, index, types, newExternals()}
}

// declareTypes gives every kind and named type its Type, so that schemas can refer to them in any order.
func (r *schemaReader) declareTypes() {
	for _, p := range r.packages {
		for _, d := range p.declarations {
			d.typ = &model.Type{
				Name: naming.TypeName(d.name), SpecName: d.name, Package: p.Package, Pos: d.pos, Schema: &model.Schema{},
			}
			for _, key := range []string{"name", "typeName"} {
				if node := d.node.Get("go", key); node.String() != "" {
					d.typ.Name = r.identifier(node, d.typ.Name)
				}
			}
			if !d.isKind {
				r.checkTypeName(d)
			}
		}
	}
}

func (r *schemaReader) checkTypeName(d *declaration) {
	expr, err := spec.ParseType(d.name)
	switch {
	case isBuiltin(d.name):
		r.diags.Errorf(d.pos, diag.InvalidName, "%q is a built-in type", d.name).WithHint("start the name with a capital")
	case err != nil || expr.Name != d.name:
		r.diags.Errorf(d.pos, diag.InvalidName, "%q cannot be the name of a type", d.name).
			WithHint("use letters and digits, as in BackupPolicy")
	}
}

func (r *schemaReader) readDeclarations() {
	for _, p := range r.packages {
		for _, d := range p.declarations {
			at := schemaContext{
				pkg: p, pos: d.pos, name: d.typ.Name, declares: d.typ, values: d.pointers != nil && !*d.pointers,
				omitEmpty: isSet(d.omitEmpty),
			}
			r.diags.Inherited(p.Version, p.States, func() {
				if d.isKind {
					r.readKind(d, at)
				} else {
					r.readType(d.node, at)
				}
			})
			d.typ.Schema.Guards = cmp.Or(d.typ.Schema.Guards, d.guards)
			p.collect(d.typ)
		}
		if p.wideIntOrString != nil {
			p.Types = append(p.Types, p.wideIntOrString)
		}
	}
}

// readType fills in the schema of a named type, to which others may already refer.
func (r *schemaReader) readType(node *yamldoc.Node, at schemaContext) {
	block := r.read(node, at)
	r.annotate(at.declares, block.Block("go"))
	r.fill(at.declares.Schema, block, at)
}

// collect lists a type, and then the types that are written inside it.
func (p *specPackage) collect(typ *model.Type) {
	p.Types = append(p.Types, typ)
	typ.Schema.Walk(func(s *model.Schema) {
		if s.Type != nil && s.Type.Inline() {
			p.collect(s.Type)
		}
	})
}
