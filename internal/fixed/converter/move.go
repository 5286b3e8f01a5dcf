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
		return wanted == Each || fieldName(segment) == fieldName(wanted)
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
