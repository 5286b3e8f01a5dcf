package breaking

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// presence says whether a field is set in the objects that were valid before, once the new defaults are applied.
type presence uint8

const (
	either presence = iota
	present
	absent
)

// presenceOf returns the presence of the field at a path below two schemas, given that its parent is set.
func presenceOf(before, after *openapi.Schema, path openapi.Path) presence {
	state := either
	// filled is the default that a new field on the path gets.
	var filled any
	for _, name := range path {
		oldParent := cmp.Or(before, &openapi.Schema{})
		before, after, filled = before.Property(name), after.Property(name), jsonval.Get[any](filled, name)
		if after == nil || after.Nullable && before != nil || before == nil && oldParent.PreserveUnknown {
			return either
		}
		if before == nil && filled == nil {
			filled = after.Default
		}
		switch {
		case filled != nil || after.Default != nil || oldParent.Requires(name):
			state = present
		case before == nil:
			state = absent
		default:
			state = either
		}
	}
	return state
}

// maxFreeFields bounds the fields whose every combination is tried.
const maxFreeFields = 14

// presenceTest evaluates a clause knowing only which fields are set. Each has(self.a.b) becomes a variable. Any other
// use of self is an error, which CEL's && and || ignore where the result does not depend on it.
// That shows when a rule concerns only new fields, or a union has only gained a member.
type presenceTest struct {
	// fields has the variable of each field that is tested, and of its ancestors: self/a/b.
	fields  []string
	program cel.Program
}

func newPresenceTest(env *cel.Env, clause string, optionalOldSelf bool) presenceTest {
	parsed, issues := env.Parse(clause)
	if issues.Err() != nil {
		return presenceTest{}
	}
	var test presenceTest
	ast.PostOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.SelectKind || !e.AsSelect().IsTestOnly() {
			return
		}
		path := selection(e)
		if len(path) > 0 && (path[0] == "self" || path[0] == "oldSelf" && !optionalOldSelf) {
			for end := 2; end <= len(path); end++ {
				test.fields = append(test.fields, strings.Join(path[:end], "/"))
			}
			e.SetKindCase(ast.NewExprFactory().NewIdent(e.ID(), strings.Join(path, "/")))
		}
	}))
	if program, err := env.Program(parsed); err == nil {
		test.program = program
	}
	return test
}

// selection returns the variable and the fields of a.b.c, or nil for any other expression.
func selection(e ast.Expr) []string {
	switch e.Kind() {
	case ast.IdentKind:
		return []string{e.AsIdent()}
	case ast.SelectKind:
		if path := selection(e.AsSelect().Operand()); path != nil {
			return append(path, e.AsSelect().FieldName())
		}
	}
	return nil
}

// gives reports whether the clause evaluates to result when these fields are set.
func (t presenceTest) gives(result types.Bool, set map[string]any) bool {
	if t.program == nil {
		return false
	}
	value, _, err := t.program.Eval(set)
	return err == nil && value == result
}

// followsByPresence reports whether a clause holds for every combination of fields that the premises allow.
func followsByPresence(next *clause, premises []*clause, before, after *openapi.Schema) bool {
	// Most clauses about new fields hold whatever else is set.
	if next.gives(types.True, newFieldsOnly(next.fields, before, after)) {
		return true
	}
	fields := slices.Clone(next.fields)
	premises = slices.DeleteFunc(slices.Clone(premises), func(premise *clause) bool {
		return len(missing(premise.fields, next.fields)) == len(premise.fields)
	})
	for _, premise := range premises {
		fields = append(fields, premise.fields...)
	}
	// A parent sorts before its children.
	slices.Sort(fields)
	fields = slices.Compact(fields)
	states, free := make([]presence, len(fields)), 0
	for i, field := range fields {
		states[i] = presenceOf(before, after, propertyPath(field))
		if states[i] == either {
			free++
		}
	}
	if free > maxFreeFields {
		return false
	}
	for choice := range 1 << free {
		set := combination(fields, states, choice)
		forbids := func(premise *clause) bool { return premise.gives(types.False, set) }
		if !next.gives(types.True, set) && !slices.ContainsFunc(premises, forbids) {
			return false
		}
	}
	return true
}

// newFieldsOnly marks an object's new fields as unset, and leaves the others unknown.
func newFieldsOnly(fields []string, before, after *openapi.Schema) map[string]any {
	set := map[string]any{}
	for _, field := range fields {
		if path := propertyPath(field); len(path) == 1 && presenceOf(before, after, path) == absent {
			set[field] = false
		}
	}
	return set
}

// combination says which fields are set, taking one bit of choice for each that may be either.
// It leaves out the fields of an absent parent, for which has() is an error.
func combination(fields []string, states []presence, choice int) map[string]any {
	set := make(map[string]any, len(fields))
	for i, field := range fields {
		isSet := states[i] == present
		if states[i] == either {
			isSet, choice = choice&1 == 1, choice>>1
		}
		parent := field[:strings.LastIndexByte(field, '/')]
		if !strings.Contains(parent, "/") || set[parent] == true {
			set[field] = isSet
		}
	}
	return set
}

// propertyPath returns the names of the properties that a field's variable stands for.
func propertyPath(field string) openapi.Path {
	path := strings.Split(field, "/")[1:]
	for i, escaped := range path {
		name, _ := apiservercel.Unescape(escaped)
		path[i] = cmp.Or(name, escaped)
	}
	return path
}
