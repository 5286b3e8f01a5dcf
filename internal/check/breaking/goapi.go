package breaking

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// goComparison compares the exported names and types of two models.
type goComparison struct {
	*comparison
	*goMatch
}

func (c *comparison) goAPI() {
	g := goComparison{c, matchGo(c.old.API, c.project.API)}
	for _, old := range c.old.API.Packages {
		// The internal version mirrors another, whose findings would only be repeated.
		if !old.Internal {
			g.pkg(old, g.packages[old])
		}
	}
	for _, old := range c.old.API.Groups {
		for _, group := range c.project.API.Groups {
			if group.Name == old.Name {
				c.groupPackages(old, group)
			}
		}
	}
}

// groupPackages compares the packages that a group has beside those of its versions.
func (c *comparison) groupPackages(old, group *model.Group) {
	pos, about := c.groupPos(old.Name), target{name: old.Name}
	if group.Converts() && old.Converts() && group.Conversion.Dir != old.Conversion.Dir {
		c.report(goRenamed, pos, about, "the conversion package moved from %s to %s",
			old.Conversion.Dir, group.Conversion.Dir)
	}
	for _, was := range old.Resources {
		for _, resource := range group.Resources {
			if resource.Kind == was.Kind && was.Converts && !resource.Converts && len(resource.Versions) > 1 {
				c.report(goRemoved, resource.Pos(""), about, "the Go functions that convert %s were removed", was.Kind)
			}
		}
	}
	if old.Internal != nil && group.Internal == nil {
		c.report(goRemoved, pos, about, "Go package %s was removed", old.Internal.Dir)
	}
}

// target names a part of an old package. The kinds of a package share types, so it may break only if they all may.
func (g goComparison) target(old *model.Package, names ...string) target {
	resources := g.project.API.Resources()
	mayBreak := g.mayBreak(nil, old.Version) || len(old.Kinds) > 0 && every(old.Kinds, func(k *model.Kind) bool {
		return slices.ContainsFunc(resources, func(now *model.Resource) bool {
			return now.Name() == k.Resource.Name() && g.mayBreak(now, old.Version)
		})
	})
	return target{name: strings.Join(append([]string{old.Name}, names...), "."), mayBreak: mayBreak}
}

func (g goComparison) pkg(old, pkg *model.Package) {
	if pkg == nil {
		if !slices.ContainsFunc(old.Kinds, func(k *model.Kind) bool { return g.explainedSchemas[k.Type.Schema] }) {
			g.report(goRemoved, g.groupPos(old.Group), g.target(old), "Go package %s was removed", old.Dir)
		}
		return
	}
	if old.Dir != pkg.Dir {
		g.report(goRenamed, pkg.Pos, g.target(old), "the Go package moved from %s to %s", old.Dir, pkg.Dir)
	}
	for _, helper := range missing(pkg.Omit, old.Omit) {
		g.report(goRemoved, pkg.Pos, g.target(old), "Go function %s was removed", helper)
	}
	constants := map[string]typedConstant{}
	for _, t := range pkg.Types {
		for _, constant := range t.Constants {
			constants[constant.Name] = typedConstant{constant, t}
		}
	}
	for _, oldType := range old.Types {
		if t := g.types[oldType]; t != nil {
			g.goType(oldType, t)
			g.constants(oldType, t, constants)
		} else if !g.explainedSchemas[oldType.Schema] && !oldType.IsWideIntOrString() {
			g.report(goRemoved, cmp.Or(g.users[oldType], pkg.Pos), g.target(old), "Go type %s was removed", oldType.Name)
		}
	}
}

func (g goComparison) goType(old, t *model.Type) {
	about := g.target(old.Package, old.Name)
	if old.Name != t.Name && (old.Kind == nil || !g.explainedSchemas[old.Schema]) {
		g.report(goRenamed, t.Pos, g.target(old.Package), "Go type %s was renamed to %s", old.Name, t.Name)
	} else if old.Kind != nil && t.Kind != nil && old.Kind.ListName != t.Kind.ListName &&
		old.Kind.Resource.ListKind == t.Kind.Resource.ListKind {
		g.report(goRenamed, t.Pos, g.target(old.Package), "Go type %s was renamed to %s",
			old.Kind.ListName, t.Kind.ListName)
	}
	before, after := structureOf(old), structureOf(t)
	switch {
	case !old.IsAlias() && before.Shape == model.Struct && after.Shape == model.Struct:
		g.fields(old, before, t, after)
	case g.explainedSchemas[old.Schema] || old.Opaque && t.Opaque:
	case old.IsAlias() && !g.sameType(old.Schema, t.Schema), !old.IsAlias() && !g.sameType(before, after):
		g.report(goRetyped, t.Pos, about, "the Go type changed from %s to %s",
			formatGoType(old.Schema, old.Package), formatGoType(t.Schema, t.Package))
	}
}

// structureOf returns the schema that a type is defined as, looking through aliases.
func structureOf(t *model.Type) *model.Schema {
	return cmp.Or(t.Schema.GoStructure(), t.Schema.Go())
}

