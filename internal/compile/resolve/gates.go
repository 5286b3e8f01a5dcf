package resolve

import (
	"regexp"
	"slices"

	"k8s.io/client-go/util/jsonpath"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Gates says which gates are on for a set of CRDs.
type Gates struct{ On []string }

func (g *Gates) allow(name string) bool { return name == "" || slices.Contains(g.On, name) }

var isGateName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]*$`).MatchString

func (r *keyReader) readGates(node *yamldoc.Node) {
	for _, pair := range node.Entries() {
		if !isGateName(pair.Key) {
			r.diags.Errorf(pair.Pos, diag.InvalidName, "%q cannot be the name of a gate", pair.Key).
				WithHint("write one word, such as Autoscaling")
		}
		r.api.Gates = append(r.api.Gates, model.Gate{Name: pair.Key, Description: pair.Value.Text})
	}
}

// gate reads the name of a gate. It returns "" for none, and for one that is not declared.
func (r *keyReader) gate(node *yamldoc.Node) string {
	if node.IsNull() || node.Kind != yamldoc.Scalar {
		return ""
	}
	if names := r.api.GateNames(); !slices.Contains(names, node.Text) {
		r.diags.Errorf(node.Pos, diag.Gate, "the gate %q is not declared", node.Text).
			WithHint("add it under `gates` in the first document").Suggest(node.Text, names)
		return ""
	}
	return node.Text
}

// patched returns a kind or a schema with its `with` applied.
func (r *keyReader) patched(node *yamldoc.Node) *yamldoc.Node {
	for _, pair := range node.Get("with").Entries() {
		name := r.gate(&yamldoc.Node{Kind: yamldoc.Scalar, Pos: pair.Pos, Text: pair.Key, Value: pair.Key})
		switch {
		case name == "":
		case pair.Value.Kind != yamldoc.Mapping || pair.Value.Get("with") != nil || pair.Value.Get("gate") != nil:
			r.diags.Errorf(pair.Pos, diag.Gate, "a patch under `with` is a mapping, without `gate` and `with`").
				WithHint("write the keys that change, such as {maximum: 100}")
		case r.gates == nil:
			node = spec.Widen(node, pair.Value, r.diags)
		case r.gates.allow(name):
			node = spec.PatchGate(node, name, r.diags)
		}
	}
	return node
}

// checkGatedUse reports a key that gates change both on a named type and on its use, whose value replaces the type's.
func (r *keyReader) checkGatedUse(ofUse, ofType *yamldoc.Node) {
	for _, use := range ofUse.Entries() {
		for _, pair := range use.Value.Entries() {
			key := spec.ShortKey(pair.Key)
			isLost := func(other yamldoc.Pair) bool { return other.Key != use.Key && other.Value.Get(pair.Key) != nil }
			i := slices.IndexFunc(ofType.Entries(), isLost)
			if i >= 0 && key != "validations" && key != "required" && !model.IsAnnotation(key) {
				r.diags.Errorf(pair.Pos, diag.Gate, "this would undo the %q that the gate %s gives the type, at %s",
					pair.Key, ofType.Pairs[i].Key, ofType.Pairs[i].Pos).
					WithHint("put both gates under the type's `with`")
			}
		}
	}
}

// relaxGated makes gated fields optional, as a cluster may not have them.
func relaxGated(index *schemaIndex) {
	index.eachSchema(func(s *model.Schema) {
		for _, field := range s.Fields {
			field.Required = field.Required && field.Gate == ""
		}
		s.Required = slices.DeleteFunc(s.Required, func(name model.Located[string]) bool {
			field := s.Property(name.Value)
			return field != nil && field.Gate != ""
		})
	})
}

// lacks reports whether an object has a property only under a gate that is off.
func (g *Gates) lacks(s *model.Schema, name string) bool {
	return slices.ContainsFunc(s.Properties(), func(p model.Property) bool {
		isOff := func(field *model.Field) bool { return !g.allow(field.Gate) }
		return p.Name == name && (isOff(p.Field) || slices.ContainsFunc(p.Via, isOff))
	})
}

// leaveOut takes out of the API what needs a gate that is off, and all that only refers to it.
func (g *Gates) leaveOut(api *model.API, index *schemaIndex, diags *diag.List) {
	for _, group := range api.Groups {
		group.Resources = slices.DeleteFunc(group.Resources, func(resource *model.Resource) bool {
			return !g.keepVersions(resource, diags)
		})
	}
	for _, parsed := range index.schemas {
		s := parsed.schema
		lacks := func(name model.Located[string]) bool { return g.lacks(s, name.Value) }
		s.Rules = slices.DeleteFunc(s.Rules, func(rule model.Rule) bool { return !g.allow(rule.Gate) })
		s.Required = slices.DeleteFunc(s.Required, lacks)
		var unions []model.Union
		for _, union := range s.Unions {
			if union, kept := g.narrowUnion(s, union); kept {
				unions = append(unions, union)
			}
		}
		s.Unions = unions
	}
	for _, parsed := range index.schemas {
		s := parsed.schema
		s.Fields = slices.DeleteFunc(s.Fields, func(field *model.Field) bool { return !g.allow(field.Gate) })
	}
}

// narrowUnion returns a union without the members that are left out, and whether it still says anything.
// The values that select those members leave the discriminator's enum.
func (g *Gates) narrowUnion(s *model.Schema, union model.Union) (model.Union, bool) {
	before := len(union.Members)
	lacks := func(name model.Located[string]) bool { return g.lacks(s, name.Value) }
	union.Members = slices.DeleteFunc(union.Members, lacks)
	if union.Keyword != model.Discriminated {
		left := len(union.Members)
		return union, left == before || left > 1 || left == 1 && union.Keyword != "atMostOneOf"
	}
	if field := s.Property(union.Discriminator.Value); field != nil && len(union.Members) < before {
		enum := field.Schema.Keyword("enum")
		values := jsonval.Strings(enum.Value)
		union.Cases = slices.DeleteFunc(union.Cases, func(c model.UnionCase) bool {
			values = slices.DeleteFunc(values, func(value string) bool { return value == c.Value && g.lacks(s, c.Member) })
			return g.lacks(s, c.Member)
		})
		setKeyword(field.Schema, "enum", jsonval.List(values), enum.Pos)
	}
	return union, !g.lacks(s, union.Discriminator.Value)
}

// keepVersions takes out the versions of a resource that need a gate that is off, and reports whether any are left.
func (g *Gates) keepVersions(resource *model.Resource, diags *diag.List) bool {
	isOff := func(kind *model.Kind) bool {
		return slices.ContainsFunc(kind.Gates, func(name string) bool { return !g.allow(name) })
	}
	all := resource.Versions
	resource.Versions = slices.DeleteFunc(slices.Clone(all), isOff)
	for _, kind := range all {
		if kind.Storage && isOff(kind) && len(resource.Versions) > 0 {
			diags.Errorf(kind.KeyPos["storage"].Or(kind.Pos), diag.Gate,
				"the storage version %s needs a gate that %s does not", kind.Version(), resource.Versions[0].Version()).
				WithHint("store objects in a version that every set of CRDs has")
			return false
		}
	}
	for _, kind := range resource.Versions {
		g.narrowPaths(kind, diags)
	}
	return len(resource.Versions) > 0
}

// narrowPaths takes out the columns and selectable fields that show a field which is left out.
func (g *Gates) narrowPaths(kind *model.Kind, diags *diag.List) {
	isOff := func(path string) bool {
		s := kind.Type.Schema
		steps, _ := pathSteps(path)
		for _, step := range steps {
			if name, isField := step.(*jsonpath.FieldNode); !isField {
				s = s.Element()
			} else if g.lacks(s, name.Value) {
				return true
			} else {
				s = member(s, name.Value)
			}
			if s == nil {
				break
			}
		}
		return false
	}
	kind.Columns = slices.DeleteFunc(kind.Columns, func(column model.Located[jsonval.Object]) bool {
		return isOff(jsonval.Get[string](column.Value, "jsonPath"))
	})
	kind.SelectableFields = slices.DeleteFunc(kind.SelectableFields, func(path model.Located[string]) bool {
		return isOff(path.Value)
	})
	for key := range scaleTypes {
		if path := jsonval.Get[string](kind.Subresources, "scale", key); isOff(path) {
			diags.Errorf(kind.KeyPos[key], diag.Gate, "%s needs a gate, and the scale subresource does not", path).
				WithHint("move `subresources.scale` under the kind's `with`")
		}
	}
}
