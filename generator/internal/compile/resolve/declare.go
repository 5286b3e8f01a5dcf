package resolve

import (
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/naming"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
)

// declareTypes gives every kind and named type its Type, so that schemas can refer to them in any order.
func (r *resolver) declareTypes() {
	for _, u := range r.units {
		for _, d := range u.declarations {
			d.typ = &model.Type{Name: naming.TypeName(d.name), SpecName: d.name, Package: u.Package, Pos: d.pos, Schema: &model.Schema{}}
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

func (r *resolver) checkTypeName(d *declaration) {
	expr, err := spec.ParseType(d.name)
	switch {
	case isBuiltin(d.name):
		r.diags.Errorf(d.pos, diag.InvalidName, "%q is a built-in type", d.name).WithHint("start the name with a capital")
	case err != nil || expr.Name != d.name:
		r.diags.Errorf(d.pos, diag.InvalidName, "%q cannot be the name of a type", d.name).WithHint("use letters and digits, as in BackupPolicy")
	}
}

// identifier reads a Go name that the spec states.
func (r *resolver) identifier(node *yamldoc.Node, fallback string) string {
	if node == nil {
		return fallback
	}
	if !naming.IsExported(node.Text) {
		r.diags.Errorf(node.Pos, diag.InvalidName, "%q is not an exported Go name", node.Text).WithHint("write %s", naming.Exported(node.Text))
		return fallback
	}
	return node.Text
}

func (r *resolver) readDeclarations() {
	for _, u := range r.units {
		for _, d := range u.declarations {
			at := site{unit: u, pos: d.pos, name: d.typ.Name, declares: d.typ, values: d.pointers != nil && !*d.pointers, omitEmpty: isSet(d.omitEmpty)}
			if d.isKind {
				r.readKind(d, at)
			} else {
				r.readType(d.node, at)
			}
			u.collect(d.typ)
		}
		if u.wideIntOrString != nil {
			u.Types = append(u.Types, u.wideIntOrString)
		}
	}
}

// readType fills in the schema of a named type, to which others may already refer.
func (r *resolver) readType(node *yamldoc.Node, at site) {
	block := r.read(node, at)
	r.annotate(at.declares, block.Block("go"))
	r.fill(at.declares.Schema, block, at)
}

// collect lists a type, and then the types that are written inside it.
func (u *unit) collect(typ *model.Type) {
	u.Types = append(u.Types, typ)
	typ.Schema.Walk(func(s *model.Schema) {
		if s.Type != nil && s.Type.Inline() {
			u.collect(s.Type)
		}
	})
}

// annotate reads what a `go` block adds to the comment of a type.
func (r *resolver) annotate(typ *model.Type, settings spec.Block) {
	typ.Markers, typ.Comment = r.markers(settings), settings.Text("comment")
}

func (r *resolver) markers(settings spec.Block) []string {
	var lines []string
	for _, node := range settings.Get("markers").Node.Elements() {
		line := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(node.Text), "//"))
		if line == "" || strings.ContainsFunc(line, func(c rune) bool { return unicode.IsControl(c) || c == '\uFEFF' }) {
			r.diags.Errorf(node.Pos, diag.InvalidValue, "a marker is one line of text").WithHint("write each as its own entry, such as +kubebuilder:skip")
			continue
		}
		line = "+" + strings.TrimPrefix(line, "+")
		if strings.Fields(line)[0] == "+build" {
			r.diags.Errorf(node.Pos, diag.InvalidValue, "+build is a build constraint, not a marker").WithHint("remove it")
			continue
		}
		lines = append(lines, line)
	}
	return lines
}
