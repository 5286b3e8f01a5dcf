package samples

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// clues are the names and literals in a node's CEL rules and in its oneOf and the like. They only steer the
// search, and the server judges what it finds, so a rough reading of CEL is enough.
type clues struct {
	words   []string
	texts   []string
	numbers []float64
}

var (
	combinators = []string{"allOf", "anyOf", "oneOf", "not"}
	celToken    = regexp.MustCompile(`(?s)[rR]?(?:""".*?"""|'''.*?'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|[A-Za-z_]\w*|-?\d+(?:\.\d+)?`)
	celEscapes  = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`)
)

func cluesOf(schema jsonval.Object) clues {
	var c clues
	for _, rule := range jsonval.Get[[]any](schema[openapi.Validations]) {
		tokens := celToken.FindAllString(jsonval.Get[string](rule, "rule"), -1)
		// A transition rule does not apply to a new object.
		if !slices.Contains(tokens, "oldSelf") || jsonval.Get[bool](rule, "optionalOldSelf") {
			for _, token := range tokens {
				c.addToken(token)
			}
		}
	}
	for _, keyword := range combinators {
		c.addJSON(schema[keyword])
	}
	return c
}

func (c *clues) addToken(token string) {
	quote := strings.IndexAny(token, `"'`)
	if quote < 0 {
		if number, err := strconv.ParseFloat(token, 64); err == nil && strings.ContainsAny(token, "0123456789") {
			c.numbers = appendNew(c.numbers, number)
		}
		c.words = appendNew(c.words, token)
		return
	}
	text := strings.Trim(token[quote:], token[quote:quote+1])
	if isRaw := quote > 0; !isRaw {
		text = celEscapes.Replace(text)
	}
	c.texts = appendNew(c.texts, text)
}

func (c *clues) addJSON(value any) {
	switch value := value.(type) {
	case jsonval.Object:
		for _, key := range jsonval.Keys(value) {
			c.words = appendNew(c.words, key)
			if key != "required" && key != "type" {
				c.addJSON(value[key])
			}
		}
		c.words = appendNew(c.words, jsonval.Strings(value["required"])...)
	case []any:
		for _, item := range value {
			c.addJSON(item)
		}
	case string:
		c.texts = appendNew(c.texts, value)
	default:
		if number, ok := jsonval.Number(value); ok {
			c.numbers = appendNew(c.numbers, number)
		}
	}
}

func (c clues) with(other clues) clues {
	return clues{
		words:   appendNew(slices.Clip(c.words), other.words...),
		texts:   appendNew(slices.Clip(c.texts), other.texts...),
		numbers: appendNew(slices.Clip(c.numbers), other.numbers...),
	}
}

func (c clues) mention(property string) bool {
	escaped, _ := apiservercel.Escape(property)
	return slices.Contains(c.words, property) || slices.Contains(c.words, escaped)
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
