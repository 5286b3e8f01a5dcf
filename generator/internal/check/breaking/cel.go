package breaking

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"

	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// celJudge proves that a new CEL rule refuses nothing that the old rules allowed. What it cannot prove is reported.
type celJudge struct {
	env     *cel.Env
	clauses map[celRule][]*clause
}

func newCELJudge() *celJudge {
	env, err := cel.NewEnv(cel.OptionalTypes(), cel.EnableMacroCallTracking())
	if err != nil {
		// The options are fixed.
		panic(err)
	}
	return &celJudge{env: env, clauses: map[celRule][]*clause{}}
}

// celRule is what matters of an entry of x-kubernetes-validations.
type celRule struct {
	text            string
	optionalOldSelf bool
}

// clause is one operand of a rule's outermost &&.
type clause struct {
	// alternatives are the operands of its outermost ||, in one spelling.
	alternatives []string
	// onUpdate is set if the rule runs only where there is an old value. With optionalOldSelf, oldSelf is an optional.
	onUpdate, optionalOldSelf bool
	presenceTest
}

// follows reports whether every object that passes the old rules of a schema passes a new one.
func (j *celJudge) follows(added jsonval.Object, old []jsonval.Object, before, after jsonval.Object) bool {
	clauses := j.parse(added)
	for _, next := range clauses {
		var premises []*clause
		for _, rule := range old {
			for _, premise := range j.parse(rule) {
				if premise.holdsFor(next) {
					premises = append(premises, premise)
				}
			}
		}
		weakens := func(premise *clause) bool { return len(missing(premise.alternatives, next.alternatives)) == 0 }
		if !slices.ContainsFunc(premises, weakens) && !followsByPresence(next, premises, before, after) {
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
func (j *celJudge) parse(entry jsonval.Object) []*clause {
	rule := celRule{jsonval.Get[string](entry, "rule"), entry["optionalOldSelf"] == true}
	clauses, known := j.clauses[rule]
	if !known {
		clauses = j.split(rule)
		j.clauses[rule] = clauses
	}
	return clauses
}

func (j *celJudge) split(rule celRule) []*clause {
	parsed, issues := j.env.Parse(rule.text)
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
		for _, alternative := range operands(expr, operators.LogicalOr) {
			text, err := parser.Unparse(alternative, tree.SourceInfo())
			if err != nil {
				return nil
			}
			next.alternatives = append(next.alternatives, text)
		}
		next.presenceTest = newPresenceTest(j.env, next.alternatives, rule.optionalOldSelf)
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
