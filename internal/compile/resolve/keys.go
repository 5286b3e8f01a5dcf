package resolve

import (
	"maps"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// keyReader reads the keys that documents, kinds and schemas have in common.
type keyReader struct {
	// api collects the waivers.
	api   *model.API
	diags *diag.List
	gates *Gates
}

// read checks the keys of a schema. It returns nil for what is no schema at all.
func (r *keyReader) read(node *yamldoc.Node, at schemaContext) spec.Block {
	switch {
	case node == nil:
		return spec.Block{}
	case node.IsNull():
		r.diags.Errorf(at.pos, diag.MissingKey, "the schema is empty").
			WithHint("write a type such as string; null only removes what `extends` brought")
		return nil
	case node.Kind == yamldoc.Sequence:
		r.diags.Errorf(node.Pos, diag.InvalidValue, "a schema is a type or a mapping, not a list").
			WithHint("a list type is written list<T>")
		return nil
	}
	errorsBefore := r.diags.Errors()
	block := spec.Read(r.patched(spec.AsMapping(node)), spec.Schema, r.diags)
	if block.Has("gate") && !at.isProperty && at.derived == nil {
		r.diags.Errorf(block.Get("gate").Pos, diag.Gate, "only a property, a kind, a version or a rule can have a gate").
			WithHint("put it on the property that holds this, or use `with`")
	}
	if block.Has("waive") {
		r.readWaivers(block.Get("waive").Node, at.pos, node.End())
	}
	if r.diags.Errors() > errorsBefore && !block.Has("type") && !block.Has("properties") && at.implied == nil {
		// The key that would say what this is may be the one at fault.
		return nil
	}
	return block
}

// identifier reads a Go name that the spec states.
func (r *keyReader) identifier(node *yamldoc.Node, fallback string) string {
	if node == nil {
		return fallback
	}
	if !naming.IsExported(node.Text) {
		r.diags.Errorf(node.Pos, diag.InvalidName, "%q is not an exported Go name", node.Text).
			WithHint("write %s", naming.Exported(node.Text))
		return fallback
	}
	return node.Text
}

// annotate reads what a `go` block adds to the comment of a type.
func (r *keyReader) annotate(typ *model.Type, settings spec.Block) {
	typ.Markers, typ.Comment = r.markers(settings), settings.Text("comment")
}

// metaTags returns some tags with those of a `go` block over them.
func (r *keyReader) metaTags(tags map[string]string, settings spec.Block) map[string]string {
	names := map[string]string{"TypeMeta": "", "ObjectMeta": "metadata", "ListMeta": "metadata", "Items": "items"}
	for _, entry := range settings.Block("metaTags") {
		tag, want := entry.Node.Text, names[entry.Key.Name]
		if name, _, _ := strings.Cut(model.ParseTags(tag)["json"], ","); name != want || strings.ContainsAny(tag, "`\n\r") {
			r.diags.Errorf(entry.Pos, diag.InvalidValue, "the tag must keep the JSON name %q", want).
				WithHint(`write it as in Go, without backquotes: json:"%s,omitempty"`, want)
			continue
		}
		changed := map[string]string{}
		maps.Copy(changed, tags)
		changed[entry.Key.Name], tags = tag, changed
	}
	return tags
}

func (r *keyReader) markers(settings spec.Block) []string {
	var lines []string
	for _, node := range settings.Get("markers").Node.Elements() {
		line := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(node.Text), "//"))
		if line == "" || strings.ContainsFunc(line, func(c rune) bool { return unicode.IsControl(c) || c == '\uFEFF' }) {
			r.diags.Errorf(node.Pos, diag.InvalidValue, "a marker is one line of text").
				WithHint("write each as its own entry, such as +kubebuilder:skip")
			continue
		}
		line = "+" + strings.TrimPrefix(line, "+")
		if strings.Fields(line)[0] == "+build" {
			r.diags.Errorf(node.Pos, diag.InvalidValue, "+build is a build constraint, not a marker").WithHint("remove it")
			continue
		}
		lines = append(lines, line)
	}
	return lines
}

// relativePath reads a path that is relative to the spec.
func (r *keyReader) relativePath(entry spec.Entry, fallback string) string {
	if entry.Node == nil {
		return fallback
	}
	text := entry.Node.Text
	switch _, isFlag := entry.Node.Bool(); {
	case isFlag:
		r.diags.Errorf(entry.Node.Pos, diag.OutputPath, "%q takes a path, not %s", entry.Written, text).
			WithHint("leave the key out, or write ./%s for a directory of that name", text)
	case text == "", path.IsAbs(text), filepath.IsAbs(text):
		r.diags.Errorf(entry.Node.Pos, diag.OutputPath,
			"%q takes a path relative to the spec, not %q", entry.Written, text).
			WithHint("the spec has to work in every checkout; `.` is its own directory")
	case strings.ContainsFunc(text, func(c rune) bool { return c == '\\' || unicode.IsControl(c) }):
		r.diags.Errorf(entry.Node.Pos, diag.OutputPath, "the path %q holds a backslash or a control character", text).
			WithHint("separate directories with /")
	default:
		return path.Clean(text)
	}
	return fallback
}

func (r *keyReader) readWaivers(node *yamldoc.Node, from, to diag.Pos) {
	codes := locatedItems(node)
	for _, pair := range node.Entries() {
		codes = append(codes, model.Located[string]{Value: pair.Key, Pos: pair.Pos})
	}
	for _, code := range codes {
		r.addWaiver(model.Waiver{Code: diag.Code(code.Value), Pos: code.Pos, From: from, To: to})
	}
}

func (r *keyReader) addWaiver(waiver model.Waiver) {
	switch explanation, known := diag.Explain(waiver.Code); {
	case !known:
		r.diags.Errorf(waiver.Pos, diag.InvalidValue, "%q is not a diagnostic code", waiver.Code).
			WithHint("`kindsmith explain` lists the codes").Suggest(string(waiver.Code), diag.Codes())
	case !explanation.Area.Waivable():
		r.diags.Errorf(waiver.Pos, diag.InvalidValue, "%q cannot be waived", waiver.Code).
			WithHint("only warnings, lint and breaking findings can")
	default:
		r.api.Waivers = append(r.api.Waivers, waiver)
	}
}

func located(node *yamldoc.Node) model.Located[string] {
	return model.Located[string]{Value: node.Text, Pos: node.Pos}
}

func locatedItems(node *yamldoc.Node) []model.Located[string] {
	var items []model.Located[string]
	for _, item := range node.Elements() {
		items = append(items, located(item))
	}
	return items
}

func isSet(flag *bool) bool { return flag != nil && *flag }
