package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// FollowMoves returns an inherited kind whose columns, selectable fields and scale paths point to where the patch
// moves their fields. It changes neither.
func FollowMoves(kind, patch *yamldoc.Node) *yamldoc.Node {
	moves := patch.Get("moved").Entries()
	if len(moves) == 0 || kind.IsNull() {
		return kind
	}
	followed := *kind
	followed.Pairs = slices.Clone(kind.Pairs)
	for i, pair := range followed.Pairs {
		value := pair.Value
		var paths []*yamldoc.Node
		switch ShortKey(pair.Key) {
		case "printerColumns", "selectableFields":
			value = value.Clone()
			for _, item := range value.Elements() {
				paths = append(paths, cmp.Or(item.Get("jsonPath"), item))
			}
		case "subresources":
			value = value.Clone()
			for _, entry := range value.Get("scale").Entries() {
				paths = append(paths, entry.Value)
			}
		}
		for _, path := range paths {
			if text, isText := path.Value.(string); isText {
				path.Text = followPath(text, moves)
				path.Value = path.Text
			}
		}
		followed.Pairs[i].Value = value
	}
	return &followed
}

// followPath applies the innermost move that a JSON path starts with. It leaves out moves within lists and maps.
func followPath(path string, moves []yamldoc.Pair) string {
	followed, longest := path, 0
	for _, move := range moves {
		from, to := "."+strings.TrimPrefix(move.Key, "."), cmp.Or(move.Value.Get("to"), move.Value).String()
		rest, isInside := strings.CutPrefix(path, from)
		if isInside && (rest == "" || rest[0] == '.' || rest[0] == '[') && len(from) > longest &&
			to != "" && !strings.Contains(from+to, "[") {
			followed, longest = "."+strings.TrimPrefix(to, ".")+rest, len(from)
		}
	}
	return followed
}
