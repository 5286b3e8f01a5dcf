// Package celcheck takes the model, and warns of the CEL rules in it that can do nothing or can only fail.
//
// A finding must be real, so it looks only at what a rule always evaluates: a read behind || or ?: may have a
// guard that no analysis sees.
package celcheck

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// newParser has no macros, so has and all are plain calls.
var newParser = sync.OnceValues(func() (*parser.Parser, error) {
	return parser.NewParser(parser.EnableOptionalSyntax(true))
})

// Run looks at the rules that the spec states. Its findings hold only if the server accepts those rules.
func Run(api *model.API, diags *diag.List) {
	var schemas []*model.Schema
	roots := map[*model.Schema]bool{}
	for _, pkg := range api.Packages {
		for _, typ := range pkg.Types {
			roots[typ.Schema] = typ.Kind != nil
			typ.Schema.Walk(func(s *model.Schema) {
				if !pkg.Internal && slices.ContainsFunc(s.Rules, isWritten) && !isPlainValue(s) {
					schemas = append(schemas, s)
				}
			})
		}
	}
	// Versions and kinds repeat their rules, and the parser is slow, so each text is parsed once.
	trees := map[string]func() ast.Expr{}
	for _, s := range schemas {
		for _, rule := range s.Rules {
			trees[rule.Rule] = sync.OnceValue(func() ast.Expr { return parse(rule.Rule) })
		}
	}
	parallel.Collect(schemas, diags, func(s *model.Schema, diags *diag.List) []struct{} {
		tested := testedFields(s)
		for _, rule := range s.Rules {
			if isWritten(rule) {
				c := &check{rule: rule, schema: s, isRoot: roots[s], tested: tested, diags: diags}
				c.run(trees[rule.Rule]())
			}
		}
		return nil
	})
}

// parse returns nil for a rule that it cannot read.
func parse(rule string) ast.Expr {
	p, err := newParser()
	if err != nil {
		return nil
	}
	tree, problems := p.Parse(common.NewTextSource(rule))
	if len(problems.GetErrors()) > 0 {
		return nil
	}
	return tree.Expr()
}

// isPlainValue reports whether a schema has no fields, enum or second type, which all findings are about.
func isPlainValue(s *model.Schema) bool {
	return s.Underlying().Shape == model.Leaf && s.Value("enum") == nil && !s.Flag(openapi.IntOrString)
}

func isWritten(rule model.Rule) bool { return rule.Origin == "" && rule.Pos.File != "" }

var hasCall = regexp.MustCompile(`has\(\s*[\w.]*\.(\w+)\s*\)`)

// testedFields has the names that some rule of a schema tests with has: it may be what makes them required.
func testedFields(s *model.Schema) map[string]bool {
	tested := map[string]bool{}
	for _, rule := range s.AllRules() {
		for _, match := range hasCall.FindAllStringSubmatchIndex(rule.Rule, -1) {
			// A rule that lets the field be absent does not.
			if !strings.HasSuffix(rule.Rule[:match[0]], "!") || strings.Contains(rule.Rule, "&&") {
				tested[rule.Rule[match[2]:match[3]]] = true
			}
		}
	}
	return tested
}

// check is the analysis of one rule.
type check struct {
	rule   model.Rule
	schema *model.Schema
	isRoot bool
	tested map[string]bool
	diags  *diag.List
	// unguarded lists the optional fields that the rule always reads.
	unguarded []string
}

// scope is what is known where an expression stands.
type scope struct {
	variables map[string]*model.Schema
	// always is set if an error in the expression fails the rule, and asserted if a false result does.
	always, asserted bool
}

func (c *check) run(tree ast.Expr) {
	if tree == nil {
		return
	}
	variables := map[string]*model.Schema{"self": c.schema}
	if c.rule.OptionalOldSelf == nil || !*c.rule.OptionalOldSelf {
		variables["oldSelf"] = c.schema
	}
	c.visit(tree, scope{variables, true, true})
	if len(c.unguarded) > 0 {
		fields, guards := strings.Join(c.unguarded, " or "), strings.Join(c.unguarded, ") || !has(")
		c.diags.Warnf(c.rule.Pos, diag.UnguardedField, "the rule refuses every object without %s", fields).
			WithHint("put `!has(%s) ||` before the read, or make the field required", guards)
	}
}

// visit checks an expression, and returns the schema of its value if it is a part of the object.
func (c *check) visit(e ast.Expr, in scope) *model.Schema {
	switch e.Kind() {
	case ast.IdentKind:
		return in.variables[e.AsIdent()]
	case ast.SelectKind:
		return c.selection(e, in)
	case ast.CallKind:
		return c.call(e.AsCall(), in)
	case ast.ListKind:
		for _, item := range e.AsList().Elements() {
			c.visit(item, in)
		}
	default:
	}
	return nil
}

