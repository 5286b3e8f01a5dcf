package manifest

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// HelmTemplate is reported for a manifest that has not been rendered.
var HelmTemplate = diag.Define(diag.AreaError, "helm-template", "The file is a Helm template, not a manifest.",
	"Its {{ … }} actions need the chart's values. Render it with `helm template --include-crds CHART`, "+
		"and pass the output as a file or on standard input.")

var (
	// bareAction is an action where YAML expects a key or a value.
	bareAction = regexp.MustCompile(`^\s*(?:- |[^\s#]+: +)*\{\{`)
	// chartAction is an action that uses what Helm provides.
	chartAction = regexp.MustCompile(`\{\{[^}]*(?:\.Values|\.Release|\.Chart|\.Capabilities|\binclude "|\btemplate ")`)
)

// findTemplateAction looks for the cause of a YAML error at errorLine. Descriptions may hold {{ }} too,
// so an action that is not plainly Helm's counts only where it starts a line or is next to the error.
func findTemplateAction(name, text string, errorLine int) (diag.Pos, bool) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		nearError := number >= errorLine-1 && number <= errorLine+1
		if chartAction.MatchString(line) || strings.HasPrefix(line, "{{") || nearError && bareAction.MatchString(line) {
			before, _, _ := strings.Cut(line, "{{")
			return diag.Pos{File: name, Line: number, Column: utf8.RuneCountInString(before) + 1}, true
		}
	}
	return diag.Pos{}, false
}

// findQuotedAction finds an action in a template that happens to be valid YAML. Schemas are free to mention them.
func findQuotedAction(node *yamldoc.Node) *yamldoc.Node {
	if chartAction.MatchString(node.Text) {
		return node
	}
	for _, pair := range node.Pairs {
		if pair.Key == "versions" || pair.Key == "validation" || pair.Key == lastApplied {
			continue
		}
		if found := findQuotedAction(pair.Value); found != nil {
			return found
		}
	}
	return nil
}

func reportTemplate(pos diag.Pos, diags *diag.List) {
	diags.Errorf(pos, HelmTemplate, "this is a Helm template, not a manifest").
		WithHint("render it first with `helm template --include-crds CHART`, and pass that output; " +
			"`-` reads standard input")
}
