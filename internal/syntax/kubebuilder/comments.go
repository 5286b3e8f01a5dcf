// Package kubebuilder reads Go source by controller-gen's conventions. It takes comments, and gives their descriptions
// and parsed markers. The reader of Go types uses it, and so do emitters, to check how their output will be read.
package kubebuilder

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Marker is a comment line that starts with +.
type Marker struct {
	Text string
	Pos  token.Position
}

// Markers returns the marker lines of a comment, which may be nil.
func Markers(fset *token.FileSet, group *ast.CommentGroup) []Marker {
	if group == nil {
		return nil
	}
	var found []Marker
	for _, line := range group.List {
		if text, ok := markerText(line); ok {
			found = append(found, Marker{text, fset.Position(line.Pos())})
		}
	}
	return found
}

func markerText(line *ast.Comment) (string, bool) {
	text, isLine := strings.CutPrefix(line.Text, "//")
	text = strings.TrimSpace(text)
	return text, isLine && strings.HasPrefix(text, "+")
}

// Description returns what controller-gen keeps of a doc comment: no markers, no TODO lines, nothing after a --- line.
func Description(doc *ast.CommentGroup) string {
	description, _ := SplitDoc(doc)
	return description
}

// SplitDoc returns the Description of a doc comment, which may be nil, and the rest of its prose.
func SplitDoc(doc *ast.CommentGroup) (description, rest string) {
	if doc == nil {
		return "", ""
	}
	prose := &ast.CommentGroup{List: slices.DeleteFunc(slices.Clone(doc.List), func(line *ast.Comment) bool {
		_, isMarker := markerText(line)
		return isMarker
	})}
	hasBlock := slices.ContainsFunc(prose.List, func(line *ast.Comment) bool { return line.Text[1] == '*' })
	var kept []string
	fenced, ended := false, false
	for line := range strings.Lines(prose.Text()) {
		if line = strings.TrimSuffix(line, "\n"); hasBlock {
			line = strings.TrimSpace(line)
		}
		fenced = fenced != (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"))
		switch {
		case ended, !fenced && strings.HasPrefix(line, "TODO"):
			rest += line + "\n"
		case !fenced && strings.HasPrefix(line, "---"):
			ended, rest = true, rest+strings.TrimLeft(line+"\n", "- \n")
		default:
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n"), rest
}
