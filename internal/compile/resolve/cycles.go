package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// cycleCheck reports types and packages that lead back to themselves, or nest too deeply.
type cycleCheck struct {
	*schemaIndex
	diags *diag.List
}

// edge is a use of one type by another.
type edge struct {
	use    *model.Schema
	target *model.Type
}

// cycles calls found with the uses around each cycle that it meets from the spec's types.
func (c *cycleCheck) cycles(edges func(*model.Type) []edge, found func([]edge)) {
	const done = -1
	// path has the uses that lead to the type being visited, and depth the length of the path to each type on it.
	var path []edge
	depth := map[*model.Type]int{}
	var visit func(next edge)
	visit = func(next edge) {
		switch depth[next.target] {
		case done:
		case 0:
			path = append(path, next)
			depth[next.target] = len(path)
			for _, e := range edges(next.target) {
				visit(e)
			}
			depth[next.target], path = done, path[:len(path)-1]
		default:
			found(append(slices.Clone(path[depth[next.target]:]), next))
		}
	}
	c.eachType(func(start *model.Type) { visit(edge{target: start}) })
}

// reportCycle reports a cycle at its last use in the spec, and cuts it, so that later passes end.
func (c *cycleCheck) reportCycle(cycle []edge, problem, hint string) {
	last := cycle[len(cycle)-1]
	names, pos := []string{last.target.Name}, diag.Pos{}
	for _, e := range cycle {
		names, pos = append(names, e.target.Name), e.use.Pos.Or(pos)
	}
	if pos.File == "" {
		pos = c.firstUse(last.target)
	}
	c.diags.Errorf(pos, diag.Cycle, "%s: %s", problem, strings.Join(names, " → ")).WithHint("%s", hint)
	breakSchema(last.use)
}

// firstUse returns a position in the spec that leads to a type of another package.
func (c *cycleCheck) firstUse(typ *model.Type) diag.Pos {
	var pos diag.Pos
	seen := map[*model.Schema]bool{}
	c.eachSchema(func(s *model.Schema) {
		if s.Type != nil && s.Type.Package.External {
			s.Reach(seen, func(inner *model.Schema) {
				if inner == typ.Schema {
					pos = s.Pos
				}
			})
		}
	})
	return pos.Or(c.packages[0].Pos)
}

func useOf(s *model.Schema) []edge {
	if s == nil || s.Type == nil {
		return nil
	}
	return []edge{{s, s.Type}}
}

// uses lists the types that are named or written in a type's declaration.
func uses(typ *model.Type) []edge {
	var edges []edge
	typ.Schema.Walk(func(s *model.Schema) { edges = append(edges, useOf(s)...) })
	return edges
}

// bases lists the types that a type is another name for, or embeds.
func bases(typ *model.Type) []edge {
	edges := slices.Concat(useOf(typ.Schema), useOf(typ.Schema.As))
	for _, field := range typ.Schema.Fields {
		if field.Inline() {
			edges = append(edges, useOf(field.Schema)...)
		}
	}
	return edges
}

// checkBases cuts the cycles of aliases and embedded structs, and reports whether it is safe to look through them.
func (c *cycleCheck) checkBases() bool {
	c.cycles(bases, func(cycle []edge) {
		c.reportCycle(cycle, "a type is, or embeds, itself", "one of them needs a structure of its own")
	})
	return c.withinNestingLimits()
}

func (c *cycleCheck) checkRecursion() {
	c.moveDepthsToTypes()
	c.cycles(func(typ *model.Type) []edge {
		return slices.DeleteFunc(uses(typ), func(e edge) bool { return e.target.Schema.MaxDepth > 0 || e.use.Broken })
	}, func(cycle []edge) {
		c.reportCycle(cycle, "a CRD cannot be recursive",
			"give "+cycle[len(cycle)-1].target.Name+" `maxDepth: N`: the CRD then expands N levels and preserves the rest")
	})
}

// moveDepthsToTypes lets a use state the maxDepth of its type, which is the only way for a type of another package.
func (c *cycleCheck) moveDepthsToTypes() {
	c.eachSchema(func(s *model.Schema) {
		if s.Type == nil || s.MaxDepth == 0 {
			return
		}
		if s.Base.MaxDepth != 0 && s.Base.MaxDepth != s.MaxDepth {
			c.diags.Errorf(s.Pos, diag.Conflict,
				"maxDepth is %d here and %d elsewhere for %s", s.MaxDepth, s.Base.MaxDepth, s.Type.Name).
				WithHint("a type has one depth")
		}
		s.Base.MaxDepth, s.MaxDepth = s.MaxDepth, 0
	})
}

// checkGoCycles reports the cycles that Go cannot compile.
func (c *cycleCheck) checkGoCycles() {
	c.cycles(func(typ *model.Type) []edge {
		if typ.Opaque {
			// Its schema is its JSON form, and says nothing of what it holds.
			return nil
		}
		edges := useOf(typ.Schema.Go())
		for _, field := range typ.Schema.Go().Fields {
			if !field.Schema.Pointer {
				edges = append(edges, useOf(field.Schema.Go())...)
			}
		}
		return edges
	}, func(cycle []edge) {
		c.reportCycle(cycle, "a Go struct cannot hold itself by value",
			"make the field optional, or give it `go: {pointer: true}`")
	})
	c.checkImportCycles()
}

func (c *cycleCheck) checkImportCycles() {
	// One stand-in type for each package lets the same search find cycles between packages.
	standIns, imports := map[string]*model.Type{}, map[*model.Type][]edge{}
	standIn := func(pkg *model.Package) *model.Type {
		if standIns[pkg.ImportPath] == nil {
			standIns[pkg.ImportPath] = &model.Type{Name: cmp.Or(pkg.Dir, pkg.ImportPath)}
		}
		return standIns[pkg.ImportPath]
	}
	var addUses func(from *model.Package, s *model.Schema)
	addUses = func(from *model.Package, s *model.Schema) {
		s = s.Go()
		if s.Type != nil && s.Type.Package.ImportPath != from.ImportPath {
			imports[standIn(from)] = append(imports[standIn(from)], edge{&model.Schema{Pos: s.Pos}, standIn(s.Type.Package)})
		}
		if s.Key != nil {
			addUses(from, s.Key)
		}
		if s.Shape != model.Ref {
			for _, child := range s.Children() {
				addUses(from, child)
			}
		}
	}
	for _, parsed := range c.schemas {
		if parsed.declares != nil {
			addUses(parsed.declares.Package, parsed.schema)
		}
	}
	c.cycles(func(typ *model.Type) []edge {
		if typ.Package != nil {
			return []edge{{&model.Schema{}, standIn(typ.Package)}}
		}
		return imports[typ]
	}, func(cycle []edge) {
		c.reportCycle(cycle, "Go packages cannot import each other",
			"move what they share to a document with only `types` and `go: {package: DIR}`")
	})
}
