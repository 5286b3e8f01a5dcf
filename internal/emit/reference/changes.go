package reference

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Change is a difference from the neighbouring version. Field is empty for the kind as a whole.
type Change struct{ Field, Change string }

// outline has, by path, what can be said about each value of a kind on the wire.
type outline map[string]entry

type entry struct {
	path, parent openapi.Path
	// traits start with the type.
	traits []string
}

func (e entry) isElement() bool { return len(e.path) > 0 && e.path[len(e.path)-1] == openapi.Each }

func outlineOf(kind *model.Kind) outline {
	o := outline{}
	o.add(nil, nil, kind.Type.Schema, properties(kind.Type), false, nil)
	return o
}

// add records a value and what is inside it. A type that is one of its own ancestors is not opened again.
func (o outline) add(
	path, parent openapi.Path, s *model.Schema, fields []*model.Field, required bool, ancestors []*model.Schema,
) {
	external := false
	// The names of the spec's own types do not show on the wire.
	kind := typeText(s, func(t *model.Type) string {
		if !t.Package.External {
			return ""
		}
		external = true
		return escape(t.Package.Alias + "." + t.Name)
	})
	traits := append([]string{kind}, limits(s)...)
	if required {
		traits = append(traits, "Required")
	}
	if value := keywordValue(s, "default"); value != "" {
		traits = append(traits, "Default "+value)
	}
	for _, rule := range s.AllRules() {
		if rule.Origin == "" {
			traits = append(traits, "Rule "+code(rule.Rule))
		}
	}
	o[path.String()] = entry{path, parent, traits}
	if external && s.Element() == nil || slices.Contains(ancestors, s.Underlying()) {
		return
	}
	ancestors = append(slices.Clip(ancestors), s.Underlying())
	if element := s.Element(); element != nil {
		o.add(path.Child(openapi.Each), path, element, fieldsOf(element), false, ancestors)
	}
	names := s.RequiredNames()
	for _, field := range fields {
		isRequired := slices.Contains(names, field.Name)
		steps := []string{field.Name}
		if s.Property(field.Name) == nil {
			// The page lists metadata.name among a kind's own fields.
			steps = strings.Split(field.Name, ".")
		}
		o.add(path.Child(steps...), path, field.Schema, fieldsOf(field.Schema), isRequired, ancestors)
	}
}

func fieldsOf(s *model.Schema) []*model.Field {
	var fields []*model.Field
	for _, property := range s.Properties() {
		fields = append(fields, property.Field)
	}
	return fields
}

// changes compares a kind with its neighbour, with the fields paired as conversion pairs them.
// What came or went with its parent is not listed.
func changes(before, after *model.Kind) []Change {
	old, current := outlineOf(before), outlineOf(after)
	follow := func(path openapi.Path) (now entry, moved, kept bool) {
		destination, paired := after.Link.Root.Follow(path)
		now, kept = current[destination.Path.String()]
		return now, destination.Moved, paired && kept
	}
	found := map[string][]string{}
	// reached has the paths that the neighbour has too, and aroundMove those that hold a moved field.
	reached, aroundMove := map[string]bool{}, map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(old)) {
		was := old[path]
		now, moved, kept := follow(was.path)
		if !kept {
			if _, _, parentKept := follow(was.parent); parentKept && !was.isElement() {
				found[path] = append(found[path], removal(path, current))
			}
			continue
		}
		target := now.path.String()
		reached[target] = true
		if moved {
			found[target] = append(found[target], "Moved from "+code(path))
			for i := range now.path {
				aroundMove[now.path[:i].String()] = true
			}
		}
		found[target] = append(found[target], differences(was.traits, now.traits, was.isElement())...)
	}
	for path, now := range current {
		parent := now.parent.String()
		if !reached[path] && (reached[parent] || aroundMove[parent]) && !now.isElement() {
			found[path] = append(found[path], "Added: "+strings.Join(now.traits, "; "))
		}
	}
	var all []Change
	for _, path := range slices.Sorted(maps.Keys(found)) {
		change := Change{Change: strings.Join(found[path], "<br>")}
		if path != "" {
			change.Field = code(path)
		}
		if change.Change != "" {
			all = append(all, change)
		}
	}
	return all
}

// removal describes a field that is gone, whose path another may have taken.
func removal(path string, current outline) string {
	if _, reused := current[path]; reused {
		return "The earlier field of this name is removed"
	}
	return "Removed"
}

// differences describes what one list of traits has and the other lacks. An element's type shows in its collection's.
func differences(old, current []string, isElement bool) []string {
	var found []string
	if old[0] != current[0] && !isElement {
		found = append(found, "Now "+current[0]+", was "+old[0])
	}
	for _, trait := range current[1:] {
		if !slices.Contains(old, trait) {
			found = append(found, "Now: "+trait)
		}
	}
	for _, trait := range old[1:] {
		if !slices.Contains(current, trait) {
			found = append(found, "No longer: "+trait)
		}
	}
	return found
}
