package reference

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// namedLeaves are the built-in types whose name says more than their schema.
var namedLeaves = []string{"duration", "quantity", "intOrString"}

// anchorIndex knows where each type is documented.
type anchorIndex struct{ anchors map[*model.Type]string }

func newAnchorIndex(api *model.API) *anchorIndex {
	s := &anchorIndex{anchors: map[*model.Type]string{}}
	for _, pkg := range api.Packages {
		// Renderers make anchors from headings in lower case, and number those that repeat.
		taken := map[string]int{"kinds": 1, "types": 1}
		for _, t := range sections(pkg) {
			slug := strings.ToLower(title(t))
			if s.anchors[t] = slug; taken[slug] > 0 {
				s.anchors[t] = fmt.Sprintf("%s-%d", slug, taken[slug])
			}
			taken[slug]++
		}
	}
	return s
}

// sections lists the types that have a heading, in the page's order. An inline enum shows where it is used.
func sections(pkg *model.Package) []*model.Type {
	var all []*model.Type
	for _, kind := range pkg.Kinds {
		all = append(all, kind.Type)
	}
	for _, t := range pkg.Types {
		isInlineEnum := t.Inline() && t.Schema.Underlying().Shape != model.Struct
		if t.Kind == nil && !t.Opaque && !isPartialOfExternal(t) && !isInlineEnum {
			all = append(all, t)
		}
	}
	return all
}

// isPartialOfExternal reports whether a type has the fields of one that is documented elsewhere.
func isPartialOfExternal(t *model.Type) bool {
	return t.PartialOf != nil && t.PartialOf.Package.External
}

func title(t *model.Type) string {
	if t.Kind != nil {
		return t.Kind.Resource.Kind
	}
	return t.Name
}

// pageName is the file of a package. Pages lie side by side, so it is also the link to it.
func pageName(pkg *model.Package) string {
	if pkg.Group == "" {
		return strings.ReplaceAll(strings.Trim(path.Join(pkg.Dir, "types"), "./"), "/", "_") + ".md"
	}
	return pkg.Group + "_" + pkg.Version + ".md"
}

// qualified is a type's name as the page of from shows it.
func qualified(t *model.Type, from *model.Package) string {
	switch pkg := t.Package; {
	case pkg == from:
		return title(t)
	case pkg.Group != "" && pkg.Group == from.Group:
		return pkg.Version + "." + title(t)
	default:
		return cmp.Or(pkg.Alias, pkg.Name) + "." + title(t)
	}
}

// typeLink returns a link to a type's documentation, or "" if it has none.
func (s *anchorIndex) typeLink(t *model.Type, from *model.Package) string {
	text := escape(qualified(t, from))
	switch anchor := s.anchors[t]; {
	case isPartialOfExternal(t):
		return "partial " + s.typeLink(t.PartialOf, from)
	case t.Package.External && isPublished(t.Package, from):
		return link(text, "https://pkg.go.dev/"+t.Package.ImportPath+"#"+t.Name)
	case t.Package.External:
		return text
	case anchor == "":
		return ""
	case t.Package == from:
		return link(text, "#"+anchor)
	default:
		return link(text, pageName(t.Package)+"#"+anchor)
	}
}

// isPublished guesses that a package is on pkg.go.dev unless it is in the module of from.
func isPublished(pkg, from *model.Package) bool {
	module := strings.TrimSuffix(from.ImportPath, from.Dir)
	return !strings.HasPrefix(pkg.ImportPath, module)
}

// typeText words the type of a value. name gives the text of a named type, or "" to have it expanded.
func typeText(s *model.Schema, name func(*model.Type) string) string {
	var text strings.Builder
	done := false
	nested(s, func(s *model.Schema, _ int) {
		if done {
			return
		}
		if word := typeWord(s, name); word != "" {
			text.WriteString(word)
			done = true
			return
		}
		switch {
		case s.Underlying().Shape == model.Map:
			text.WriteString("map of ")
		case s.Text(openapi.ListType) == "set":
			text.WriteString("set of ")
		default:
			text.WriteString("list of ")
		}
	})
	return strings.TrimSuffix(text.String(), " of ")
}

// typeWord is typeText for anything but a collection that has to be expanded.
func typeWord(s *model.Schema, name func(*model.Type) string) string {
	for base := s; base != nil; base = base.Base {
		if slices.Contains(namedLeaves, base.Shorthand) {
			return base.Shorthand
		}
		if base.Type != nil && name(base.Type) != "" {
			return name(base.Type)
		}
	}
	kind, format := s.Text("type"), s.Text("format")
	switch {
	case s.Element() != nil:
		return ""
	case s.Flag(openapi.IntOrString):
		return "integer or string"
	case kind == "" && s.Underlying().Shape == model.Struct:
		return "object"
	case kind == "":
		return "any value"
	case kind == "object" && s.Underlying().Shape == model.Leaf:
		return "any object"
	case format != "":
		return kind + " (" + cell(format) + ")"
	}
	return kind
}
