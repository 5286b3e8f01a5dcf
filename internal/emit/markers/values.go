package markers

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/doc/comment"
	"regexp"
	"strconv"
	"strings"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var bareWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(-[A-Za-z]+)*$`)

func isScalar(value any) bool {
	switch value.(type) {
	case string, bool, int64, float64:
		return true
	}
	return false
}

// line prints a marker with one value, or returns nil if controller-gen would read another.
func line(marker string, value any) []string {
	formatted := argument(value)
	if !isScalar(value) && !readsBack(formatted, value) {
		return nil
	}
	return []string{marker + formatted}
}

// argument prints a value in the syntax of markers.
func argument(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		if bareWord.MatchString(value) && !strings.HasPrefix(value, "true") && !strings.HasPrefix(value, "false") {
			return value
		}
		return strconv.Quote(value)
	case []any:
		for _, item := range value {
			parts = append(parts, argument(item))
		}
	case jsonval.Object:
		for _, key := range jsonval.Keys(value) {
			parts = append(parts, strconv.Quote(key)+": "+argument(value[key]))
		}
	default:
		return jsonval.Text(value)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// readsBack asks controller-gen's parser, which guesses the type of a list from its first item.
func readsBack(formatted string, value any) bool {
	marker := kubebuilder.Marker{Text: "+kubebuilder:example=" + formatted}
	set, err := kubebuilder.ParseMarkers([]kubebuilder.Marker{marker}, markers.DescribesField)
	if err != nil || len(set.Known) != 1 {
		return false
	}
	example, _ := set.Known[0].Value.(crdmarkers.Example)
	read, err := json.Marshal(example.Value)
	written, _ := json.Marshal(value)
	return err == nil && string(read) == string(written)
}

// JSON prints a value for a marker: on one line, and with nothing that a Go file cannot hold.
func JSON(value any) string {
	var out strings.Builder
	for _, r := range jsonval.Text(value) {
		if r > 0xFFFF || strconv.IsPrint(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// readDoc returns the description that controller-gen reads in a doc comment.
func readDoc(doc string) string {
	if !strings.Contains(doc, "\n") && !strings.HasPrefix(doc, "TODO") && !strings.HasPrefix(doc, "---") {
		return doc
	}
	var group ast.CommentGroup
	for text := range strings.SplitSeq(doc, "\n") {
		group.List = append(group.List, &ast.Comment{Text: "// " + text})
	}
	return kubebuilder.Description(&group)
}

// typeDoc returns a type's doc comment as it stands after gofmt, which rewrites lists, indents and quotes.
// Where the exact text is needed, it asks for a grouped declaration instead.
func typeDoc(description string, exact bool) (doc string, grouped bool) {
	doc = gofile.CommentText(description)
	// One pass of gofmt can leave work for the next.
	for range 4 {
		formatted := reformat(doc)
		if formatted == doc {
			return doc, false
		}
		if exact {
			break
		}
		doc = gofile.CommentText(formatted)
	}
	return doc, true
}

func reformat(doc string) string {
	if !strings.ContainsAny(doc, "\n'`[#") && strings.TrimSpace(doc) == doc {
		return doc
	}
	return strings.TrimSuffix(string(new(comment.Printer).Comment(new(comment.Parser).Parse(doc))), "\n")
}
