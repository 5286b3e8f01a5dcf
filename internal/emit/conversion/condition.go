package conversion

import (
	"slices"
	"strings"
)

// condition is a Go condition that can be combined and negated, and still reads well.
type condition struct {
	// yes and no are the Go for a single test and its opposite.
	yes, no string
	// terms must all hold, or one of them if either is set.
	terms  []condition
	either bool
}

var always, never = condition{}, condition{either: true}

func holds(test string) condition { return condition{yes: test, no: "!" + test} }

func differs(value, from string) condition {
	return condition{yes: value + " != " + from, no: value + " == " + from}
}

func allOf(terms ...condition) condition { return combine(false, terms) }

func anyOf(terms ...condition) condition { return combine(true, terms) }

func combine(either bool, terms []condition) condition {
	combined := condition{either: either}
	for _, term := range terms {
		parts := []condition{term}
		if term.yes == "" && term.either == either {
			parts = term.terms
		} else if term.isConstant() {
			return term
		}
		for _, part := range parts {
			isSame := func(known condition) bool { return known.String() == part.String() }
			if !slices.ContainsFunc(combined.terms, isSame) {
				combined.terms = append(combined.terms, part)
			}
		}
	}
	if len(combined.terms) == 1 {
		return combined.terms[0]
	}
	return combined
}

func (c condition) isConstant() bool { return c.yes == "" && len(c.terms) == 0 }

func (c condition) isAlways() bool { return c.isConstant() && !c.either }

func (c condition) isNever() bool { return c.isConstant() && c.either }

func (c condition) not() condition {
	opposite := condition{yes: c.no, no: c.yes, either: c.yes == "" && !c.either}
	for _, term := range c.terms {
		opposite.terms = append(opposite.terms, term.not())
	}
	return opposite
}

func (c condition) String() string {
	if c.yes != "" {
		return c.yes
	}
	parts := make([]string, len(c.terms))
	for i, term := range c.terms {
		parts[i] = term.String()
		if term.yes == "" {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	if c.either {
		return strings.Join(parts, " || ")
	}
	return strings.Join(parts, " && ")
}

// conjuncts returns the conditions that all hold if c does.
func (c condition) conjuncts() []condition {
	if c.yes == "" && !c.either {
		return c.terms
	}
	return []condition{c}
}

// given simplifies c by what is known to hold.
func (c condition) given(facts []string) condition {
	switch {
	case slices.Contains(facts, c.String()):
		return always
	case c.yes != "" && slices.Contains(facts, c.no):
		return never
	case c.yes != "":
		return c
	}
	terms := make([]condition, len(c.terms))
	for i, term := range c.terms {
		terms[i] = term.given(facts)
	}
	return combine(c.either, terms)
}
