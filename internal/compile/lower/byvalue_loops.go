package lower

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
)

// maxResources bounds a corev1.ResourceList: no rule can go through a map of unknown size.
const maxResources = 64

// The fixedCost form compares this many items of a list by value, and the rest as text. The first row is for a list
// with no other loop inside. The columns count the loops around it.
var itemsByValue = [2][]int64{{128, 64, 16, 4}, {32, 8, 4, 2}}

// addElements compares two lists or maps whose elements Go may rewrite.
func (c *comparison) addElements(j *conjunction, h held, a, b operand, absent string) {
	bounded, isMap := expand.BoundedTypes(h.Schema, nil), h.Underlying().Shape == model.Map
	isUnbounded := isMap && c.form != direct && h.Value("maxProperties") == nil
	isResources := h.in.GoID() == "k8s.io/api/core/v1.ResourceList" && c.form == fixedCost
	isText := c.form == fixedCostText && h.element().in.GoID() == model.Quantity
	if isText || isUnbounded && !isResources || h.Element().Flag("nullable") || c.isCutOff(bounded) {
		c.inexact = true
		c.addText(j, h, a, b, absent)
		return
	}
	if isUnbounded {
		c.bounds = append(c.bounds, bound{h.Schema, "maxProperties", maxResources})
	}
	depth, around := c.depth, c.loops
	defer c.open(bounded)()
	c.loops++
	defer func() { c.loops-- }()

	key, item, other := fmt.Sprint("k", depth), fmt.Sprint("a", depth), fmt.Sprint("b", depth)
	at := func(o operand) operand { return variable(o.path + "[" + key + "]") }
	isUnordered := h.Text(openapi.ListType) == "map" || h.Text(openapi.ListType) == "set"
	var loop string
	switch element := h.element(); {
	case isMap:
		loop = fmt.Sprintf("%s.all(%s, %[2]s in %s && %s)", a.path, key, b.path, c.equal(element, at(a), at(b)))
	case c.form == direct && isUnordered:
		loop = fmt.Sprintf("%s.all(%s, %s.exists(%s, %s))", a.path, item, b.path, other,
			c.equal(element, variable(item), variable(other)))
		if h.Text(openapi.ListType) == "set" {
			// Two items of a set may be one value, as 1h and 60m are.
			loop += fmt.Sprintf(" && %s.all(%s, %s.exists(%s, %s))", b.path, other, a.path, item,
				c.equal(element, variable(item), variable(other)))
		}
	case c.form == direct && c.target.Has(release.TwoVariableComprehensions):
		loop = fmt.Sprintf("%s.all(%s, %s, %s)", a.path, key, item, c.equal(element, variable(item), at(b)))
	default:
		// Go keeps the order, so the items can be paired by index. A literal range has a known cost.
		body := c.equal(element, at(a), at(b))
		counts := itemsByValue[min(1, strings.Count(body, ".all("))]
		count := counts[min(around, len(counts)-1)]
		most, isBounded := h.Value("maxItems").(int64)
		if isBounded && (most < count || c.form == direct && most <= itemsByValue[0][0]) {
			count = most
		}
		loop = fmt.Sprintf("%s.all(%s, %[2]s >= size(%s) || %s)", indices(count), key, a.path, body)
		if !isBounded || most > count {
			loop = fmt.Sprintf("size(%s) <= %d && %s", a.path, count, loop)
		}
		j.add("(%s || %s)", equalAsLists(h.Schema, a.or(absent), b.or(absent)), sameSizeAnd(loop, a, b, absent))
		return
	}
	j.add("%s", sameSizeAnd(loop, a, b, absent))
}

func sameSizeAnd(loop string, a, b operand, absent string) string {
	if a.mayBeAbsent() {
		loop = fmt.Sprintf("(!%s || %s)", a.has(), loop)
	}
	return fmt.Sprintf("size(%s) == size(%s) && %s", a.or(absent), b.or(absent), loop)
}

func indices(count int64) string {
	numbers := make([]string, max(1, count))
	for i := range numbers {
		numbers[i] = strconv.Itoa(i)
	}
	return "[" + strings.Join(numbers, ",") + "]"
}