func (g goComparison) fields(oldType *model.Type, before *model.Schema, t *model.Type, after *model.Schema) {
	about := g.target(oldType.Package, oldType.Name)
	for _, old := range before.Fields {
		field := matchField(old, after)
		if field == nil {
			g.lostField(old, t, after, about)
			continue
		}
		pos := field.Pos.Or(t.Pos)
		// An embedded field is named by its type, whose own finding covers it.
		if old.GoName != field.GoName && (!old.Embedded || !field.Embedded) {
			g.report(goRenamed, pos, about, "Go field %s was renamed to %s", old.GoName, field.GoName)
		}
		if old.Embedded && !field.Embedded {
			g.report(goRetyped, pos, about, "Go field %s is no longer embedded", old.GoName)
		}
		omitsEmpty := func(f *model.Field) bool { return !f.Schema.Pointer && slices.Contains(f.JSONOptions, "omitempty") }
		gainedOmitEmpty := omitsEmpty(field) && !omitsEmpty(old) && !old.Schema.Pointer
		sentEmpty := field.Schema.IsGoCollection() || !old.OmitsZero()
		if gainedOmitEmpty && sentEmpty && old.Required == field.Required && !g.explainedFields[old] {
			g.report(goOmitsEmpty, pos, about, "Go field %s now has omitempty", old.GoName)
		}
		if g.retyped(old, field) {
			g.report(goRetyped, pos, about, "Go field %s changed from %s to %s",
				old.GoName, formatGoType(old.Schema, oldType.Package), formatGoType(field.Schema, t.Package))
		}
	}
}

// retyped reports whether a field has another type, for a reason that no other finding gives.
func (g goComparison) retyped(old, field *model.Field) bool {
	before := *old.Schema
	if g.explainedPointers[old] {
		before.Pointer = field.Schema.Pointer
	}
	return !g.explainedFields[old] && !g.sameType(&before, field.Schema) && !g.lostItsType(old.Schema, field.Schema)
}

// lostItsType reports whether a value's type changed only because a type of the spec is gone.
// That has its own finding.
func (g goComparison) lostItsType(old, now *model.Schema) bool {
	before, after := innermost(old, now)
	return before.Shape == model.Ref && after.Shape != model.Struct &&
		!before.Type.Package.External && !before.Type.IsWideIntOrString() &&
		g.types[before.Type] == nil && g.packages[before.Type.Package] != nil &&
		!g.explainedSchemas[before.Type.Schema]
}

func (g goComparison) lostField(old *model.Field, t *model.Type, after *model.Schema, about target) {
	switch {
	case g.explainedFields[old]:
	case !old.Inline() && after.Property(old.Name) != nil:
		g.report(goRemoved, t.Pos, about,
			"Go field %s moved into an embedded struct, where struct literals cannot name it", old.GoName)
	case !old.Inline():
		g.report(goRemoved, t.Pos, about, "Go field %s was removed", old.GoName)
	case !slices.ContainsFunc(old.Schema.Properties(), func(p model.Property) bool { return g.explainedFields[p.Field] }):
		g.report(goRemoved, t.Pos, about, "embedded Go field %s was removed", old.GoName)
	}
}

type typedConstant struct {
	model.Constant
	owner *model.Type
}

func (g goComparison) constants(oldType, t *model.Type, byName map[string]typedConstant) {
	about := g.target(oldType.Package, oldType.Name)
	byValue, inEnum := map[string]int{}, map[string]bool{}
	for i, constant := range slices.Backward(t.Constants) {
		byValue[jsonval.Text(constant.Value)] = i + 1
	}
	if len(oldType.Constants) > 0 {
		for _, text := range jsonTexts(oldType.Schema.Node().Enum) {
			inEnum[text] = true
		}
	}
	for _, old := range oldType.Constants {
		kept, isKept := byName[old.Name]
		sameValue := byValue[jsonval.Text(old.Value)] - 1
		switch pos := kept.Pos.Or(t.Pos); {
		case g.explainedSchemas[oldType.Schema] && sameValue < 0 && inEnum[jsonval.Text(old.Value)]:
		case isKept && !jsonval.Equal(kept.Value, old.Value):
			g.report(goRetyped, pos, about, "Go constant %s changed from %s to %s",
				old.Name, formatValue(old.Value), formatValue(kept.Value))
		case isKept && kept.owner != defined(t):
			g.report(goRetyped, pos, about, "Go constant %s changed from type %s to %s",
				old.Name, oldType.Name, kept.owner.Name)
		case isKept:
		case sameValue < 0:
			g.report(goRemoved, t.Pos, about, "Go constant %s was removed", old.Name)
		default:
			g.renamedConstant(oldType, t, old, t.Constants[sameValue])
		}
	}
}

func (g goComparison) renamedConstant(oldType, t *model.Type, old, constant model.Constant) {
	sameSuffix := strings.TrimPrefix(old.Name, oldType.Name) == strings.TrimPrefix(constant.Name, t.Name)
	if oldType.Name != t.Name && sameSuffix {
		// It follows its type, which has a finding.
		return
	}
	about := g.target(oldType.Package, oldType.Name)
	g.report(goRenamed, constant.Pos.Or(t.Pos), about, "Go constant %s was renamed to %s", old.Name, constant.Name)
}