func (c *check) selection(e ast.Expr, in scope) *model.Schema {
	parent, escaped := c.visit(e.AsSelect().Operand(), in), e.AsSelect().FieldName()
	name, _ := apiservercel.Unescape(escaped)
	if parent == nil || parent.Property(cmp.Or(name, escaped)) == nil {
		return nil
	}
	field := parent.Property(cmp.Or(name, escaped))
	// An object without a spec is of no use, whatever its schema says.
	isGiven := c.isRoot && parent == c.schema && field.Name != "status" || parent.GoID() == model.ObjectMeta ||
		field.Schema.Value("default") != nil || slices.Contains(parent.RequiredNames(), field.Name) ||
		slices.ContainsFunc(model.Junctors, func(junctor string) bool { return parent.Value(junctor) != nil })
	text := source(e)
	isTested := c.tested[escaped] || strings.Contains(c.rule.Rule, "has("+text+")")
	if in.always && !isGiven && !isTested && text != "" && !slices.Contains(c.unguarded, text) {
		c.unguarded = append(c.unguarded, text)
	}
	return field.Schema
}

// source returns a.b.c as it is written, or "" for any other expression.
func source(e ast.Expr) string {
	switch e.Kind() {
	case ast.IdentKind:
		return e.AsIdent()
	case ast.SelectKind:
		if operand := source(e.AsSelect().Operand()); operand != "" {
			return operand + "." + e.AsSelect().FieldName()
		}
	default:
	}
	return ""
}

var (
	comprehensions = []string{"all", "exists", "exists_one", "filter", "map"}
	// forStrings and forNumbers have no overload for the other type of an int-or-string.
	forStrings = []string{
		"quantity", "isQuantity", "duration", "matches", "startsWith", "endsWith", "contains", "size", "split",
		"lowerAscii", "upperAscii",
	}
	forNumbers = []string{
		operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals, operators.Modulo,
	}
)

func (c *check) call(call ast.CallExpr, in scope) *model.Schema {
	name, operands := call.FunctionName(), call.Args()
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	switch {
	case name == "has" && len(operands) == 1 && operands[0].Kind() == ast.SelectKind:
		c.visit(operands[0].AsSelect().Operand(), in)
		return nil
	case slices.Contains(comprehensions, name) && len(operands) == 3 && operands[1].Kind() == ast.IdentKind:
		inner := scope{maps.Clone(in.variables), in.always && name != "exists", in.asserted && name == "all"}
		inner.variables[operands[1].AsIdent()] = nil
		if list := c.visit(operands[0], in); list != nil && list.Underlying().Shape == model.List {
			inner.variables[operands[1].AsIdent()] = list.Element()
		}
		c.visit(operands[2], inner)
		return nil
	case slices.Contains(comprehensions, name) || name == "bind":
		// Its variables may hide ours.
		return nil
	}
	schemas := make([]*model.Schema, len(operands))
	for i, operand := range operands {
		inner := in
		inner.asserted = in.asserted && name == operators.LogicalAnd
		// An operand of && fails the rule only where the whole must be true.
		if name == operators.LogicalOr || name == operators.Conditional && i > 0 ||
			name == operators.LogicalAnd && !in.asserted {
			inner.always = false
		}
		// A rule that demands a value means to refuse an object without one.
		isComparison := name == operators.Equals || name == operators.In
		if in.asserted && isComparison && slices.ContainsFunc(operands, isConstant) {
			inner.always = false
		}
		schemas[i] = c.visit(operand, inner)
	}
	c.literals(name, operands, schemas)
	c.intOrString(name, operands, schemas, in)
	if name == operators.Index && schemas[0] != nil {
		return schemas[0].Element()
	}
	return nil
}

func isConstant(e ast.Expr) bool { return e.Kind() == ast.LiteralKind || e.Kind() == ast.ListKind }

// literals reports a comparison of an enum with text that it does not have.
func (c *check) literals(name string, operands []ast.Expr, schemas []*model.Schema) {
	if name != operators.Equals && name != operators.NotEquals && name != operators.In {
		return
	}
	for i, s := range schemas {
		if s == nil || s.Value("enum") == nil {
			continue
		}
		enum, others := jsonval.Strings(s.Value("enum")), operands[1-i:2-i]
		if others[0].Kind() == ast.ListKind {
			others = others[0].AsList().Elements()
		}
		for _, other := range others {
			if other.Kind() != ast.LiteralKind {
				continue
			}
			// Rules often test for an empty string to be safe.
			if text, _ := other.AsLiteral().Value().(string); text != "" && !slices.Contains(enum, text) {
				value := cmp.Or(source(operands[i]), "the value")
				c.diags.Warnf(c.rule.Pos, diag.UnknownLiteral, "%s is never %q", value, text).
					WithHint("compare it with a value of its enum").Suggest(text, enum)
			}
		}
	}
}

func (c *check) intOrString(name string, operands []ast.Expr, schemas []*model.Schema, in scope) {
	isIntOrString := len(schemas) > 0 && schemas[0] != nil && schemas[0].Flag(openapi.IntOrString)
	if !isIntOrString || !in.always || strings.Contains(c.rule.Rule, "type(") {
		return
	}
	value := cmp.Or(source(operands[0]), "the value")
	if slices.Contains(forStrings, name) {
		c.diags.Warnf(c.rule.Pos, diag.IntOrStringCall, "%s fails when %s is an integer", name, value).
			WithHint("give it `string(%s)`", value)
	} else if slices.Contains(forNumbers, name) {
		c.diags.Warnf(c.rule.Pos, diag.IntOrStringCall, "the rule fails when %s is a string", value).
			WithHint("start it with `type(%s) == string ||`, or compare `quantity(string(%[1]s))`", value)
	}
}
