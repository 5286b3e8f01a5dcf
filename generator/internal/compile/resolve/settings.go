package resolve

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
)

const (
	defaultGoPattern = "api/{group}/{version}"
	// DefaultCRDFolder is where CRDs go unless `output.crd` says otherwise.
	DefaultCRDFolder = "config/crd/bases"
)

// readSettings reads what holds for the whole spec.
func (r *resolver) readSettings() {
	first := r.spec.Documents[0]
	output, check := first.Block.Block("output"), first.Block.Block("check")
	r.api.Output = model.Output{
		CRD:           r.folder(output.Get("crd"), DefaultCRDFolder),
		Docs:          r.folder(output.Get("docs"), ""),
		Samples:       r.folder(output.Get("samples"), ""),
		Header:        model.Located[string]{Value: r.folder(output.Get("header"), ""), Pos: output.Get("header").Pos},
		Templates:     model.Located[string]{Value: r.folder(output.Get("templates"), ""), Pos: output.Get("templates").Pos},
		Kustomization: isSet(output.Flag("kustomization")),
	}
	r.api.Check = model.Check{
		Enable:    locatedItems(check.Get("enable").Node),
		Disable:   locatedItems(check.Get("disable").Node),
		Resources: locatedItems(check.Get("resources").Node),
	}
	for _, doc := range r.spec.Documents {
		r.readWaivers(doc.Get("waive").Node, diag.Pos{}, diag.Pos{})
	}
}

// folder reads a path that is relative to the spec.
func (r *resolver) folder(entry spec.Entry, fallback string) string {
	if entry.Node == nil {
		return fallback
	}
	text := entry.Node.Text
	switch {
	case text == "", path.IsAbs(text), filepath.IsAbs(text):
		r.diags.Errorf(entry.Node.Pos, diag.OutputPath, "%q takes a path relative to the spec, not %q", entry.Spelling, text).
			WithHint("the spec has to work in every checkout; `.` is its own folder")
	case strings.ContainsFunc(text, func(c rune) bool { return c == '\\' || unicode.IsControl(c) }):
		r.diags.Errorf(entry.Node.Pos, diag.OutputPath, "the path %q holds a backslash or a control character", text).WithHint("separate folders with /")
	default:
		return path.Clean(text)
	}
	return fallback
}

func (r *resolver) readWaivers(node *yamldoc.Node, from, to diag.Pos) {
	codes := locatedItems(node)
	for _, pair := range node.Entries() {
		codes = append(codes, model.Located[string]{Value: pair.Key, Pos: pair.Pos})
	}
	for _, code := range codes {
		switch explanation, known := diag.Explain(diag.Code(code.Value)); {
		case !known:
			r.diags.Errorf(code.Pos, diag.InvalidValue, "%q is not a diagnostic code", code.Value).
				WithHint("`kindsmith explain` lists the codes").Suggest(code.Value, diag.Codes())
		case !explanation.Area.Waivable():
			r.diags.Errorf(code.Pos, diag.InvalidValue, "%q cannot be waived", code.Value).WithHint("only warnings, lint and breaking findings can")
		default:
			r.api.Waivers = append(r.api.Waivers, model.Waiver{Code: explanation.Code, Pos: code.Pos, From: from, To: to})
		}
	}
}
