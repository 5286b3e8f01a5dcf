package sample

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// hints are the names and literals in a node's CEL rules and junctors (allOf, anyOf, oneOf and not). They only steer
// the search, whose results are validated, so both are scanned for tokens and not parsed.
type hints struct {
	words   []string
	texts   []string
	numbers []float64
}

const celString = `[rR]?(?:""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`

var (
	celToken   = regexp.MustCompile(`(?s)` + celString + `|[A-Za-z_]\w*|-?\d+(?:\.\d+)?`)
	celEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`)
)

func hintsOf(schema *openapi.Schema) hints {
	var h hints
	for _, rule := range schema.Rules {
		tokens := celToken.FindAllString(rule.Rule, -1)
		// A transition rule does not apply to a new object.
		if !slices.Contains(tokens, "oldSelf") || rule.OptionalOldSelf != nil && *rule.OptionalOldSelf {
			for _, token := range tokens {
				h.addToken(token)
			}
		}
	}
	for _, junctor := range schema.Junctors() {
		h.addJSON(junctor.JSON())
	}
	return h
}

func (h *hints) addToken(token string) {
	quote := strings.IndexAny(token, `"'`)
	if quote < 0 {
		if number, err := strconv.ParseFloat(token, 64); err == nil && strings.ContainsAny(token, "0123456789") {
			h.numbers = appendNew(h.numbers, number)
		}
		h.words = appendNew(h.words, token)
		return
	}
	text := strings.Trim(token[quote:], token[quote:quote+1])
	if isRaw := quote > 0; !isRaw {
		text = celEscapes.Replace(text)
	}
	h.texts = appendNew(h.texts, text)
}

func (h *hints) addJSON(value any) {
	switch value := value.(type) {
	case jsonval.Object:
		for _, key := range jsonval.Keys(value) {
			h.words = appendNew(h.words, key)
			if key != "required" && key != "type" {
				h.addJSON(value[key])
			}
		}
		h.words = appendNew(h.words, jsonval.Strings(value["required"])...)
	case []any:
		for _, item := range value {
			h.addJSON(item)
		}
	case string:
		h.texts = appendNew(h.texts, value)
	default:
		if number, ok := jsonval.Number(value); ok {
			h.numbers = appendNew(h.numbers, number)
		}
	}
}

func (h hints) with(other hints) hints {
	return hints{
		words:   appendNew(slices.Clip(h.words), other.words...),
		texts:   appendNew(slices.Clip(h.texts), other.texts...),
		numbers: appendNew(slices.Clip(h.numbers), other.numbers...),
	}
}

// mention reports whether the hints name a property, as it is or as CEL escapes it.
func (h hints) mention(property string) bool {
	escaped, _ := apiservercel.Escape(property)
	return slices.Contains(h.words, property) || slices.Contains(h.words, escaped)
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
