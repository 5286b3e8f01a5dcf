package converter

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// What is saved for the items of a list without keys goes by their positions. A fingerprint of the converted list
// shows whether those still hold. If the list was edited, a fingerprint of each item shows where that item is now.

func (l List) convertWithoutKeys(at place, items []any) []any {
	positions := at.earlierPositions(items)
	before := len(at.saved[at.step.name])
	for i, item := range items {
		place := at.moved(indexSegment(i), indexSegment(positions[i]))
		if positions[i] < 0 {
			place.kept = nil
		}
		items[i] = l.Items.convert(place, item)
	}
	if len(at.saved[at.step.name]) > before {
		at.suffixed(listKey).save(at.table.fingerprint(items))
		at.suffixed(itemsKey).save(strings.Join(at.table.itemFingerprints(items), ","))
	}
	return items
}

// earlierPositions returns the index that each item had when values were saved for the list, or -1.
func (at place) earlierPositions(items []any) []int {
	whole, _ := at.suffixed(listKey).peek().(string)
	isUnchanged := whole != "" && (at.fingerprints[whole] || whole == at.table.fingerprint(items))
	if each, hasEach := at.suffixed(itemsKey).peek().(string); hasEach && !isUnchanged {
		positions, unclear := align(strings.Split(each, ","), at.table.itemFingerprints(items))
		if slices.ContainsFunc(unclear, func(i int) bool { return at.child(indexSegment(i)).holdsWrittenValue() }) {
			at.doubts = append(at.doubts, at.failure(errUnclearItem))
		}
		return positions
	}
	positions := make([]int, len(items))
	for i := range positions {
		if positions[i] = i; !isUnchanged {
			positions[i] = -1
		}
	}
	return positions
}

var errUnclearItem = errors.New("it is not clear which item was edited and which was added or removed")

// holdsWrittenValue reports whether something other than a default is saved for an item.
func (at place) holdsWrittenValue() bool {
	for key, value := range at.kept {
		if rest, isInside := strings.CutPrefix(key, at.to); isInside && strings.TrimRight(key, suffixes) == key &&
			(rest == "" || !slices.Contains(at.table.ItemDefaults[parsePath(key).name()], encode(value))) {
			return true
		}
	}
	return false
}

// fieldHashSize is the number of hexadecimal digits that each field adds to the fingerprint of an item.
const fieldHashSize = 6

// itemFingerprints returns, for each item, a short hash of each of its fields.
func (t *Table) itemFingerprints(items []any) []string {
	fingerprints := make([]string, len(items))
	for i, item := range items {
		var parts []string
		if object, isObject := item.(map[string]any); isObject {
			parts = t.setFields(object)
		} else {
			parts = []string{t.content(item)}
		}
		for _, part := range parts {
			sum := sha256.Sum256([]byte(part))
			fingerprints[i] += hex.EncodeToString(sum[:fieldHashSize/2])
		}
	}
	return fingerprints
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
