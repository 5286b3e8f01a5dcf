package converter

import (
	"maps"
	"slices"
	"strings"
)

// JoinedStep is a step to or from a version that has been removed. Stored objects still name it.
type JoinedStep struct {
	// Name is the old step, and Now the one that replaces it.
	Name, Now string
	// Moves lead, one step after the other, from the paths of the old step to those of the new one.
	Moves [][][2]string
}

// rewriteJoinedSteps turns the entries of old steps into those of the steps that replace them.
func (c *conversion) rewriteJoinedSteps() {
	rewritten := saved{}
	for _, joined := range c.kind.Joined {
		entries := c.saved[joined.Name]
		if len(entries) == 0 {
			continue
		}
		if rewritten[joined.Now] == nil {
			rewritten[joined.Now] = map[string]any{}
		}
		r := rewriter{root: Struct(c.kind.Name), step: c.kind.step(joined.Now), entries: rewritten[joined.Now]}
		for _, pairs := range joined.Moves {
			moves := make([]Move, len(pairs))
			for i, pair := range pairs {
				moves[i] = Move{parsePath(pair[0]), parsePath(pair[1])}
			}
			r.moves = append(r.moves, moves)
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			r.addEntry(key, entries[key])
		}
		delete(c.saved, joined.Name)
	}
	for step, entries := range rewritten {
		for key, value := range entries {
			c.saved.put(step, key, value)
		}
	}
}

// rewriter fills the entries of a new step from those of an old one.
type rewriter struct {
	root    Struct
	step    *step
	moves   [][]Move
	entries map[string]any
}

func (r rewriter) moved(path Path) Path {
	for _, moves := range r.moves {
		path, _ = Follow(moves, path)
	}
	return path
}

func (r rewriter) addEntry(key string, value any) {
	field := strings.TrimRight(key, suffixes)
	if field == key {
		r.add(parsePath(key), value)
	} else if key = r.moved(parsePath(field)).String() + key[len(field):]; r.entries[key] == nil {
		r.entries[key] = value
	}
}

// add takes a value apart, because its fields may have moved, and the new step may save more or less of it in one
// entry.
func (r rewriter) add(old Path, value any) {
	path := r.moved(old)
	there := r.step.locate(r.root, path)
	if _, isList := value.([]any); there.retyped || isList && there.saved == 0 {
		r.entries[path.String()] = value
		return
	}
	var rest Path
	if there.saved > 0 {
		path, rest = path[:there.saved], path[there.saved:]
	}
	key := path.String()
	switch value := value.(type) {
	case map[string]any:
		r.entries[key] = r.set(r.entries[key], path, rest, map[string]any{})
		for name, field := range value {
			r.add(old.field(name), field)
		}
	case []any:
		r.entries[key] = r.set(r.entries[key], path, rest, make([]any, len(value)))
		for i, item := range value {
			// The items have no keys yet, so even those of a list map go by their index.
			r.add(old.child(strings.Replace(indexSegment(i), "[", "[#", 1)), item)
		}
	default:
		r.entries[key] = r.set(r.entries[key], path, rest, value)
	}
}

// set returns the value at path with a leaf at rest below it. A list or object that is there already stays.
func (r rewriter) set(value any, path, rest Path, leaf any) any {
	if len(rest) == 0 {
		if value != nil {
			return value
		}
		return leaf
	}
	segment := rest[0]
	if items, isList := value.([]any); isList {
		at := r.step.source.position(path, items, segment)
		if index, isIndex := strings.CutPrefix(segment, "[#"); isIndex {
			at = indexOf(index)
		}
		if at >= 0 && at < len(items) {
			items[at] = r.set(items[at], path.child(segment), rest[1:], leaf)
		}
		return items
	}
	fields, isObject := value.(map[string]any)
	if !isObject {
		fields = map[string]any{}
	}
	fields[fieldName(segment)] = r.set(fields[fieldName(segment)], path.child(segment), rest[1:], leaf)
	return fields
}
