package model

import (
	"maps"
	"slices"
)

// unlowered is what a schema had before lowering added to it.
type unlowered struct {
	keywords map[string]Located[any]
	rules    []Rule
}

// AddLoweredRule adds a rule that a shorthand stands for, until ResetLowered.
func (s *Schema) AddLoweredRule(rule Rule) {
	s.saveUnlowered()
	s.Rules = append(s.Rules, rule)
}

// SetLoweredRule replaces a written rule with another form of it, until ResetLowered.
func (s *Schema) SetLoweredRule(i int, rule Rule) {
	s.saveUnlowered()
	s.Rules[i] = rule
}

// SetLoweredKeyword sets a keyword that a shorthand stands for, until ResetLowered.
func (s *Schema) SetLoweredKeyword(name string, keyword Located[any]) {
	s.saveUnlowered()
	s.Keywords[name] = keyword
}

// ResetLowered takes back all that lowering added, so that it can run again with other options.
func (s *Schema) ResetLowered() {
	if s.unlowered != nil {
		s.Keywords, s.Rules, s.unlowered = s.unlowered.keywords, s.unlowered.rules, nil
	}
}

func (s *Schema) saveUnlowered() {
	if s.unlowered == nil {
		s.unlowered = &unlowered{s.Keywords, s.Rules}
		s.Keywords, s.Rules = maps.Clone(s.Keywords), slices.Clone(s.Rules)
	}
}
