package converter

import (
	"encoding/json"
	"strings"
)

// fieldName returns the name that a segment stands for: a.io/b for ["a.io/b"].
func fieldName(segment string) string {
	if !strings.HasPrefix(segment, `["`) {
		return segment
	}
	var names []string
	if json.Unmarshal([]byte(segment), &names) != nil || len(names) != 1 {
		return segment
	}
	return names[0]
}
