package resolve

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"text/template/parse"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

func (r *keyReader) readHelm(block spec.Block) *model.Helm {
	helm := &model.Helm{
		If: r.pipeline(block.Get("if")), MoreLabels: r.pipeline(block.Get("labels")),
		MoreAnnotations: r.pipeline(block.Get("annotations")), CABundle: r.pipeline(block.Get("caBundle")),
	}
	node := block.Get("service").Node
	if node == nil {
		return helm
	}
	text := r.templateText(node.Text, node.Pos)
	if text == "" && node.Text != "" {
		return helm
	}
	address, port, hasPort := cutTemplate(text, ':')
	helm.Namespace, helm.Service, _ = cutTemplate(address, '/')
	helm.Port = port
	isName := func(text string) bool {
		return strings.Contains(text, "{{") || len(validation.IsDNS1123Label(text)) == 0
	}
	isPort := strings.Contains(port, "{{") || isPortNumber(port)
	if !isName(helm.Namespace) || !isName(helm.Service) || hasPort && !isPort {
		r.diags.Errorf(node.Pos, diag.InvalidValue, "a service is namespace/name, or namespace/name:port").
			WithHint(`write one such as "{{ .Release.Namespace }}/{{ .Release.Name }}-webhook"`)
	}
	return helm
}

// cutTemplate is strings.Cut at a separator that leaves two whole templates.
func cutTemplate(text string, separator rune) (before, after string, found bool) {
	for i, c := range text {
		if c == separator && isTemplate(text[:i]) && isTemplate(text[i+1:]) {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// placeInChart finds the chart that a set lies in. dir is the spec's directory.
func placeInChart(set *model.CRDSet, dir string) {
	dir, _ = filepath.Abs(dir) // The spec was read from the working directory, so that exists.
	if chart := pathname.Nearest(filepath.Join(dir, set.Directory()), "Chart.yaml"); chart != "" {
		relative, _ := filepath.Rel(dir, chart) // Both are absolute.
		set.Chart = filepath.ToSlash(relative)
	}
	// Helm takes every file there for a template.
	if set.Helm == nil && set.IsInChart("templates") {
		set.Helm = &model.Helm{}
	}
}

// parseTemplate parses text as Helm does, but takes any name for a function.
func parseTemplate(text string) (*parse.Tree, error) {
	tree := parse.New("helm")
	tree.Mode = parse.SkipFuncCheck
	return tree.Parse(text, "", "", map[string]*parse.Tree{})
}

func isTemplate(text string) bool {
	_, err := parseTemplate(text)
	return err == nil
}

// templateText returns text if it parses, and else "".
func (r *keyReader) templateText(text string, pos diag.Pos) string {
	tree, err := parseTemplate(text)
	if err != nil {
		r.reportTemplate(err, pos).WithHint("this is template text, such as {{ .Release.Name }}-webhook")
		return ""
	}
	// In a chart, `quote` is for YAML. Here the result gets quoted anyway, and its own quotes would become part of it.
	// Only an annotation that holds JSON has a use for them.
	nodes := tree.Root.Nodes
	isJSON := len(nodes) > 0 && nodes[0].Type() == parse.NodeText && strings.ContainsAny(nodes[0].String(), "[{")
	if !isJSON && dropQuotes(nodes) {
		return tree.Root.String()
	}
	return text
}

// dropQuotes takes the function quote or squote off the end of each action, and reports whether it found one.
func dropQuotes(nodes []parse.Node) (found bool) {
	for _, node := range nodes {
		action, isAction := node.(*parse.ActionNode)
		if !isAction {
			continue
		}
		commands := action.Pipe.Cmds
		last := commands[len(commands)-1]
		switch name := last.Args[0].String(); {
		case name != "quote" && name != "squote":
		case len(last.Args) > 1:
			last.Args, found = last.Args[1:], true
		case len(commands) > 1:
			action.Pipe.Cmds, found = commands[:len(commands)-1], true
		}
	}
	return found
}

func (r *keyReader) pipeline(entry spec.Entry) string {
	if entry.Node == nil {
		return ""
	}
	text := strings.TrimSpace(entry.Node.Text)
	tree, err := parseTemplate("{{ (" + text + ") }}")
	if err == nil && len(tree.Root.Nodes) > 1 {
		err = errors.New("there is more than one pipeline")
	}
	if err != nil {
		r.reportTemplate(err, entry.Node.Pos).WithHint("write a pipeline without {{ }}, such as .Values.crds.enabled")
	}
	return text
}

var templatePlace = regexp.MustCompile(`^template: helm:\d+: `)

func (r *keyReader) reportTemplate(err error, pos diag.Pos) *diag.Diagnostic {
	reason := templatePlace.ReplaceAllString(err.Error(), "")
	return r.diags.Errorf(pos, diag.Template, "Helm cannot parse this: %s", reason)
}
