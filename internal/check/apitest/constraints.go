package apitest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Constraint is something in the spec that can refuse a value, or a declared move.
type Constraint struct {
	Pos diag.Pos
	// Keyword is an OpenAPI keyword, "rule", "moved", or the shorthand that a rule was made from.
	Keyword string
	// uses lists where the constraint holds. Refusing a value at one of them covers it.
	uses []use
}

// use is a constraint at one path of one version.
type use struct {
	subject *subject
	kind    *model.Kind
	path    openapi.Path
	node    *model.Schema
	// name is the required property, and rule is nil for a keyword.
	name string
	rule *openapi.Rule
	// messagePart is the part of a message that shows that a problem at the path comes from this constraint.
	messagePart string
	// movedIn and movedTo are the version that declares a move, and the path there. kind is then its neighbour.
	movedIn *model.Kind
	movedTo openapi.Path
}

type constraintKey struct {
	pos     diag.Pos
	keyword string
}

// eachUse visits the constraints that the spec itself states in one version of a kind.
func (s *subject) eachUse(kind *model.Kind, visit func(constraintKey, use)) {
	var walk func(node *model.Schema, schema *openapi.Schema, path openapi.Path)
	walk = func(node *model.Schema, schema *openapi.Schema, path openapi.Path) {
		if node == nil || schema == nil {
			return
		}
		at := use{subject: s, kind: kind, path: path, node: node}
		at.eachOwn(schema, func(key constraintKey, u use) {
			if key.pos.File != "" {
				visit(key, u)
			}
		})
		walk(node.Element(), schema.Element(), path.Child(openapi.Each))
		for _, property := range node.Properties() {
			inner := property.Schema
			if len(path) == 0 && property.Name == "metadata" {
				inner = kind.Meta["metadata"]
			}
			walk(inner, schema.Property(property.Name), path.Child(property.Name))
		}
	}
	walk(kind.Type.Schema, s.Schemas[kind.Version()], nil)
}

// eachOwn visits the constraints of one node that stand in its schema: a recursive type loses them at its last level.
func (u use) eachOwn(schema *openapi.Schema, visit func(constraintKey, use)) {
	for _, keyword := range slices.Sorted(maps.Keys(messageParts)) {
		if stated := u.node.Keyword(keyword); canRefuse(keyword, stated.Value) && isWritten(u.node, stated.Pos) &&
			(jsonval.Equal(schema.Keyword(keyword), stated.Value)) {
			own := u
			if own.messagePart = messageParts[keyword]; keyword == "pattern" {
				own.messagePart += " '" + schema.Pattern + "'"
			}
			visit(constraintKey{stated.Pos, keyword}, own)
		}
	}
	for _, property := range u.node.Properties() {
		isHeader := len(u.path) == 0 && model.IsObjectField(property.Name)
		if schema.Requires(property.Name) && property.Schema.Value("default") == nil && !isHeader {
			own := u
			own.name, own.messagePart = property.Name, requiredMessagePart
			visit(constraintKey{property.Pos, "required"}, own)
		}
	}
	hasRule := map[diag.Pos]bool{}
	for _, rule := range u.node.AllRules() {
		hasRule[rule.Pos] = true
		if i := slices.IndexFunc(schema.Rules, func(r openapi.Rule) bool { return r.Rule == rule.Rule }); i >= 0 {
			own := u
			own.rule, own.messagePart = &rule.ValidationRule, tagOf(rule.Rule)
			visit(constraintKey{rule.Pos, cmp.Or(rule.Origin, "rule")}, own)
		}
	}
	u.messagePart = junctorMessagePart
	for _, union := range u.node.AllUnions() {
		positions := []diag.Pos{union.Pos}
		if union.Keyword == model.Discriminated {
			positions = nil
			for _, member := range union.Members {
				positions = append(positions, member.Pos)
			}
		}
		for _, pos := range positions {
			if !hasRule[pos] && len(schema.Junctors()) > 0 {
				visit(constraintKey{pos, union.Keyword}, u)
			}
		}
	}
}

func canRefuse(keyword string, value any) bool {
	return value != nil && (keyword == "minimum" || !strings.HasPrefix(keyword, "min") || !jsonval.Equal(value, int64(0)))
}

// isWritten is false for a keyword that comes with a built-in type, which has the position of its node.
func isWritten(node *model.Schema, pos diag.Pos) bool {
	for ; node != nil; node = node.Base {
		if node.Pos == pos {
			return false
		}
	}
	return true
}

// describe names the constraint and its first use.
func (c Constraint) describe() string {
	u := c.uses[0]
	where := cmp.Or(u.path.String(), u.kind.Resource.Kind)
	switch {
	case c.Keyword == movedKeyword:
		return fmt.Sprintf("%s of %s is %s of %s", where, u.kind.Version(), u.movedTo, u.movedIn.Version())
	case c.Keyword == "required":
		return u.path.Child(u.name).String() + " is required"
	case c.Keyword == "rule":
		return where + ": " + strings.Join(strings.Fields(cmp.Or(u.rule.Message, u.rule.Rule)), " ")
	case u.rule != nil:
		return where + ": " + u.rule.Message
	case u.messagePart == junctorMessagePart, c.Keyword == "enum", c.Keyword == "pattern":
		return where + " has its " + c.Keyword
	}
	return fmt.Sprintf("%s has %s %s", where, c.Keyword, jsonval.Text(u.node.Value(c.Keyword)))
}
