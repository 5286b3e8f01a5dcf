package yamldoc

import (
	"bytes"
	"crypto/rand"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Batch writes documents that share subtrees, with the same result as Marshal. The library is given each
// shared subtree once, and sees a placeholder wherever it stands. A Batch is safe for concurrent use.
//
// Real CRDs repeat pod templates many times over. Without a Batch, `generate` takes a fifth longer for
// prometheus-operator.
type Batch struct {
	// shared has the text of the subtrees that are met more than once.
	shared map[subtree]func() []byte
	// placeholder is random so that no input has it. It never reaches the output.
	placeholder string
}

// subtree is a mapping at one depth, on which the folding of its long lines depends.
type subtree struct {
	identity uintptr
	depth    int
}

func subtreeOf(object jsonval.Object, depth int) subtree {
	return subtree{reflect.ValueOf(object).Pointer(), depth}
}

// NewBatch finds what the documents share. They must not change afterwards.
func NewBatch(documents []jsonval.Object) *Batch {
	b := &Batch{shared: map[subtree]func() []byte{}, placeholder: "x" + rand.Text()}
	seen := map[subtree]bool{}
	var visit func(object jsonval.Object, depth int) (any, bool)
	visit = func(object jsonval.Object, depth int) (any, bool) {
		if key := subtreeOf(object, depth); !seen[key] {
			seen[key] = true
			replaceMappings(object, depth, visit)
		} else if b.shared[key] == nil && holdsMappings(object) {
			b.shared[key] = sync.OnceValue(func() []byte { return b.marshal(object, depth) })
		}
		return object, false
	}
	for _, document := range documents {
		replaceMappings(document, 0, visit)
	}
	return b
}

// holdsMappings tells the subtrees that are worth a call of the library.
func holdsMappings(object jsonval.Object) bool {
	for _, value := range object {
		if _, isObject := value.(jsonval.Object); isObject {
			return true
		}
	}
	return false
}

// Marshal writes one of the documents.
func (b *Batch) Marshal(document jsonval.Object) []byte { return b.marshal(document, 0) }

// marshal writes a mapping as it stands at a depth.
func (b *Batch) marshal(object jsonval.Object, depth int) []byte {
	var texts [][]byte
	var hollow func(object jsonval.Object, depth int) (any, bool)
	hollow = func(object jsonval.Object, depth int) (any, bool) {
		if text := b.shared[subtreeOf(object, depth)]; text != nil {
			texts = append(texts, text())
			return b.placeholder + strconv.Itoa(len(texts)-1), true
		}
		return replaceMappings(object, depth, hollow)
	}
	nested, _ := replaceMappings(object, depth, hollow)
	// Wrappers give it its indentation, and their lines are cut off again.
	for range depth {
		nested = jsonval.Object{"a": nested}
	}
	parts := bytes.Split(bytes.SplitN(Marshal(nested), []byte("\n"), depth+1)[depth], []byte(" "+b.placeholder))
	for i, part := range parts[1:] {
		number, rest, _ := bytes.Cut(part, []byte("\n"))
		index, _ := strconv.Atoi(string(number)) // It was written above.
		parts[i+1] = slices.Concat([]byte("\n"), texts[index], rest)
	}
	return slices.Concat(parts...)
}

// replacer returns what is to stand in the place of a mapping at a depth, and whether that is something else.
type replacer func(object jsonval.Object, depth int) (any, bool)

// replaceMappings offers replace the nearest mappings inside an object that start on a line of their own,
// each with its depth. It copies only what it changes.
func replaceMappings(object jsonval.Object, depth int, replace replacer) (result jsonval.Object, changed bool) {
	result = object
	for key, value := range object {
		replaced := false
		if inner, isObject := value.(jsonval.Object); isObject && isSimpleKey(key) {
			value, replaced = replace(inner, depth+1)
		} else if list, isList := value.([]any); isList && isSimpleKey(key) {
			value, replaced = replaceInItems(list, depth+1, replace)
		}
		if replaced {
			if !changed {
				result, changed = maps.Clone(object), true
			}
			result[key] = value
		}
	}
	return result, changed
}

// replaceInItems looks inside the items of a list. An item itself starts on the line of its dash.
func replaceInItems(list []any, depth int, replace replacer) (result []any, changed bool) {
	result = list
	for i, item := range list {
		if object, replaced := replaceMappings(jsonval.Get[jsonval.Object](item), depth, replace); replaced {
			if !changed {
				result, changed = slices.Clone(list), true
			}
			result[i] = object
		}
	}
	return result, changed
}

// isSimpleKey reports whether the library is sure to write a key as "key:", and not in the form "? key".
func isSimpleKey(key string) bool {
	const longest = 100
	return len(key) <= longest && !strings.ContainsAny(key, "\n\r\u0085\u2028\u2029")
}
