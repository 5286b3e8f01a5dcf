package breaking

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"

	"github.com/kindsmith/kindsmith/internal/openapi"
)

// celProver proves that a new CEL rule refuses nothing that the old rules allowed. What it cannot prove is reported.
type celProver struct {
	env     *cel.Env
	clauses map[celRule][]*clause
}

func newCELProver() *celProver {
	env, err := cel.NewEnv(cel.OptionalTypes(), cel.EnableMacroCallTracking())
	if err != nil {
		// The options are fixed.
		panic(err)
	}
	return &celProver{env: env, clauses: map[celRule][]*clause{}}
}

// celRule is what matters of an entry of x-kubernetes-validations.
type celRule struct {
	text            string
	optionalOldSelf bool
}

func celRuleOf(rule openapi.Rule) celRule {
	return celRule{rule.Rule, rule.OptionalOldSelf != nil && *rule.OptionalOldSelf}
}

// clause is one operand of a rule's outermost &&.
type clause struct {
	formula *formula
	// onUpdate is set if the rule runs only where there is an old value. With optionalOldSelf, oldSelf is an optional.
	onUpdate, optionalOldSelf bool
	presenceTest
}

// follows reports whether every object that passes the old rules of a schema passes a new one.
func (p *celProver) follows(added openapi.Rule, before, after *openapi.Schema) bool {
	clauses := p.parse(added)
	for _, next := range clauses {
		var premises []*clause
		known := &formula{operator: operators.LogicalAnd}
		for _, rule := range before.Rules {
			for _, premise := range p.parse(rule) {
				if premise.holdsFor(next) {
					premises, known.operands = append(premises, premise), append(known.operands, premise.formula)
				}
			}
		}
		if !(implications{}).hold(known, next.formula) && !followsByPresence(next, premises, before, after) {
			return false
		}
	}
	return len(clauses) > 0
}

// holdsFor reports whether c is enforced wherever other is, with the same meaning of oldSelf.
func (c *clause) holdsFor(other *clause) bool {
	return (!c.onUpdate || other.onUpdate) && (!c.optionalOldSelf || other.optionalOldSelf)
}

// parse returns the clauses of a rule, or none if it cannot be read.
func (p *celProver) parse(entry openapi.Rule) []*clause {
	rule := celRuleOf(entry)
	clauses, known := p.clauses[rule]
	if !known {
		clauses = p.split(rule)
		p.clauses[rule] = clauses
	}
	return clauses
}

func (p *celProver) split(rule celRule) []*clause {
	parsed, issues := p.env.Parse(rule.text)
	if issues.Err() != nil {
		return nil
	}
	tree, usesOldSelf := parsed.NativeRep(), false
	ast.PreOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		usesOldSelf = usesOldSelf || e.Kind() == ast.IdentKind && e.AsIdent() == "oldSelf"
	}))
	var clauses []*clause
	for _, expr := range operands(tree.Expr(), operators.LogicalAnd) {
		next := &clause{onUpdate: usesOldSelf && !rule.optionalOldSelf, optionalOldSelf: rule.optionalOldSelf}
		text, err := parser.Unparse(expr, tree.SourceInfo())
		if err == nil {
			next.formula, err = newFormula(expr, tree.SourceInfo(), false)
		}
		if err != nil {
			return nil
		}
		next.presenceTest = newPresenceTest(p.env, text, rule.optionalOldSelf)
		clauses = append(clauses, next)
	}
	return clauses
}

// operands flattens a chain of one operator.
func operands(expr ast.Expr, operator string) []ast.Expr {
	if expr.Kind() != ast.CallKind || expr.AsCall().FunctionName() != operator {
		return []ast.Expr{expr}
	}
	var all []ast.Expr
	for _, argument := range expr.AsCall().Args() {
		all = append(all, operands(argument, operator)...)
	}
	return all
}
