package converter

import "slices"

// Path leads to a value in an object. A segment is the name of a field, or stands for an item of a list or an entry
// of a map.
type Path []string

// Each is the segment of a pattern that matches every item of a list and every entry of a map.
const Each = ""

// HasPrefix reports whether the path leads to or through a value that the pattern matches.
func (p Path) HasPrefix(pattern Path) bool {
	return len(p) >= len(pattern) && slices.EqualFunc(p[:len(pattern)], pattern, func(segment, wanted string) bool {
		return wanted == Each || segment == wanted || fieldName(segment) == fieldName(wanted)
	})
}

// Move says where the next version has a field. To is nil if that version lacks the field.
type Move struct{ From, To Path }

// Follow returns where the value at a path goes, and the index of the move that takes it there. That is the innermost
// move which the path leads through. The value stays in the same item of each list and the same entry of each map.
// If no move applies, Follow returns the path itself and -1.
func Follow(moves []Move, path Path) (Path, int) {
	found := -1
	for i, move := range moves {
		if path.HasPrefix(move.From) && (found < 0 || len(move.From) > len(moves[found].From)) {
			found = i
		}
	}
	if found < 0 {
		return path, found
	}
	move := moves[found]
	if move.To == nil {
		return nil, found
	}
	moved, next := slices.Clone(move.To), 0
	for i, segment := range move.From {
		if at := slices.Index(moved[next:], Each); segment == Each && at >= 0 {
			moved[next+at], next = path[i], next+at+1
		}
	}
	return append(moved, path[len(move.From):]...), found
}

// destination is where a step takes a value.
type destination struct {
	// path is nil if the target has no place for the value, or has it only as part of a value of another type.
	path Path
	// saved is the length of the part of the source's path whose value the step may save whole, or 0.
	saved int
	// retyped is set if that value is in the target with another type.
	retyped bool
}

// locate says where a step takes the value at a path in one of its structs.
func (s *step) locate(name Struct, path Path) destination {
	plan := s.structs[string(name)]
	if plan == nil {
		return destination{path: path}
	}
	moved, i := Follow(plan.moves, path)
	if i < 0 {
		return destination{path: path}
	}
	f := plan.sources[i]
	if moved == nil {
		return destination{saved: len(f.from)}
	}
	value, depth := f.Value, len(f.from)
	for {
		switch v := value.(type) {
		case nil:
			return destination{path: moved}
		case List:
			value, depth = v.Items, depth+1
		case Map:
			value, depth = v.Values, depth+1
		case Pointer:
			value = v.Value
		case Struct:
			inner := s.locate(v, path[depth:])
			if inner.saved > 0 {
				inner.saved += depth
			}
			if inner.path != nil {
				inner.path = slices.Concat(moved[:len(moved)-len(path)+depth], inner.path)
			}
			return inner
		default:
			if depth < len(path) {
				moved = nil
			}
			return destination{path: moved, saved: depth, retyped: true}
		}
		if depth > len(path) {
			return destination{path: moved}
		}
	}
}

// Follow returns where another version has the value at a path, or nil.
func (k *Kind) Follow(path Path, from, to string) Path {
	k.once.Do(k.prepare)
	for _, s := range k.route(k.version(from), k.version(to)) {
		if path = s.locate(Struct(k.Name), path).path; path == nil {
			return nil
		}
	}
	return path
}
