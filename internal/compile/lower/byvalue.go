package lower

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// form is a way to compare two values. Where the server rejects one, the next is tried.
type form int

const (
	// direct reads best, and fits the cost budget where lists, maps and strings are bounded.
	direct form = iota
	// fixedCost has an estimated cost that does not depend on such bounds.
	fixedCost
	// fixedCostText is fixedCost, with the quantities in lists and maps compared as text.
	fixedCostText
	// plainEquality is self == oldSelf, which compares everything as text.
	plainEquality
)

// The lengths at which a form is given up. CEL parses at most 100,000 characters.
const (
	maxDirectLength = 20_000
	maxRuleLength   = 95_000
)

// comparison writes CEL that holds if Go reads two values as the same.
type comparison struct {
	form
	target release.Release
	// inexact is set if a part that Go may rewrite is compared as text.
	inexact bool
	// bounds has the keywords that the cost estimate relies on.
	bounds []bound

	depth, loops, length int
	// levels counts how often each type with a maxDepth is open.
	levels map[*model.Schema]int
}

type bound struct {
	schema  *model.Schema
	keyword string
	value   int64
}

func (c *comparison) tooLong(length int) bool {
	return length > maxRuleLength || c.form == direct && length > maxDirectLength
}

// conjunction is a comparison under construction.
type conjunction struct {
	terms []string
	// pairs has, by CEL type, the values to compare as [a1, a2] == [b1, b2]. The server estimates the cost of that
	// form without regard to the size of the values.
	pairs map[string][2][]string
}

func (j *conjunction) add(format string, args ...any) {
	j.terms = append(j.terms, fmt.Sprintf(format, args...))
}

func (j *conjunction) addPair(celType, a, b string) {
	if j.pairs == nil {
		j.pairs = map[string][2][]string{}
	}
	j.pairs[celType] = [2][]string{append(j.pairs[celType][0], a), append(j.pairs[celType][1], b)}
}

func (j *conjunction) String() string {
	var terms []string
	for _, celType := range slices.Sorted(maps.Keys(j.pairs)) {
		sides := j.pairs[celType]
		terms = append(terms, "["+strings.Join(sides[0], ", ")+"] == ["+strings.Join(sides[1], ", ")+"]")
	}
	return cmp.Or(strings.Join(append(terms, j.terms...), " && "), "true")
}

// equal compares two values that are both present.
func (c *comparison) equal(h held, a, b operand) string {
	var j conjunction
	c.add(&j, h, a, b)
	return j.String()
}

// add adds the comparison of two values, which may be absent.
func (c *comparison) add(j *conjunction, h held, a, b operand) {
	// The limit also ends a walk through types that repeat each other.
	if c.length += len(a.path) + len(b.path); c.tooLong(c.length) {
		return
	}
	var absent string
	switch {
	case !a.mayBeAbsent():
	case h.Value("default") != nil && !h.field.MayBeAbsent():
		absent = celLiteral(h.Schema, h.Value("default"))
	case h.zeroMeansAbsent():
		absent = h.zero()
	}
	id := h.in.GoID()
	rewritten := h.isRewritten()
	byProperty := !a.mayBeAbsent() && rewritten || a.mayBeAbsent() && h.zeroMeansAbsent()
	switch {
	case h.emptyMeansDefault():
		orDefault := func(o operand) string {
			return fmt.Sprintf("%s == '' ? %s : %s", o.or("''"), jsonval.Text(h.Value("default")), o.path)
		}
		j.addPair("string", orDefault(a), orDefault(b))
	case h.Underlying().Shape == model.Struct && id != model.Time && byProperty:
		c.addProperties(j, h, a, b)
	case !rewritten:
		c.addText(j, h, a, b, absent)
	case id == model.Quantity && c.form == fixedCostText && c.loops > 0:
		c.inexact = true
		c.addText(j, h, a, b, absent)
	case a.mayBeAbsent() && absent == "":
		j.add("%s == %s && (!%[1]s || %[3]s)", a.has(), b.has(), c.equal(h, a.present(), b.present()))
	case id == model.Duration:
		j.add("duration(%s) == duration(%s)", a.or(absent), b.or(absent))
	case id == model.Quantity:
		j.add("%s.compareTo(%s) == 0", c.quantity(h, a, absent), c.quantity(h, b, absent))
	case id == model.Time:
		addTimes(j, h, a.path, b.path)
	default:
		c.addElements(j, h, a, b, absent)
	}
}

