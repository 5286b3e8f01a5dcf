package breaking

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"
)

// formula is the logic of a CEL expression, with each ! moved down to a leaf.
// That keeps the meaning even where an operand is an error, since && and || treat errors alike.
type formula struct {
	// operator is && or ||, or empty for a leaf.
	operator string
	operands []*formula
	// text is the expression of a leaf, formatted.
	text    string
	negated bool
}

var duals = map[string]string{operators.LogicalAnd: operators.LogicalOr, operators.LogicalOr: operators.LogicalAnd}

func newFormula(expr ast.Expr, source *ast.SourceInfo, negated bool) (*formula, error) {
	operator := expr.AsCall().FunctionName()
	if operator == operators.LogicalNot {
		return newFormula(expr.AsCall().Args()[0], source, !negated)
	}
	if duals[operator] == "" {
		text, err := parser.Unparse(expr, source)
		return &formula{text: text, negated: negated}, err
	}
	f := &formula{operator: operator}
	if negated {
		f.operator = duals[operator]
	}
	for _, argument := range operands(expr, operator) {
		operand, err := newFormula(argument, source, negated)
		if err != nil {
			return nil, err
		}
		f.operands = append(f.operands, operand)
	}
	return f, nil
}

// implications has the pairs of formulas that have been decided, without which deep ones would take exponential time.
type implications map[[2]*formula]bool

// hold reports whether b is true wherever a is, by their logic alone.
func (known implications) hold(a, b *formula) bool {
	if result, ok := known[[2]*formula{a, b}]; ok {
		return result
	}
	fromA := func(operand *formula) bool { return known.hold(a, operand) }
	toB := func(operand *formula) bool { return known.hold(operand, b) }
	var result bool
	switch {
	case b.operator == operators.LogicalAnd:
		result = every(b.operands, fromA)
	case a.operator == operators.LogicalOr:
		result = every(a.operands, toB)
	case a.operator == "" && b.operator == "":
		result = a.text == b.text && a.negated == b.negated
	default:
		result = slices.ContainsFunc(a.operands, toB) || slices.ContainsFunc(b.operands, fromA)
	}
	known[[2]*formula{a, b}] = result
	return result
}

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
