package lower

import (
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// lowerBounds turns the bounds of durations and quantities into rules. The server applies the keywords only to numbers.
func lowerBounds(schemas []*model.Schema, options Options) {
	for _, s := range schemas {
		for _, bound := range s.Bounds {
			rule := shorthand.BoundRule(bound, boundOperand(s, bound, options.Rejected[bound.Pos] > 0))
			s.AddLoweredRule(model.Rule{Pos: bound.Pos, ValidationRule: rule, Origin: bound.Keyword})
		}
	}
}

func boundOperand(s *model.Schema, bound model.Bound, rejected bool) string {
	switch {
	case celScalar(s) == "duration":
		return "self"
	case !bound.IsQuantity:
		return "duration(self)"
	case !s.Flag(openapi.IntOrString):
		return shorthand.QuantityOfText
	case rejected:
		return shorthand.QuantityByType
	}
	return shorthand.QuantityOfEither
}