// addText compares with ==. absent is the literal that an absent value stands for, if any.
func (c *comparison) addText(j *conjunction, h held, a, b operand, absent string) {
	switch celType := celScalar(h.Schema); {
	case celType == "" && (c.form != direct || hasNullableField(h.Schema)):
		j.add("%s", equalAsLists(h.Schema, a.or(absent), b.or(absent)))
	case c.form == direct && !a.mayBeAbsent():
		j.add("%s == %s", a.path, b.path)
	case c.form == direct && absent == "":
		j.add("%s == %s && (!%[1]s || %[3]s == %[4]s)", a.has(), b.has(), a.path, b.path)
	case c.form == direct && (celType == "boolean" || celType == "integer"):
		j.add("%s == %s", a.or(absent), b.or(absent))
	case a.mayBeAbsent() && absent == "":
		j.addPair("optional "+celType, a.optional, b.optional)
	case celType == "":
		j.add("%s", equalAsLists(h.Schema, a.or(absent), b.or(absent)))
	default:
		j.addPair(celType, a.or(absent), b.or(absent))
	}
}

// equalAsLists compares two values at a fixed cost. The server's == skips the null fields on its left side, and would
// take {a: null} for {b: 1}, so a value that may have one is compared both ways.
func equalAsLists(s *model.Schema, a, b string) string {
	if hasNullableField(s) {
		return fmt.Sprintf("[%s, %s] == [%[2]s, %[1]s]", a, b)
	}
	return fmt.Sprintf("[%s] == [%s]", a, b)
}

func hasNullableField(s *model.Schema) (found bool) {
	isNullable := func(field *model.Field) bool { return field.Schema.Flag("nullable") }
	s.Reach(map[*model.Schema]bool{}, func(s *model.Schema) { found = found || slices.ContainsFunc(s.Fields, isNullable) })
	return found
}

// addTimes lets the fraction of a second go, as Go drops it, and come back, as the next apply sends it.
func addTimes(j *conjunction, h held, a, b string) {
	if h.Text("format") != "date-time" {
		a, b = "timestamp("+a+")", "timestamp("+b+")"
	}
	j.add("(%s == %s || %[1]s == timestamp(int(%[2]s)) || timestamp(int(%[1]s)) == %[2]s)", a, b)
}

// maxQuantityLength bounds the quantities of Kubernetes' types, as the type quantity bounds its own.
const maxQuantityLength = 64

func (c *comparison) quantity(h held, o operand, absent string) string {
	parsed := "quantity(string(" + o.path + "))"
	switch {
	case c.form == direct:
	case !c.target.Has(release.IntOrStringLength):
		// There, string() of an int-or-string costs as much as quantity() does.
		parsed = fmt.Sprintf("(type(%s) == int ? quantity('0').add(int(%[1]s)) : quantity(%[1]s))", o.path)
	case h.Value("maxLength") == nil:
		c.bounds = append(c.bounds, bound{h.Schema, "maxLength", maxQuantityLength})
	}
	if o.mayBeAbsent() {
		return fmt.Sprintf("(%s ? %s : quantity(string(%s)))", o.has(), parsed, absent)
	}
	return parsed
}

func (c *comparison) addProperties(j *conjunction, h held, a, b operand) {
	properties, bounded := h.Properties(), expand.BoundedTypes(h.Schema, nil)
	isHidden := func(property model.Property) bool {
		_, visible := celName(property.Field)
		return !visible
	}
	if h.Flag(openapi.PreserveUnknown) || h.Flag(openapi.EmbeddedResource) || slices.ContainsFunc(properties, isHidden) ||
		c.isCutOff(bounded) {
		c.addWhole(j, h, a, b)
		return
	}
	defer c.open(bounded)()
	for _, property := range properties {
		name, _ := celName(property.Field)
		c.add(j, h.property(property.Field), a.field(name, property.MayBeAbsent()), b.field(name, property.MayBeAbsent()))
	}
}

// addWhole compares an object whose fields CEL cannot all name.
func (c *comparison) addWhole(j *conjunction, h held, a, b operand) {
	c.inexact = c.inexact || h.isRewritten()
	if !a.mayBeAbsent() {
		c.addText(j, h, a, b, "")
		return
	}
	isEmpty := func(o operand) string { return fmt.Sprintf("(!%s || size(dyn(%s)) == 0)", o.has(), o.path) }
	j.add("(%s || %s && %s)", equalAsLists(h.Schema, a.optional, b.optional), isEmpty(a), isEmpty(b))
}

func (c *comparison) isCutOff(bounded []*model.Schema) bool {
	return slices.ContainsFunc(bounded, func(typ *model.Schema) bool { return c.levels[typ] >= typ.MaxDepth })
}

// open enters a value of some recursive types, and returns the function that leaves it.
func (c *comparison) open(bounded []*model.Schema) (leave func()) {
	step := func(by int) {
		c.depth += by
		for _, typ := range bounded {
			c.levels[typ] += by
		}
	}
	step(1)
	return func() { step(-1) }
}
