package breaking

import (
	"math"
	"math/big"
	"unicode/utf8"

	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// bound is a keyword that limits a number, a length or a count.
type bound struct {
	keyword string
	// exclusive names the flag that leaves out the limit itself. Only limits on numbers have one.
	exclusive string
	upper     bool
}

var bounds = []bound{
	{"minimum", "exclusiveMinimum", false}, {"maximum", "exclusiveMaximum", true},
	{"minLength", "", false}, {"maxLength", "", true},
	{"minItems", "", false}, {"maxItems", "", true},
	{"minProperties", "", false}, {"maxProperties", "", true},
}

func (c *comparison) bounds(s site) {
	for _, b := range bounds {
		switch {
		case !b.tightened(s.before, s.after) || !b.tightened(b.implied(s.before), s.after):
		case jsonval.Equal(s.before[b.keyword], s.after[b.keyword]):
			c.found(boundTightened, s, s.keywordPos(b.exclusive), "%s %s became exclusive", b.keyword, show(s.after[b.keyword]))
		default:
			c.keywordChanged(boundTightened, s, b.keyword)
		}
	}
	if step := exact(s.after["multipleOf"]); step != nil && step.Sign() != 0 {
		oldStep := exact(s.before["multipleOf"])
		if oldStep == nil && typeOf(s.before) == "integer" {
			oldStep = big.NewRat(1, 1)
		}
		if oldStep == nil || !oldStep.Quo(oldStep, step).IsInt() {
			c.keywordChanged(boundTightened, s, "multipleOf")
		}
	}
}

// defaultedFields reports new fields whose defaults can take an object past its maxProperties.
func (c *comparison) defaultedFields(s site) {
	limit, isLimited := jsonval.Number(s.after["maxProperties"])
	most, wasLimited := jsonval.Number(s.before["maxProperties"])
	if !isLimited || !wasLimited {
		return
	}
	if !preserves(s.before) {
		most = min(most, float64(len(propertiesOf(s.before))))
	}
	for _, name := range missing(jsonval.Keys(propertiesOf(s.after)), jsonval.Keys(propertiesOf(s.before))) {
		if child := s.property(name); child.after["default"] != nil {
			if most++; most > limit {
				c.found(boundTightened, child, child.pos, "the new field's default counts towards maxProperties %s", show(s.after["maxProperties"]))
			}
		}
	}
}

// implied returns a schema with only the limit that another's enum or format sets, if they set one.
func (b bound) implied(schema jsonval.Object) jsonval.Object {
	values := jsonval.Get[[]any](schema["enum"])
	if values == nil && typeOf(schema) == "integer" && schema["format"] == "int32" {
		values = []any{int64(math.MinInt32), int64(math.MaxInt32)}
	}
	implied := jsonval.Object{"type": schema["type"]}
	for _, value := range values {
		if text, isText := value.(string); isText && (b.keyword == "minLength" || b.keyword == "maxLength") {
			value = int64(utf8.RuneCountInString(text))
		} else if b.exclusive == "" || exact(value) == nil {
			return jsonval.Object{}
		}
		if farthest := exact(implied[b.keyword]); farthest == nil || (exact(value).Cmp(farthest) > 0) == b.upper {
			implied[b.keyword] = value
		}
	}
	return implied
}

// tightened reports whether the bound refuses a value that it allowed.
func (b bound) tightened(before, after jsonval.Object) bool {
	limit, exclusive := b.ceiling(after)
	if limit == nil {
		return false
	}
	oldLimit, wasExclusive := b.ceiling(before)
	if oldLimit == nil {
		return true
	}
	order := limit.Cmp(oldLimit)
	return order < 0 || order == 0 && exclusive && !wasExclusive
}

// ceiling returns a schema's limit, or nil. A lower limit is negated, so that smaller is tighter for both.
func (b bound) ceiling(schema jsonval.Object) (limit *big.Rat, exclusive bool) {
	limit = exact(schema[b.keyword])
	if limit == nil {
		if b.exclusive == "" && !b.upper {
			// No length or count is below zero.
			return new(big.Rat), false
		}
		return nil, false
	}
	if !b.upper {
		limit.Neg(limit)
	}
	exclusive = schema[b.exclusive] == true
	if typeOf(schema) != "integer" {
		return limit, exclusive
	}
	// Among integers, < 5, < 4.5 and <= 4 are one limit.
	if exclusive && limit.IsInt() {
		return limit.Sub(limit, big.NewRat(1, 1)), false
	}
	return limit.SetInt(new(big.Int).Div(limit.Num(), limit.Denom())), false
}

// exact returns a JSON number as the decimal that it is written as, or nil for any other value.
func exact(value any) *big.Rat {
	if _, isNumber := jsonval.Number(value); !isNumber {
		return nil
	}
	number, _ := new(big.Rat).SetString(jsonval.Text(value))
	return number
}
