package crd

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Manifest is a CRD that a user wrote, or another tool. It has been decoded, and may still be invalid.
type Manifest struct {
	manifest.Object
	CRD *openapi.CRD
}

// Decode returns the CRDs among some objects, and reports those that do not decode.
func Decode(objects []manifest.Object, diags *diag.List) []*Manifest {
	return parallel.Collect(manifest.CRDs(objects, diags), diags, decode)
}

// Unique returns CRDs sorted by name and each once, and reports those that contradict each other.
func Unique(manifests []*Manifest, diags *diag.List) []*Manifest {
	byName, byKind := map[string]*Manifest{}, map[[2]string]*Manifest{}
	for _, m := range manifests {
		group, kind := m.CRD.Spec.Group, m.CRD.Spec.Names.Kind
		switch first, other := byName[m.Name()], byKind[[2]string{group, kind}]; {
		case first != nil:
			if differences := first.CRD.Normalize().Differences(m.CRD.Normalize()); len(differences) > 0 {
				diags.Errorf(m.Node.Pos, diag.Duplicate, "the CRD %s is given twice, and the two differ", m.Name()).
					WithHint("the other is at %s, and they first differ at %s; name paths that have only one of them",
						first.Node.Pos, differences[0].Path)
			}
		case other != nil && kind != "":
			diags.Errorf(m.Node.Pos, diag.Duplicate, "two CRDs declare the kind %s of %s", kind, group).
				WithHint("the other is at %s; a cluster serves only the one that it gets first", other.Node.Pos)
		default:
			byName[m.Name()], byKind[[2]string{group, kind}] = m, m
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Manifest) int { return strings.Compare(a.Name(), b.Name()) })
}

func decode(object manifest.Object, diags *diag.List) []*Manifest {
	authored := manifest.Authored(object)
	decoded, err := openapi.DecodeCRD(authored)
	if err == nil {
		return []*Manifest{{object, decoded}}
	}
	if problems, decodes := validateAsWritten(object, authored, diags); len(problems) > 0 {
		reportProblems(problems, object, diags)
	} else if decodes {
		reportUndecodable(object, authored, openapi.DecodeCRD, err, diags)
	}
	return nil
}

// positionOf follows a path such as spec.versions[0].properties[a.b] as far as it leads.
func positionOf(node *yamldoc.Node, path string) diag.Pos {
	pos := node.Pos
	for path != "" {
		var step string
		if inner, isIndex := strings.CutPrefix(path, "["); isIndex {
			step, path, _ = strings.Cut(inner, "]")
		} else {
			end := strings.IndexAny(path+".", ".[")
			step, path = path[:end], path[end:]
		}
		path = strings.TrimPrefix(path, ".")
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Items) {
			node, pos = node.Items[i], node.Items[i].Pos
		} else if pair, ok := node.Find(step); ok {
			node, pos = pair.Value, pair.Pos
		} else {
			break
		}
	}
	return pos
}

// SubjectAt returns the part of the API that the CRD states at a position inside it.
func (m *Manifest) SubjectAt(pos diag.Pos) diag.Subject {
	subject := diag.Subject{Group: m.CRD.Spec.Group, Kind: m.CRD.Spec.Names.Kind}
	spec := entryAround(m.Node, pos)
	if spec.Key != "spec" || entryAround(spec.Value, pos).Key != "versions" {
		return subject
	}
	var version *yamldoc.Node
	for _, item := range spec.Value.Get("versions").Elements() {
		if item.Pos.Compare(pos) <= 0 {
			version = item
		}
	}
	subject.Version = version.Get("name").String()
	if entryAround(version, pos).Key == "schema" {
		subject.Path = pathAround(version.Get("schema", "openAPIV3Schema"), pos).String()
	}
	return subject
}

// pathAround returns the path of the innermost schema that has a position.
func pathAround(schema *yamldoc.Node, pos diag.Pos) openapi.Path {
	switch keyword := entryAround(schema, pos); keyword.Key {
	case "items", "additionalProperties":
		return append(openapi.Path{openapi.Each}, pathAround(keyword.Value, pos)...)
	case "properties":
		if property := entryAround(keyword.Value, pos); property.Value != nil {
			return append(openapi.Path{property.Key}, pathAround(property.Value, pos)...)
		}
	}
	return nil
}

// entryAround returns the last entry of a mapping that starts at or before a position.
func entryAround(node *yamldoc.Node, pos diag.Pos) (found yamldoc.Pair) {
	for _, pair := range node.Entries() {
		if pair.Pos.Compare(pos) <= 0 {
			found = pair
		}
	}
	return found
}
