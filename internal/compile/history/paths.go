package history

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// parse returns a path that a spec may name, or nil.
func (r *ruleReader) parse(text model.Located[string]) openapi.Path {
	p, err := openapi.ParsePath(text.Value)
	switch {
	case err != nil:
		r.diags.Errorf(text.Pos, diag.Moved, "%q is not a path: %v", text.Value, err).
			WithHint(`write spec.size, spec.steps[*].name for every entry of a list or map, ` +
				`or spec["a.b"] for a name with a dot`)
		return nil
	case isRootMeta(p[0]):
		r.diags.Errorf(text.Pos, diag.Moved, "%s is the same in every version", p[0]).
			WithHint("name a field of your own, such as one under spec")
		return nil
	}
	return p
}

// resolve returns a path that exists on one side, or nil.
func (r *ruleReader) resolve(s model.Side, text model.Located[string]) openapi.Path {
	p := r.parse(text)
	if p == nil || r.has(s, p) {
		return p
	}
	d := r.diags.Errorf(text.Pos, diag.Moved, "%s has no field %s", r.kinds[s].Version(), p)
	if !r.explain(d, s, p) {
		d.WithHint("the left path is a field of %s, the right one a field of %s",
			r.kinds[model.Before].Version(), r.kinds[model.After].Version())
	}
	return nil
}

func (r *ruleReader) has(s model.Side, p openapi.Path) bool {
	_, steps := lookup(r.kinds[s].Type.Schema, p)
	return steps == len(p) && !slices.Contains(p, model.UnknownFieldsName)
}

func (r *ruleReader) schema(s model.Side, p openapi.Path) *model.Schema {
	found, _ := lookup(r.kinds[s].Type.Schema, p)
	return found
}

// explain hints at why a path does not exist, if there is a likely cause.
func (r *ruleReader) explain(d *diag.Diagnostic, s model.Side, p openapi.Path) bool {
	last, steps := lookup(r.kinds[s].Type.Schema, p)
	if steps == len(p) {
		return false
	}
	reached := p[:steps]
	switch match := diag.Closest(p[steps], propertyNames(last)); {
	case p[steps] == openapi.Each:
		d.WithHint("[*] follows a list or a map, and %s is neither", cmp.Or(reached.String(), "the object"))
	case elementOf(last) != nil:
		d.WithHint("did you mean %q?", reached.Child(openapi.Each).Child(p[steps:]...).String())
	case !isStruct(last):
		d.WithHint("%s has no fields in Go", reached)
	case match != "":
		d.WithHint("did you mean %q?", reached.Child(match).Child(p[steps+1:]...).String())
	default:
		return false
	}
	return true
}

// beforeFirstEntry is the part of p before its first list or map entry.
func beforeFirstEntry(p openapi.Path) openapi.Path {
	if i := slices.Index(p, openapi.Each); i >= 0 {
		return p[:i]
	}
	return p
}

// collections returns the path of each list and map that p steps into.
func collections(p openapi.Path) []openapi.Path {
	var paths []openapi.Path
	for i, step := range p {
		if step == openapi.Each {
			paths = append(paths, p[:i])
		}
	}
	return paths
}
