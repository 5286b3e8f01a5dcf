package reference

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// Change is a difference from the neighbouring version. Field is empty for the kind as a whole.
type Change struct{ Field, Change string }

// outline has, by path, what can be said about each value of a kind on the wire.
type outline map[string]entry

type entry struct {
	parent string
	// traits start with the type.
	traits []string
}

func outlineOf(kind *model.Kind) outline {
	o := outline{}
	o.add("", "", kind.Type.Schema, properties(kind.Type), false, nil)
	return o
}

// add records a value and what is inside it. A type that is one of its own ancestors is not opened again.
func (o outline) add(path, parent string, s *model.Schema, fields []*model.Field, required bool, ancestors []*model.Schema) {
	foreign := false
	// The names of the spec's own types do not show on the wire.
	kind := typeText(s, func(t *model.Type) string {
		if !t.Package.External {
			return ""
		}
		foreign = true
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
	o[path] = entry{parent, traits}
	if foreign && s.Element() == nil || slices.Contains(ancestors, s.Underlying()) {
		return
	}
	ancestors = append(slices.Clip(ancestors), s.Underlying())
	if element := s.Element(); element != nil {
		o.add(path+"[*]", path, element, fieldsOf(element), false, ancestors)
	}
	names := s.RequiredNames()
	for _, field := range fields {
		o.add(strings.TrimPrefix(path+"."+field.Name, "."), path, field.Schema, fieldsOf(field.Schema), slices.Contains(names, field.Name), ancestors)
	}
}

func fieldsOf(s *model.Schema) []*model.Field {
	var fields []*model.Field
	for _, property := range s.Properties() {
		fields = append(fields, property.Field)
	}
	return fields
}

// changes compares a kind with its neighbour, by path. What came or went with its parent is not listed.
func changes(before, after *model.Kind) []Change {
	old, current := outlineOf(before), outlineOf(after)
	moves := withCollections(after.Moved)
	found := map[string][]string{}
	reached := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(old)) {
		target, isMove := destination(path, moves)
		now, kept := current[target]
		if !kept {
			parent, _ := destination(old[path].parent, moves)
			if _, parentKept := current[parent]; parentKept && !strings.HasSuffix(path, "[*]") {
				found[path] = append(found[path], "Removed")
			}
			continue
		}
		reached[target] = true
		if isMove {
			found[target] = append(found[target], "Moved from "+code(path))
		}
		found[target] = append(found[target], differences(old[path].traits, now.traits, strings.HasSuffix(path, "[*]"))...)
	}
	for path, now := range current {
		if !reached[path] && (reached[now.parent] || holdsMove(now.parent, moves)) && !strings.HasSuffix(path, "[*]") {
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

// differences words what one list of traits has and the other lacks. An element's type shows in its collection's.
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

// withCollections adds the moves of the lists and maps that a move renames on its way.
func withCollections(moves []model.Move) []model.Move {
	all := slices.Clone(moves)
	for _, move := range moves {
		from, to := strings.SplitAfter(move.From.Value, "[*]"), strings.SplitAfter(move.To.Value, "[*]")
		for i := 1; i < min(len(from), len(to)); i++ {
			if from[i-1] != to[i-1] {
				move.From.Value = strings.TrimSuffix(strings.Join(from[:i], ""), "[*]")
				move.To.Value = strings.TrimSuffix(strings.Join(to[:i], ""), "[*]")
				all = append(all, move)
			}
		}
	}
	return all
}

// destination follows the most specific move that covers a path, and reports whether it names the path itself.
func destination(path string, moves []model.Move) (target string, isMove bool) {
	target, longest := path, -1
	for _, move := range moves {
		from := strings.TrimPrefix(move.From.Value, ".")
		if isWithin(path, from) && len(from) > longest {
			target, longest = strings.TrimPrefix(move.To.Value, ".")+path[len(from):], len(from)
		}
	}
	return target, longest == len(path)
}

// holdsMove reports whether something moved to below a path, whose other fields are then worth listing.
func holdsMove(path string, moves []model.Move) bool {
	return slices.ContainsFunc(moves, func(move model.Move) bool { return isWithin(strings.TrimPrefix(move.To.Value, "."), path) })
}

func isWithin(path, ancestor string) bool {
	rest, ok := strings.CutPrefix(path, ancestor)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
