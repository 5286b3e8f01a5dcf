package diag

import "strings"

// Subject is the part of an API that a finding is about. Unlike a position, it stays the same when lines move.
// Its last fields are empty for a finding about a whole kind or a whole version.
type Subject struct {
	Group, Kind, Version string
	// Path is in the form of spec.users[*].name.
	Path string
}

// Includes reports whether other is s or a part of it. An empty field of s stands for any value.
func (s Subject) Includes(other Subject) bool {
	matches := func(own, theirs string) bool { return own == "" || own == theirs }
	below, hasPrefix := strings.CutPrefix(other.Path, s.Path)
	return matches(s.Group, other.Group) && matches(s.Kind, other.Kind) && matches(s.Version, other.Version) &&
		(s.Path == "" || hasPrefix && (below == "" || below[0] == '.' || below[0] == '['))
}
