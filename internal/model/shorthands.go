package model

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// Discriminated is the keyword of a union that has a discriminator.
const Discriminated = "union"

// Union is a `union`, or one list of exactlyOneOf, atMostOneOf or atLeastOneOf.
type Union struct {
	Pos     diag.Pos
	Keyword string
	Members []Located[string]
	// Discriminator and Cases are set if Keyword is Discriminated.
	Discriminator Located[string]
	Cases         []UnionCase
}

// UnionCase is a value of a discriminator, with the member that is set for it, if any.
type UnionCase struct {
	Located[string]
	Member string
}

// ValuesOf lists the values of the discriminator for which a member is set.
func (u Union) ValuesOf(member string) []string {
	var values []string
	for _, c := range u.Cases {
		if c.Member == member {
			values = append(values, c.Value)
		}
	}
	return values
}

// AllUnions returns the unions of the node, of its type and of what it embeds.
func (s *Schema) AllUnions() []Union {
	all := slices.Clone(s.Unions)
	if s.Base != nil {
		all = append(all, s.Base.AllUnions()...)
	}
	for _, field := range s.Fields {
		if field.Inline() {
			all = append(all, field.Schema.AllUnions()...)
		}
	}
	return all
}

// Bound is a minimum or a maximum of a duration or a quantity.
type Bound struct {
	Pos diag.Pos
	// Keyword is "minimum" or "maximum", and Limit its value as it was written.
	Keyword, Limit        string
	Exclusive, IsQuantity bool
}

// AllBounds returns the bounds of the node and of its type.
func (s *Schema) AllBounds() []Bound {
	var all []Bound
	for ; s != nil; s = s.Base {
		all = append(all, s.Bounds...)
	}
	return all
}

// KnownCondition is a type of condition that the spec names.
type KnownCondition struct {
	Pos               diag.Pos
	Type, Description string
	Reasons           []Located[string]
}

// KnownConditions returns the known conditions of the node, or else of its type.
func (s *Schema) KnownConditions() []KnownCondition {
	for ; s != nil; s = s.Base {
		if s.Known != nil {
			return s.Known
		}
	}
	return nil
}

// ConditionsPath returns the fields that lead to status.conditions, if that has known conditions.
func (k *Kind) ConditionsPath() []*Field {
	var path []*Field
	s := k.Type.Schema
	for _, name := range []string{"status", "conditions"} {
		properties := s.Properties()
		i := slices.IndexFunc(properties, func(p Property) bool { return p.Name == name })
		if i < 0 || s.GoStructure() != s.Underlying() {
			return nil
		}
		path, s = append(append(path, properties[i].Via...), properties[i].Field), properties[i].Schema
	}
	if s.KnownConditions() == nil || s.Pointer {
		return nil
	}
	return path
}

// Deprecation returns what the node or its type says to use instead, or "".
func (s *Schema) Deprecation() string {
	for ; s != nil; s = s.Base {
		if s.Deprecated != "" {
			return s.Deprecated
		}
	}
	return ""
}
