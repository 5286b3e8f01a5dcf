package lower

import (
	"math"
	"slices"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"

	"github.com/kindsmith/kindsmith/internal/model"
)

// lowerOptionalMaps spells out optMap and optFlatMap in the written rules that the server finds too costly. From 1.33
// on, its estimator forgets the bounds of the value that they bind, but it knows those of the same value's path.
func lowerOptionalMaps(schemas []*model.Schema, options Options) {
	for _, s := range schemas {
		for i, rule := range s.Rules {
			if rule.Origin == "" && options.Rejected[rule.Pos] > 0 {
				rule.Rule, rule.MessageExpression = spellOut(rule.Rule), spellOut(rule.MessageExpression)
				s.SetLoweredRule(i, rule)
			}
		}
	}
}

// spellOut turns self.?a.optMap(x, f(x)) into self.?a.hasValue() ? optional.of(f(self.a)) : optional.none().
// It leaves the calls that it cannot rewrite with the same meaning.
func spellOut(text string) string {
	// Without macros, optMap and all are plain calls.
	p, err := parser.NewParser(parser.EnableOptionalSyntax(true))
	if err != nil {
		return text
	}
	tree, problems := p.Parse(common.NewTextSource(text))
	if len(problems.GetErrors()) > 0 {
		return text
	}
	changed := false
	visit(tree.Expr(), func(e ast.Expr) {
		if spelled := spellOutCall(e.AsCall()); spelled != nil {
			e.SetKindCase(spelled)
			changed = true
		}
	})
	spelled, err := parser.Unparse(tree.Expr(), tree.SourceInfo(), parser.WrapOnColumn(math.MaxInt32))
	if err != nil || !changed {
		return text
	}
	return spelled
}

var exprs = ast.NewExprFactory()

func spellOutCall(call ast.CallExpr) ast.Expr {
	name, args := call.FunctionName(), call.Args()
	if name != "optMap" && name != "optFlatMap" || !call.IsMemberFunction() || len(args) != 2 {
		return nil
	}
	value, variable, body := presentPath(call.Target()), args[0].AsIdent(), args[1]
	if value == nil || value.Kind() == ast.IdentKind || variable == "" {
		return nil
	}
	var inPath []string
	visit(value, func(e ast.Expr) { inPath = append(inPath, e.AsIdent()) })
	if slices.Contains(inPath, variable) || mayBind(body, append(inPath, variable)) {
		return nil
	}
	visit(body, func(e ast.Expr) {
		if e.AsIdent() == variable {
			e.SetKindCase(exprs.CopyExpr(value))
		}
	})
	optional := exprs.NewIdent(0, "optional")
	if name == "optMap" {
		body = exprs.NewMemberCall(0, "of", optional, body)
	}
	return exprs.NewCall(0, operators.Conditional,
		exprs.NewMemberCall(0, "hasValue", call.Target()), body, exprs.NewMemberCall(0, "none", optional))
}

// presentPath returns a.b[c] for a.?b[?c], and nil for anything but a path.
func presentPath(e ast.Expr) ast.Expr {
	var path ast.Expr
	switch call := e.AsCall(); {
	case e.Kind() == ast.IdentKind:
		return exprs.CopyExpr(e)
	case e.Kind() == ast.SelectKind:
		if path = presentPath(e.AsSelect().Operand()); path != nil {
			return exprs.NewSelect(0, path, e.AsSelect().FieldName())
		}
	case call.FunctionName() == operators.OptSelect:
		field, isName := call.Args()[1].AsLiteral().(types.String)
		if path = presentPath(call.Args()[0]); path != nil && isName {
			return exprs.NewSelect(0, path, string(field))
		}
	case call.FunctionName() == operators.OptIndex, call.FunctionName() == operators.Index:
		if path = presentPath(call.Args()[0]); path != nil {
			return exprs.NewCall(0, operators.Index, path, exprs.CopyExpr(call.Args()[1]))
		}
	}
	return nil
}

// mayBind reports whether one of some names stands where a macro, as in l.all(i, v, …), declares a variable.
func mayBind(e ast.Expr, names []string) (found bool) {
	isNamed := func(arg ast.Expr) bool { return arg.Kind() == ast.IdentKind && slices.Contains(names, arg.AsIdent()) }
	visit(e, func(e ast.Expr) {
		if call := e.AsCall(); call.IsMemberFunction() && len(call.Args()) > 1 {
			found = found || slices.ContainsFunc(call.Args()[:len(call.Args())-1], isNamed)
		}
	})
	return found
}

func visit(e ast.Expr, each func(ast.Expr)) { ast.PostOrderVisit(e, ast.NewExprVisitor(each)) }
