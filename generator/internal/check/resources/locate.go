package resources

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/server"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// place is how far a path of the server's leads into a file.
type place struct {
	node *yamldoc.Node
	// key is the position of the key that holds node, or else of node.
	key diag.Pos
	// steps are the keys and indexes that were followed, and rest is the part of the path that the file lacks.
	steps []string
	rest  string
}

// follow goes as far along a path as it can. The server writes a map's key as .key or as [key] and escapes
// nothing, so only the file's own keys can tell where one ends.
func (p place) follow() place {
	best := p
	try := func(step string, node *yamldoc.Node, key diag.Pos) {
		for _, spelling := range []string{"." + step, "[" + step + "]"} {
			rest, ok := strings.CutPrefix(p.rest, spelling)
			if !ok || rest != "" && rest[0] != '.' && rest[0] != '[' {
				continue
			}
			if end := (place{node, key, append(slices.Clip(p.steps), step), rest}).follow(); len(end.rest) < len(best.rest) {
				best = end
			}
		}
	}
	for _, pair := range p.node.Pairs {
		try(pair.Key, pair.Value, pair.Pos)
	}
	if digits, _, ok := strings.Cut(strings.TrimPrefix(p.rest, "["), "]"); ok {
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(p.node.Items) {
			try(digits, p.node.Items[i], p.node.Items[i].Pos)
		}
	}
	return best
}

func locate(root *yamldoc.Node, path string) place {
	return place{node: root, key: root.Pos, rest: "." + strings.TrimPrefix(path, ".")}.follow()
}

// position points at a wrong scalar, or at the key of anything else.
func (p place) position(problem server.Problem) diag.Pos {
	if p.rest != "" || problem.Code == server.UnknownField {
		return p.key
	}
	if p.node.Kind == yamldoc.Scalar && !p.node.IsNull() {
		return p.node.Pos
	}
	// Errors in labels, annotations and finalizers name the collection, and quote the entry.
	if text, ok := problem.Value.(string); ok && problem.Code != server.BrokenRule && slices.Contains(p.steps, "metadata") {
		for _, pair := range p.node.Pairs {
			if pair.Key == text || pair.Value.Value == text {
				return pair.Pos
			}
		}
		for _, item := range p.node.Items {
			if item.Value == text {
				return item.Pos
			}
		}
	}
	return p.key
}

// diagnose places a problem in the file of the object, whose schema gives the hint.
func diagnose(problem server.Problem, object *yamldoc.Node, schema jsonval.Object, diags *diag.List) {
	at := locate(object, problem.Path)
	d := diags.Errorf(at.position(problem), problem.Code, "%s", problem.Message)
	d.Hint = problem.Hint
	if at.rest != "" || len(at.steps) == 0 {
		return
	}
	last := len(at.steps) - 1
	if problem.Code == server.UnknownField {
		d.Hint = "remove it, or check its indentation"
		known := jsonval.Keys(jsonval.Get[jsonval.Object](descend(schema, at.steps[:last]), "properties"))
		if last == 1 && at.steps[0] == "metadata" {
			known = writtenMetadata
		}
		d.Suggest(at.steps[last], known)
		return
	}
	own := descend(schema, at.steps)
	_, isText := at.node.Value.(string)
	wantsText := own["type"] == "string" || at.steps[0] == "metadata" && last == 2
	switch {
	case at.node.Kind != yamldoc.Scalar || at.node.IsNull():
	case wantsText && !isText:
		d.WithHint("YAML does not read %s as text: write %q", at.node.Text, at.node.Text)
	case isText:
		d.Suggest(at.node.Text, jsonval.Strings(own["enum"]))
	}
}

// writtenMetadata are the fields of metadata that people write.
var writtenMetadata = []string{"name", "generateName", "namespace", "labels", "annotations", "finalizers", "ownerReferences"}

// descend returns the schema of the value at steps, or nil.
func descend(schema jsonval.Object, steps []string) jsonval.Object {
	for _, step := range steps {
		next := jsonval.Get[any](schema, "properties", step)
		for _, keyword := range []string{"items", "additionalProperties"} {
			if next == nil {
				next = schema[keyword]
			}
		}
		schema = jsonval.Get[jsonval.Object](next)
	}
	return schema
}
