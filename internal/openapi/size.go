package openapi

import (
	"strconv"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Size returns the length of the schema as compact JSON.
func (s *Schema) Size() int { return jsonSize(s.JSON()) }

// Size returns the length of the CRD as compact JSON.
func (c *CRD) Size() int { return jsonSize(c.JSON()) }

// jsonSize returns the length of a value as compact JSON, without writing it.
func jsonSize(value any) int {
	switch value := value.(type) {
	case string:
		return textSize(value)
	case []any:
		size := len("[") + max(len(value), 1)
		for _, item := range value {
			size += jsonSize(item)
		}
		return size
	case jsonval.Object:
		size := len("{") + max(len(value), 1)
		for key, item := range value {
			size += textSize(key) + len(":") + jsonSize(item)
		}
		return size
	case bool:
		return len(strconv.FormatBool(value))
	}
	return len(jsonval.Text(value))
}

func textSize(text string) int {
	size := len(`""`) + len(text)
	for i := range len(text) {
		switch text[i] {
		case '"', '\\', '\n', '\t', '\r':
			size++
		case '<', '>', '&':
			size += len(`u003c`)
		}
	}
	return size
}
