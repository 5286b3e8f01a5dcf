package crd

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// schemaLocation is what a path in one of the server's errors stands for.
type schemaLocation struct {
	pos diag.Pos
	// steps go from the root to the schema. They are empty for a problem about something else.
	steps []step
	// inside is the path within the keyword's value.
	keyword, inside string
	rule            *model.Rule
}

type step struct {
	path   openapi.Path
	schema *model.Schema
}

func (p schemaLocation) schema() *model.Schema { return p.steps[len(p.steps)-1].schema }

func (p schemaLocation) subject() string { return p.steps[len(p.steps)-1].path.Describe() }

// isShorthandRule reports whether the location is a rule that kindsmith wrote for a shorthand.
func (p schemaLocation) isShorthandRule() bool { return p.rule != nil && p.rule.Origin != "" }

// mapsOptional reports whether the rule calls optMap or optFlatMap, which have a cheaper form.
func (p schemaLocation) mapsOptional() bool {
	if p.rule == nil {
		return false
	}
	text := p.rule.Rule + p.rule.MessageExpression
	return strings.Contains(text, "optMap") || strings.Contains(text, "optFlatMap")
}

func (p schemaLocation) describe() string {
	switch {
	case p.steps == nil:
		return "`" + p.keyword + "`"
	case p.rule != nil:
		return "the rule on " + p.subject()
	case p.inside != "":
		return p.inside + " in `" + spec.ShortName(p.keyword) + "` of " + p.subject()
	case p.keyword != "":
		return "`" + spec.ShortName(p.keyword) + "` of " + p.subject()
	}
	return "the schema of " + p.subject()
}

// cutIndex reads name[i] from the start of a path.
func cutIndex(path, name string) (index int, rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, name+"[")
	digits, rest, _ := strings.Cut(rest, "]")
	index, err := strconv.Atoi(digits)
	return index, strings.TrimPrefix(rest, "."), ok && err == nil
}

func firstName(path string) string {
	return path[:strings.IndexAny(path+".", ".[")]
}

// versionAt returns the version that a path in the server's internal CRD leads into, and the rest of the path.
// What all versions share stands directly under spec there, and counts as the first one's.
func versionAt(definition *model.CRD, path string) (*model.Kind, string) {
	versions, rest := definition.Spec.Versions, strings.TrimPrefix(path, "spec.")
	name, kinds := versions[0].Name, definition.Resource.Versions
	if i, inVersion, ok := cutIndex(rest, "versions"); ok && i < len(versions) {
		name, rest = versions[i].Name, inVersion
	}
	return kinds[slices.IndexFunc(kinds, func(kind *model.Kind) bool { return kind.Version() == name })], rest
}

// locate maps a path in the server's internal CRD to the spec.
func locate(definition *model.CRD, path string) schemaLocation {
	resource := definition.Resource
	kind, rest := versionAt(definition, path)
	if _, inSchema, ok := strings.Cut(rest, "openAPIV3Schema"); ok {
		return locateInSchema(kind, strings.TrimPrefix(inSchema, "."))
	}
	if i, _, ok := cutIndex(rest, "additionalPrinterColumns"); ok && i < len(kind.Columns) {
		return schemaLocation{pos: kind.Columns[i].Pos, keyword: "printerColumns"}
	}
	if i, _, ok := cutIndex(rest, "selectableFields"); ok && i < len(kind.SelectableFields) {
		return schemaLocation{pos: kind.SelectableFields[i].Pos, keyword: "selectableFields"}
	}
	for _, block := range []string{"metadata.", "names.", "subresources.", "scale."} {
		rest = strings.TrimPrefix(rest, block)
	}
	key := firstName(rest)
	if key == "name" || key == "annotations" && resource.Annotations == nil {
		return schemaLocation{pos: resource.KeyPos["plural"].Or(kind.Pos), keyword: key}
	}
	return schemaLocation{pos: resource.KeyPos[key].Or(kind.KeyPos[key]).Or(kind.Pos), keyword: cmp.Or(key, path)}
}

func locateInSchema(kind *model.Kind, rest string) schemaLocation {
	s, path := kind.Type.Schema, openapi.Path(nil)
	at := schemaLocation{pos: kind.Pos, steps: []step{{nil, s}}}
	for {
		next, name, after := stepInto(s, rest)
		if stated := kind.Meta[name]; path == nil && stated != nil {
			next = stated
		}
		if next == nil {
			break
		}
		s, path, rest = next, path.Child(name), strings.TrimPrefix(after, ".")
		at.pos, at.steps = s.Pos.Or(at.pos), append(at.steps, step{path, s})
	}
	rules := s.AllRules()
	if path == nil {
		rules = s.RootRules()
	}
	if i, _, ok := cutIndex(rest, openapi.Validations); ok && i < len(rules) {
		at.rule, at.pos = &rules[i], rules[i].Pos.Or(at.pos)
		return at
	}
	if keyword := s.Keyword(firstName(rest)); keyword.Value != nil {
		at.keyword, at.pos = firstName(rest), keyword.Pos.Or(at.pos)
		at.inside = strings.Trim(rest[len(at.keyword):], ".")
	}
	return at
}

// stepInto follows the start of a path into a child of s, or returns nil.
func stepInto(s *model.Schema, path string) (child *model.Schema, name, rest string) {
	if first := firstName(path); first == "items" || first == "additionalProperties" {
		return s.Element(), openapi.Each, path[len(first):]
	}
	// A name may hold brackets, so the path is matched against the names and not parsed.
	for _, property := range s.Properties() {
		after, ok := strings.CutPrefix(path, "properties["+property.Name+"]")
		if ok && (after == "" || after[0] == '.') && len(property.Name) > len(name) {
			child, name, rest = property.Schema, property.Name, after
		}
	}
	return child, name, rest
}
