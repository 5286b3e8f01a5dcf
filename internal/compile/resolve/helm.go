package resolve

import (
	"errors"
	"regexp"
	"strings"
	"text/template/parse"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

func (r *keyReader) readHelm(block spec.Block) *model.Helm {
	helm := &model.Helm{
		If: r.pipeline(block.Get("if")), MoreLabels: r.pipeline(block.Get("labels")),
		MoreAnnotations: r.pipeline(block.Get("annotations")),
	}
	if node := block.Get("service").Node; node != nil && r.templateText(node.Text, node.Pos) != "" {
		// The slash is the one at which both halves are whole templates.
		for i, c := range node.Text {
			if c == '/' && isTemplate(node.Text[:i]) && isTemplate(node.Text[i+1:]) {
				helm.Namespace, helm.Service = node.Text[:i], node.Text[i+1:]
			}
		}
		if helm.Namespace == "" || helm.Service == "" {
			r.diags.Errorf(node.Pos, diag.InvalidValue, "a service is namespace/name").
				WithHint(`write one such as "{{ .Release.Namespace }}/{{ .Release.Name }}-webhook"`)
		}
	}
	return helm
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
	if _, err := parseTemplate(text); err != nil {
		r.reportTemplate(err, pos).WithHint("this is template text, such as {{ .Release.Name }}-webhook")
		return ""
	}
	return text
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
