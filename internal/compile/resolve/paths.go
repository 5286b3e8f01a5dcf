package resolve

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// metadataTypes has the column type of each field of ObjectMeta.
var metadataTypes = func() map[string]string {
	types := map[string]string{
		"creationTimestamp": "date", "generation": "integer", "deletionGracePeriodSeconds": "integer",
	}
	for name := range strings.FieldsSeq(`name generateName namespace selfLink uid resourceVersion deletionTimestamp
		labels annotations ownerReferences finalizers managedFields`) {
		types[name] = "string"
	}
	return types
}()

// scaleTypes has the type that each path of the scale subresource has to lead to.
var scaleTypes = map[string]string{
	"specReplicasPath": "integer", "statusReplicasPath": "integer", "labelSelectorPath": "string",
}

// checkPaths looks up the paths of columns and of the scale subresource, and infers the types of columns.
func (r *resourceReader) checkPaths(kind *model.Kind) {
	if kind.Broken {
		return
	}
	for _, column := range kind.Columns {
		inferred := r.pathType(kind, jsonval.Get[string](column.Value["jsonPath"]), column.Pos)
		if column.Value["type"] == nil {
			column.Value["type"] = "string"
			if slices.Contains([]string{"integer", "number", "boolean", "date"}, inferred) {
				column.Value["type"] = inferred
			}
		}
	}
	r.checkReplicas(kind)
	for key, want := range scaleTypes {
		path := jsonval.Get[string](kind.Subresources, "scale", key)
		if got := r.pathType(kind, path, kind.KeyPos[key]); got != "" && got != want {
			r.diags.Warnf(kind.KeyPos[key], diag.UnknownPath, "%s has the type %s, and %s needs %s", path, got, key, want).
				WithHint("scaling would fail")
		}
	}
}

// checkReplicas warns of wanted replicas that may be unset, for which the server has no scale to show.
func (r *resourceReader) checkReplicas(kind *model.Kind) {
	text := jsonval.Get[string](kind.Subresources, "scale", "specReplicasPath")
	path, err := openapi.ParsePath(text)
	if err != nil || len(path) < 2 || kind.Type.Schema.At(path) == nil {
		return
	}
	parent, name := kind.Type.Schema.At(path[:len(path)-1]), path[len(path)-1]
	if kind.Type.Schema.At(path).Value("default") == nil && !slices.Contains(parent.RequiredNames(), name) {
		r.diags.Warnf(kind.KeyPos["specReplicasPath"], diag.UnsetReplicas,
			"reading the scale of an object without %s fails", path).
			WithHint("give the field a default, or make it required")
	}
}

// pathType returns the type at a JSON path, or "" if the schema does not tell. It warns of a path that leads nowhere.
func (r *resourceReader) pathType(kind *model.Kind, path string, pos diag.Pos) string {
	// The server's validation rejects any other start.
	if !strings.HasPrefix(path, ".") {
		return ""
	}
	steps, err := pathSteps(path)
	if err != nil {
		r.diags.Warnf(pos, diag.UnknownPath, "%q is not a JSON path: %v", path, err).
			WithHint(`write one such as .status.conditions[?(@.type=="Ready")].status`)
		return ""
	}
	return r.follow(kind.Type.Schema, steps, path, pos)
}

// follow is pathType for some of a path's steps, which start at s.
func (r *resourceReader) follow(s *model.Schema, steps []jsonpath.Node, path string, pos diag.Pos) string {
	for i, step := range steps {
		name, isField := step.(*jsonpath.FieldNode)
		var next *model.Schema
		candidates := s.PropertyNames()
		switch {
		case isField && s.GoID() == model.ObjectMeta:
			if (name.Value == "labels" || name.Value == "annotations") && len(steps) > i+2 {
				_, key, _ := strings.Cut(path, "."+name.Value+".")
				r.diags.Warnf(pos, diag.UnknownPath, "%s is always empty: each dot leads into an object", path).
					WithHint("write .metadata.%s.%s", name.Value, strings.ReplaceAll(key, ".", `\.`))
			}
			if metadataTypes[name.Value] != "" {
				return metadataTypes[name.Value]
			}
			candidates = slices.Sorted(maps.Keys(metadataTypes))
		case isField:
			next = member(s, name.Value)
		default:
			next = s.Element()
		}
		if filter, isFilter := step.(*jsonpath.FilterNode); isFilter && next != nil {
			r.follow(next, filter.Left.Nodes, path, pos)
			r.follow(next, filter.Right.Nodes, path, pos)
		}
		if union, isUnion := step.(*jsonpath.UnionNode); isUnion {
			for _, branch := range union.Nodes {
				r.follow(s, branch.Nodes, path, pos)
			}
		}
		if next != nil {
			s = next
			continue
		}
		if isField && !s.Flag(openapi.PreserveUnknown) && s.Value("additionalProperties") != true {
			r.diags.Warnf(pos, diag.UnknownPath, "%s is not in the schema: there is no field %q", path, name.Value).
				WithHint("declare the field, or fix the path").Suggest(name.Value, candidates)
		}
		return ""
	}
	return s.Text("type")
}

func pathSteps(path string) ([]jsonpath.Node, error) {
	parsed, err := jsonpath.Parse("path", "{"+path+"}")
	if err != nil {
		return nil, err
	}
	if list, ok := parsed.Root.Nodes[0].(*jsonpath.ListNode); ok {
		return list.Nodes, nil
	}
	return nil, nil
}
