package helpers

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// entry returns the place of a map's value.
func (at zzPlace) entry(key ...any) zzPlace { return at.field(at.label(key)) }

// label formats keys as a JSON array, such as ["build"].
func (at zzPlace) label(keys []any) string {
	if text, ok := keys[0].(string); ok && len(keys) == 1 && zzIsPlainText(text) {
		return `["` + text + `"]`
	}
	return string(at.stash.encode(keys))
}

// zzIsPlainText reports whether JSON needs no escapes for text.
func zzIsPlainText(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' })
}

// zzKeyedList ties what is stashed to the keys of the items, which can then be reordered, added and removed.
type zzKeyedList struct {
	at   zzPlace
	seen map[string]int
}

func (at zzPlace) keyedList() zzKeyedList { return zzKeyedList{at, map[string]int{}} }

// next returns the place of the next item. Keys can repeat in a version that does not declare them.
func (l zzKeyedList) next(keys ...any) zzPlace {
	label := l.at.label(keys)
	l.seen[label]++
	if l.seen[label] > 1 {
		label += "[" + strconv.Itoa(l.seen[label]) + "]"
	}
	return l.at.field(label)
}

// zzUnkeyedList ties what is stashed to positions, which mean something only while the list is unchanged.
// A fingerprint, stashed under the list's path and "#", shows whether it is.
type zzUnkeyedList struct {
	at zzPlace
	// before counts what the step had stashed when it came to the list.
	before int
}

func (at zzPlace) unkeyedList(in any) zzUnkeyedList {
	kept := zzRestore[string](at.suffixed("#"), "")
	if kept == "" || kept != zzFingerprint(in) {
		at.kept = nil
	}
	return zzUnkeyedList{at, len(at.stash.Lost[at.step])}
}

func (at zzPlace) suffixed(suffix string) zzPlace {
	at.from, at.to = at.from+suffix, at.to+suffix
	return at
}

func (l zzUnkeyedList) item(i int) zzPlace { return l.at.field("[" + strconv.Itoa(i) + "]") }

// seal adds the fingerprint of the converted list, if something was stashed for its items.
func (l zzUnkeyedList) seal(out any) {
	if len(l.at.stash.Lost[l.at.step]) > l.before {
		l.at.suffixed("#").put("", zzFingerprint(out))
	}
}

// zzFingerprint identifies a list by what the API server's defaulting and pruning leave alone.
func zzFingerprint(list any) string {
	text, _ := json.Marshal(list) // A list without a JSON form never comes from the server.
	sum := sha256.Sum256([]byte(zzEssence(text)))
	return hex.EncodeToString(sum[:8])
}

// zzEssence rewrites JSON with sorted keys, and without the fields that are zero or have a default value.
func zzEssence(text []byte) string {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // The text comes from Marshal.
	return zzEssenceOf(value)
}

func zzEssenceOf(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, zzEssenceOf(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if text := zzEssenceOf(value[name]); !zzIsUnset(name, text) {
				parts = append(parts, strconv.QuoteToASCII(name)+":"+text)
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	text, _ := json.Marshal(value) // What was decoded can be encoded.
	return string(text)
}

func zzIsUnset(name, text string) bool {
	switch text {
	case "null", "false", "0", `""`, "[]", "{}":
		return true
	}
	return slices.ContainsFunc(zzItemDefaults[name], func(value string) bool {
		return text == zzEssence([]byte(value))
	})
}
