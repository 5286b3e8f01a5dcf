package resources

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/guard"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// pathMatch is the part of a file that the path in a server error leads to.
type pathMatch struct {
	node *yamldoc.Node
	// key is the position of the key that holds node, or else of node.
	key diag.Pos
	// steps are the keys and indexes that were followed, and rest is the part of the path that the file lacks.
	steps []string
	rest  string
}

// follow goes as far along a path as it can. The server writes a map's key as .key or as [key] and escapes
// nothing, so only the file's own keys can tell where one ends.
func (p pathMatch) follow() pathMatch {
	best := p
	try := func(step string, node *yamldoc.Node, key diag.Pos) {
		for _, prefix := range []string{"." + step, "[" + step + "]"} {
			rest, ok := strings.CutPrefix(p.rest, prefix)
			if !ok || rest != "" && rest[0] != '.' && rest[0] != '[' {
				continue
			}
			end := pathMatch{node, key, append(slices.Clip(p.steps), step), rest}.follow()
			if len(end.rest) < len(best.rest) {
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

func locate(root *yamldoc.Node, path string) pathMatch {
	return pathMatch{node: root, key: root.Pos, rest: "." + strings.TrimPrefix(path, ".")}.follow()
}

// position points at a wrong scalar, or at the key of anything else.
func (p pathMatch) position(problem server.Problem) diag.Pos {
	if p.rest != "" || problem.Code == server.UnknownField {
		return p.key
	}
	if p.node.Kind == yamldoc.Scalar && !p.node.IsNull() {
		return p.node.Pos
	}
	// Errors in labels, annotations and finalizers name the collection, and quote the entry.
	text, isText := problem.Value.(string)
	if isText && problem.Code != server.BrokenRule && slices.Contains(p.steps, "metadata") {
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

// diagnose reports a problem at its position in the object. The schema, which may be nil, gives the hint.
func diagnose(problem server.Problem, object *yamldoc.Node, schema *openapi.Schema, diags *diag.List) {
	at := locate(object, problem.Path)
	d := diags.Errorf(at.position(problem), problem.Code, "%s", guard.InWords(problem.Message))
	d.Hint = problem.Hint
	if at.rest != "" || len(at.steps) == 0 {
		return
	}
	last := len(at.steps) - 1
	if problem.Code == server.UnknownField {
		d.Hint = "remove it, or check its indentation"
		known := schemaAt(schema, at.steps[:last]).PropertyNames()
		if last == 1 && at.steps[0] == "metadata" {
			known = writtenMetadata
		}
		d.Suggest(at.steps[last], known)
		return
	}
	own := schemaAt(schema, at.steps)
	_, isText := at.node.Value.(string)
	wantsText := own.Type == "string" || at.steps[0] == "metadata" && last == 2
	switch {
	case at.node.Kind != yamldoc.Scalar || at.node.IsNull():
	case wantsText && !isText:
		d.WithHint("YAML does not read %s as text: write %q", at.node.Text, at.node.Text)
	case isText:
		d.Suggest(at.node.Text, jsonval.Strings(own.Enum))
	}
}

// writtenMetadata are the fields of metadata that people write.
var writtenMetadata = []string{
	"name", "generateName", "namespace", "labels", "annotations", "finalizers", "ownerReferences",
}

// schemaAt returns the schema of the value that keys and indexes lead to, or an empty schema.
func schemaAt(schema *openapi.Schema, steps []string) *openapi.Schema {
	for _, step := range steps {
		schema = cmp.Or(schema.Property(step), schema.Element())
	}
	return cmp.Or(schema, &openapi.Schema{})
}

// Steps splits the path in a server error into the keys and indexes that an object has, and the rest.
func Steps(object jsonval.Object, path string) (steps []string, rest string) {
	at := locate(yamldoc.FromJSON(object), path)
	return at.steps, strings.TrimPrefix(at.rest, ".")
}
