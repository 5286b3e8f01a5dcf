package shorthand

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// The ways in which a rule reads a quantity.
const (
	// QuantityOfText is for a schema that takes only strings.
	QuantityOfText = "quantity(self)"
	// QuantityOfEither reads best.
	QuantityOfEither = "quantity(string(self))"
	// QuantityByType costs less where the length of an int-or-string is not known.
	QuantityByType = "(type(self) == int ? quantity('0').add(int(self)) : quantity(self))"
)

// relations has the operator and the words of each kind of bound.
var relations = []struct {
	keyword         string
	exclusive       bool
	operator, words string
}{
	{"minimum", false, ">=", "at least"}, {"minimum", true, ">", "above"},
	{"maximum", false, "<=", "at most"}, {"maximum", true, "<", "below"},
}

// BoundRule returns the rule that a bound stands for. self is the expression for the duration or the quantity.
func BoundRule(bound model.Bound, self string) openapi.Rule {
	operator, _ := relation(bound)
	rule := fmt.Sprintf("%s %s duration('%s')", self, operator, bound.Limit)
	if bound.IsQuantity {
		rule = fmt.Sprintf("%s.compareTo(quantity('%s')) %s 0", self, bound.Limit, operator)
	}
	return openapi.Rule{Rule: rule, Message: "must be " + BoundInWords(bound)}
}

// BoundInWords returns a phrase such as "at least 30s".
func BoundInWords(bound model.Bound) string {
	_, words := relation(bound)
	return words + " " + bound.Limit
}

func relation(bound model.Bound) (operator, words string) {
	for _, r := range relations {
		if r.keyword == bound.Keyword && r.exclusive == bound.Exclusive {
			operator, words = r.operator, r.words
		}
	}
	return operator, words
}

var quotedLimit = regexp.MustCompile(`\('([^']+)'\)[^']*$`)

// BoundOf returns the bound that a rule was made from, whatever its message.
func BoundOf(rule openapi.Rule) (model.Bound, bool) {
	match := quotedLimit.FindStringSubmatch(rule.Rule)
	if match == nil {
		return model.Bound{}, false
	}
	for _, self := range []string{"self", "duration(self)", QuantityOfText, QuantityOfEither, QuantityByType} {
		for _, r := range relations {
			bound := model.Bound{
				Keyword: r.keyword, Limit: match[1], Exclusive: r.exclusive, IsQuantity: strings.Contains(self, "quantity"),
			}
			if _, err := BoundValue(bound); err == nil && BoundRule(bound, self).Rule == rule.Rule {
				return bound, true
			}
		}
	}
	return model.Bound{}, false
}

var isQuantity = regexp.MustCompile(QuantityPattern).MatchString

// BoundValue returns the limit of a bound as a number. That of a duration is in nanoseconds.
func BoundValue(bound model.Bound) (resource.Quantity, error) {
	if !bound.IsQuantity {
		duration, err := time.ParseDuration(bound.Limit)
		return *resource.NewQuantity(int64(duration), resource.DecimalSI), err
	}
	// Parsing a quantity with a huge exponent does not end.
	if !isQuantity(bound.Limit) {
		return resource.Quantity{}, resource.ErrFormatWrong
	}
	return resource.ParseQuantity(bound.Limit)
}

// CompareLimits compares the limits of two bounds of one type by value.
func CompareLimits(a, b model.Bound) int {
	first, _ := BoundValue(a)
	second, _ := BoundValue(b)
	return first.Cmp(second)
}

// Implies reports whether every value within a is within b.
func Implies(a, b model.Bound) bool {
	if a.Keyword != b.Keyword || a.IsQuantity != b.IsQuantity {
		return false
	}
	order := CompareLimits(a, b)
	if order == 0 {
		return a.Exclusive || !b.Exclusive
	}
	return order > 0 == (a.Keyword == "minimum")
}

// Step returns the value that lies some steps above the limit of a bound: whole units of the finest that Go keeps.
func Step(bound model.Bound, steps int64) string {
	value, _ := BoundValue(bound)
	if !bound.IsQuantity {
		return time.Duration(value.Value() + steps).String()
	}
	value.Add(*resource.NewScaledQuantity(steps, resource.Nano))
	return value.String()
}
