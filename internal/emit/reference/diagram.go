package reference

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
)

// maxEdges keeps a diagram readable, and far below what Mermaid refuses to draw.
const maxEdges = 80

var (
	notInID    = regexp.MustCompile(`[^A-Za-z0-9]`)
	notInLabel = regexp.MustCompile(`[^\pL\pN_./-]`)
)

// diagram draws the objects that a kind is made of, nearest first. Types of other Go packages are not opened.
func diagram(root *model.Type) string {
	node := func(t *model.Type) string {
		name := qualified(t, root.Package)
		// The prefix keeps a name from being one of Mermaid's words.
		return fmt.Sprintf(`t_%s["%s"]`, encode(notInID, name, "_%x_"), encode(notInLabel, name, "#%d;"))
	}
	var edges []string
	seen, omitted := map[*model.Type]bool{root: true}, 0
	for queue := []*model.Type{root}; len(queue) > 0; queue = queue[1:] {
		for _, u := range uses(queue[0]) {
			if u.target.Schema.Underlying().Shape == model.Leaf {
				continue
			}
			if !seen[u.target] && !u.target.Package.External {
				seen[u.target], queue = true, append(queue, u.target)
			}
			if len(edges) == maxEdges {
				omitted++
				continue
			}
			arrow := "-->"
			if label := encode(notInLabel, u.field, "#%d;") + strings.Repeat("[]", u.depth); label != "" {
				arrow += `|"` + label + `"|`
			}
			edges = append(edges, fmt.Sprintf("  %s %s %s", node(queue[0]), arrow, node(u.target)))
		}
	}
	if len(edges) == 0 {
		return ""
	}
	if omitted > 0 {
		edges = append(edges, fmt.Sprintf(`  more["and %d deeper fields"]`, omitted))
	}
	return "flowchart LR\n" + strings.Join(edges, "\n")
}

// encode writes each character that special matches as its number.
func encode(special *regexp.Regexp, text, format string) string {
	return special.ReplaceAllStringFunc(text, func(character string) string {
		return fmt.Sprintf(format, []rune(character)[0])
	})
}
