package resolve

import (
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// maxSchemas bounds the schemas of a spec, whose number aliases, `extends` and derived types can multiply.
const maxSchemas = 200_000

// maxSuggestions bounds the unknown types that get a "did you mean": each compares its name with every type.
const maxSuggestions = 200

const repetitionHint = "look for types that repeat each other at every level"

func (r *schemaReader) addSchema(added parsedSchema) {
	r.schemas = append(r.schemas, added)
	if len(r.schemas) == maxSchemas+1 {
		r.diags.Errorf(added.schema.Pos.Or(r.packages[0].Pos), diag.Limit,
			"the spec is past the size limit of %d schemas, with aliases, `extends` and derived types expanded", maxSchemas).
			WithHint(repetitionHint)
	}
}

// withinNestingLimits reports whether it is cheap to follow each type's bases, and to descend through its uses.
func (c *cycleCheck) withinNestingLimits() bool {
	return c.withinNestingLimit("types that it stands for or embeds", bases, func(a, b int) int { return a + b }) &&
		c.withinNestingLimit("levels of types inside types", uses, func(a, b int) int { return max(a, b) })
}

// withinNestingLimit measures each type as one more than the combined measures of the types that its edges lead to.
func (c *cycleCheck) withinNestingLimit(what string, edges func(*model.Type) []edge, combine func(a, b int) int) bool {
	measures, within := map[*model.Type]int{}, true
	var measure func(typ *model.Type) int
	measure = func(typ *model.Type) int {
		if known, started := measures[typ]; started || !within {
			return known
		}
		// A recursive type counts once.
		measures[typ] = 0
		below := 0
		for _, e := range edges(typ) {
			below = combine(below, measure(e.target))
		}
		if below >= yamldoc.MaxDepth && within {
			within = false
			c.diags.Errorf(typ.Pos.Or(c.packages[0].Pos), diag.Limit,
				"%s is past the nesting limit of %d %s", typ.Name, yamldoc.MaxDepth, what).
				WithHint(repetitionHint)
		}
		measures[typ] = below + 1
		return below + 1
	}
	c.eachType(func(typ *model.Type) { measure(typ) })
	return within
}
