package crd

import (
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// costHint names the lists, maps and strings whose missing bounds make a rule expensive.
func costHint(at schemaLocation) string {
	const most = 8
	var needs []string
	for _, ancestor := range at.steps[:len(at.steps)-1] {
		needs = appendUnbounded(needs, ancestor)
	}
	rule := at.rule.Rule + " " + at.rule.MessageExpression
	seen := map[*model.Schema]bool{}
	var visit func(step)
	visit = func(current step) {
		if seen[current.schema] {
			return
		}
		seen[current.schema], needs = true, appendUnbounded(needs, current)
		if element := current.schema.Element(); element != nil {
			visit(step{current.path.Child(openapi.Each), element})
		}
		for _, property := range current.schema.Properties() {
			name, visible := apiservercel.Escape(property.Name)
			if visible && (strings.Contains(rule, "."+name) || strings.Contains(rule, "."+property.Name)) {
				visit(step{current.path.Child(property.Name), property.Schema})
			}
		}
	}
	visit(at.steps[len(at.steps)-1])
	if len(needs) == 0 {
		return "everything that it reads is bounded: " +
			"lower the maxItems, maxProperties and maxLength on the way to it, or simplify it"
	}
	return "add " + strings.Join(needs[:min(len(needs), most)], ", ")
}

func appendUnbounded(needs []string, at step) []string {
	s, bound := at.schema, ""
	isText := s.Text("type") == "string" || s.Flag(openapi.IntOrString)
	switch {
	case s.Underlying().Shape == model.List:
		bound = "maxItems"
	case s.Underlying().Shape == model.Map:
		bound = "maxProperties"
	case isText && s.Value("enum") == nil && s.Text("format") != "date-time":
		bound = "maxLength"
	}
	if bound == "" || s.Value(bound) != nil {
		return needs
	}
	return append(needs, bound+" to "+at.path.String())
}
