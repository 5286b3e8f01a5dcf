package converter

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// What is saved for the items of a list without keys goes by their positions, which mean something only while the
// list is unchanged. A fingerprint of the converted list shows whether it is.

func (l List) convertWithoutKeys(at place, items []any) []any {
	if wanted, _ := at.suffixed(listKey).peek().(string); wanted == "" || !at.isUnchanged(wanted, items) {
		at.kept = nil
	}
	before := len(at.saved[at.step.name])
	for i, item := range items {
		items[i] = l.Items.convert(at.child(indexSegment(i)), item)
	}
	if len(at.saved[at.step.name]) > before {
		at.suffixed(listKey).save(at.table.fingerprint(items))
	}
	return items
}

func (at place) isUnchanged(fingerprint string, items []any) bool {
	return at.fingerprints[fingerprint] || fingerprint == at.table.fingerprint(items)
}

// fingerprint identifies a list by what the API server's defaulting and pruning leave alone.
func (t *Table) fingerprint(list []any) string {
	sum := sha256.Sum256([]byte(t.content(list)))
	return hex.EncodeToString(sum[:8])
}

// content writes JSON with sorted keys, and without the fields that are zero or have a default value.
func (t *Table) content(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, t.content(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		return "{" + strings.Join(t.setFields(value), ",") + "}"
	}
	text, _ := json.Marshal(value) // What was decoded from JSON can be encoded.
	return string(text)
}

// setFields writes each field of an object that is neither zero nor has a default value.
func (t *Table) setFields(object map[string]any) (fields []string) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		text := t.content(object[name])
		isUnset := slices.Contains([]string{"null", "false", "0", `""`, "[]", "{}"}, text) ||
			slices.ContainsFunc(t.ItemDefaults[name], func(value string) bool { return text == t.content(decode(value)) })
		if !isUnset {
			fields = append(fields, strconv.QuoteToASCII(name)+":"+text)
		}
	}
	return fields
}
