package breaking

import (
	"math"
	"math/big"
	"unicode/utf8"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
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

func (c *comparison) bounds(s schemaPair) {
	for _, b := range bounds {
		switch {
		case !b.tightened(s.before, s.after) || !b.tightened(b.implied(s.before), s.after):
		case jsonval.Equal(s.before.Keyword(b.keyword), s.after.Keyword(b.keyword)):
			limit := formatValue(s.after.Keyword(b.keyword))
			c.reportAt(boundTightened, s, s.keywordPos(b.exclusive), "%s %s became exclusive", b.keyword, limit)
		default:
			c.keywordChanged(boundTightened, s, b.keyword)
		}
	}
	if step := exact(s.after.Keyword("multipleOf")); step != nil && step.Sign() != 0 {
		oldStep := exact(s.before.Keyword("multipleOf"))
		if oldStep == nil && typeOf(s.before) == "integer" {
			oldStep = big.NewRat(1, 1)
		}
		if oldStep == nil || !oldStep.Quo(oldStep, step).IsInt() {
			c.keywordChanged(boundTightened, s, "multipleOf")
		}
	}
}

// defaultedFields reports new fields whose defaults can take an object past its maxProperties.
func (c *comparison) defaultedFields(s schemaPair) {
	if s.before.MaxProperties == nil || s.after.MaxProperties == nil {
		return
	}
	most, limit := *s.before.MaxProperties, *s.after.MaxProperties
	if !s.before.PreserveUnknown {
		most = min(most, int64(len(s.before.Properties)))
	}
	for _, name := range s.addedProperties() {
		child := s.property(name)
		if !hasDefault(child.after) {
			continue
		}
		if most >= limit {
			c.reportAt(boundTightened, child, child.pos, "the new field's default counts towards maxProperties %d", limit)
		} else {
			most++
		}
	}
}

// implied returns a schema with only the limit that another's enum or format sets, if they set one.
func (b bound) implied(schema *openapi.Schema) *openapi.Schema {
	values := schema.Enum
	if values == nil && typeOf(schema) == "integer" && schema.Format == "int32" {
		values = []any{int64(math.MinInt32), int64(math.MaxInt32)}
	}
	var farthest any
	for _, value := range values {
		if text, isText := value.(string); isText && (b.keyword == "minLength" || b.keyword == "maxLength") {
			value = int64(utf8.RuneCountInString(text))
		} else if b.exclusive == "" || exact(value) == nil {
			return &openapi.Schema{}
		}
		if farthest == nil || (exact(value).Cmp(exact(farthest)) > 0) == b.upper {
			farthest = value
		}
	}
	implied := &openapi.Schema{Type: schema.Type}
	_ = implied.SetKeyword(b.keyword, farthest) // The loop lets only a value of the keyword's type through.
	return implied
}

// tightened reports whether the bound refuses a value that it allowed.
func (b bound) tightened(before, after *openapi.Schema) bool {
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
func (b bound) ceiling(schema *openapi.Schema) (limit *big.Rat, exclusive bool) {
	limit = exact(schema.Keyword(b.keyword))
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
	exclusive = schema.Keyword(b.exclusive) == true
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
