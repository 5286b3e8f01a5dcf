package fromgo

import (
	"go/ast"
	"go/token"
	gosyntax "go/types"
	"slices"
	"strconv"
	"strings"

	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// constant is a constant of a type of the spec.
type constant struct {
	name, description string
	owner             *goType
	value             any
}

// constants lists the package's constants that move into the spec, in the order of the source.
func (im *importer) constants(pkg *goPackage) []constant {
	var found []constant
	for _, file := range pkg.Files {
		for _, decl := range file.Decls {
			if block, ok := decl.(*ast.GenDecl); ok && block.Tok == token.CONST {
				found = append(found, im.blockConstants(pkg, block)...)
			}
		}
	}
	return found
}

func (im *importer) blockConstants(pkg *goPackage, block *ast.GenDecl) []constant {
	var found []constant
	whole := true
	for _, entry := range block.Specs {
		entry := entry.(*ast.ValueSpec)
		doc := entry.Doc
		if !block.Lparen.IsValid() {
			doc = block.Doc
		}
		description := strings.TrimSpace(doc.Text() + entry.Comment.Text())
		var own []constant
		for i, name := range entry.Names {
			if owner, value := im.constantValue(pkg, entry, i); value != nil && name.IsExported() {
				own = append(own, constant{name.Name, description, owner, value})
			}
		}
		// A spec has no place for a constant's markers, so such a constant stays in Go.
		if len(own) < len(entry.Names) || strings.Contains("\n"+description, "\n+") {
			whole, own = false, nil
		}
		found = append(found, own...)
	}
	// Taking entries out of a block that counts or repeats would change the values of the rest.
	if !whole && isPositional(block) {
		return nil
	}
	return found
}

// constantValue returns the JSON value of an entry's i-th constant, or nil if its type is not of the package's
// document.
func (im *importer) constantValue(pkg *goPackage, entry *ast.ValueSpec, i int) (*goType, any) {
	declared := pkg.Constants[entry.Names[i].Name]
	if declared == nil || declared.ConstValue == nil || declared.Underlying == nil {
		return nil, nil
	}
	owner, basic, text := im.types[declared.Underlying.Name], declared.Underlying.Underlying, *declared.ConstValue
	if owner == nil || owner.pkg != pkg || owner.role != namedType || owner.Opaque || basic == nil {
		return nil, nil
	}
	wireType := owner.Schema.Get("type").String()
	switch {
	case (basic == types.String) != (wireType == "string"):
	case basic == types.String:
		return owner, text
	case basic == types.Bool:
		return owner, text == "true"
	case basic != types.Float64 && basic != types.Float32:
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return owner, number
		}
	case i < len(entry.Values):
		// gengo rounds floats, so only a literal will do.
		if number, err := strconv.ParseFloat(gosyntax.ExprString(entry.Values[i]), 64); err == nil {
			return owner, number
		}
	}
	return nil, nil
}

// setConstants writes a type's constants in the shortest form that declares them all.
// An enum value that had no constant gets one, under a name that the package does not use yet.
func setConstants(t *goType, all []constant) {
	own := slices.DeleteFunc(slices.Clone(all), func(c constant) bool { return c.owner != t })
	names := yamldoc.NewMapping()
	for _, value := range t.node.Get("enum").Elements() {
		usual := naming.Constant(t.Name, value.Text)
		isValue := func(c constant) bool { return jsonval.Equal(c.value, value.Value) }
		switch i := slices.IndexFunc(own, isValue); {
		case value.IsNull():
		case i < 0:
			if name := t.pkg.freeName(usual); name != usual {
				names.Set(value.Text, yamldoc.FromJSON(name))
			}
		case own[i].description == "" && !slices.ContainsFunc(own[i+1:], isValue):
			if own[i].name != usual {
				names.Set(value.Text, yamldoc.FromJSON(own[i].name))
			}
			own = slices.Delete(own, i, i+1)
		}
	}
	if len(names.Pairs) > 0 {
		t.node.Ensure("go").Set("enumNames", names)
	}
	for _, c := range own {
		entry := yamldoc.FromJSON(c.value)
		if c.description != "" {
			entry = &yamldoc.Node{
				Kind: yamldoc.Mapping, Pairs: []yamldoc.Pair{
					{Key: "value", Value: entry}, {Key: "description", Value: yamldoc.FromJSON(c.description)},
				},
			}
		}
		t.node.Ensure("go", "constants").Set(c.name, entry)
	}
}

// freeName returns a name, based on the wanted one, that the package has not declared, and reserves it.
func (p *goPackage) freeName(name string) string {
	for p.declares(name) || p.reserved[name] {
		name += "Value"
	}
	p.reserved[name] = true
	return name
}
