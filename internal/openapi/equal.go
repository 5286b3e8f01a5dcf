package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Difference is one place where two CRDs differ. A side that lacks the key is nil.
type Difference struct {
	Path string
	A, B any
}

func (d Difference) String() string {
	return fmt.Sprintf("%s: %s against %s", d.Path, brief(d.A), brief(d.B))
}

func brief(value any) string {
	const longest = 200
	if value == nil {
		return "nothing"
	}
	text := []rune(jsonval.Text(value))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

func appendDifferences(found []Difference, path string, a, b any) []Difference {
	objectA, objectB := jsonval.Get[jsonval.Object](a), jsonval.Get[jsonval.Object](b)
	listA, listB := jsonval.Get[[]any](a), jsonval.Get[[]any](b)
	switch {
	case objectA != nil && objectB != nil:
		for _, key := range unionKeys(objectA, objectB) {
			found = appendDifferences(found, strings.TrimPrefix(path+"."+key, "."), objectA[key], objectB[key])
		}
	case len(listA) > 0 && len(listA) == len(listB):
		for i := range listA {
			found = appendDifferences(found, fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i])
		}
	case !jsonval.Equal(a, b):
		found = append(found, Difference{path, a, b})
	}
	return found
}

func unionKeys(a, b jsonval.Object) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Differences lists where two CRDs differ after Normalize. Their names are not compared.
func (c *CRD) Differences(other *CRD) []Difference {
	a, b := c.Normalize(), other.Normalize()
	a.Name, b.Name = "", ""
	return appendDifferences(nil, "", a.JSON(), b.JSON())
}

// Equal reports whether two schemas say the same in the same way. Either may be nil.
func (s *Schema) Equal(other *Schema) bool {
	return s == other || s != nil && other != nil && jsonval.Equal(s.JSON(), other.JSON())
}
