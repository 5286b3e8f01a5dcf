package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// FollowMoves returns an inherited kind whose columns, selectable fields and scale paths point to where the patch
// moves their fields. It changes neither.
func FollowMoves(kind, patch *yamldoc.Node) *yamldoc.Node {
	var moves []converter.Move
	for _, pair := range patch.Get("moved").Entries() {
		from, fromErr := openapi.ParsePath(pair.Key)
		to, toErr := openapi.ParsePath(cmp.Or(pair.Value.Get("to"), pair.Value).String())
		// A wrong path is reported with the rest of the version's history.
		if fromErr == nil && toErr == nil {
			moves = append(moves, Moves(from, to)...)
		}
	}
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
				path.Text = followJSONPath(text, moves)
				path.Value = path.Text
			}
		}
		followed.Pairs[i].Value = value
	}
	return &followed
}

// Moves returns what one entry of `moved` says: the move of a field, and those of the lists and maps that it is in.
func Moves(from, to openapi.Path) []converter.Move {
	var moves []converter.Move
	for len(from) > 0 && len(to) > 0 {
		moves = append(moves, converter.Move{From: converter.Path(from), To: converter.Path(to)})
		from, to = collectionOf(from), collectionOf(to)
	}
	return moves
}

// collectionOf returns the path of the innermost list or map that a path steps into, or nil.
func collectionOf(path openapi.Path) openapi.Path {
	for i, step := range slices.Backward(path) {
		if step == openapi.Each {
			return path[:i]
		}
	}
	return nil
}

var (
	// jsonPathStep matches a field, such as .name, or a subscript, such as [0] or [?(@.type=="Ready")].
	jsonPathStep = regexp.MustCompile(`\.(?:\\.|[^.\[\\])+|\[(?:"[^"]*"|'[^']*'|[^\]])*\]`)
	// filterField matches the field of an item that a filter tests.
	filterField = regexp.MustCompile(`^\[\?\(\s*@((?:\.[\w-]+)+)`)
)

// followJSONPath returns where moves take the JSON path of a column, and the fields that its filters test.
func followJSONPath(text string, moves []converter.Move) string {
	steps := jsonPathStep.FindAllString(text, -1)
	if strings.Join(steps, "") != text {
		return text
	}
	var path converter.Path
	for _, step := range steps {
		if match := filterField.FindStringSubmatch(step); match != nil {
			fields := strings.Split(match[1][1:], ".")
			tested, _ := converter.Follow(moves, slices.Concat(path, []string{step}, fields))
			step = strings.Replace(step, match[1], formatJSONPath(tested[slices.Index(tested, step)+1:]), 1)
		}
		if step[0] == '.' {
			step = strings.ReplaceAll(step[1:], `\.`, ".")
		}
		path = append(path, step)
	}
	followed, _ := converter.Follow(moves, path)
	return formatJSONPath(followed)
}

func formatJSONPath(path converter.Path) string {
	var text strings.Builder
	for _, step := range path {
		if !strings.HasPrefix(step, "[") {
			step = "." + strings.ReplaceAll(step, ".", `\.`)
		}
		text.WriteString(step)
	}
	return text.String()
}
