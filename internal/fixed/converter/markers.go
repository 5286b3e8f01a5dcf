package converter

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
)

// Server-side apply removes fields one by one, in the version of each manager, and to it the annotation is one field.
// So each saved field also gets an empty annotation of its own, its marker, and is restored only if that is there.

// maxMarkers bounds an object's markers. Past it, the deepest fields go without.
const maxMarkers = 512

// dropUnmarked forgets the fields whose markers were removed. Those deeper than markerDepth never had one.
func (c *conversion) dropUnmarked(annotations map[string]any, markerDepth int) {
	if markerDepth <= 0 {
		// The first release passes these on without knowing whether they still hold.
		maps.DeleteFunc(c.saved, func(step string, _ map[string]any) bool { return isVersionNote(step) })
		return
	}
	c.filterSaved(func(marker string, depth int) bool {
		isMarked := depth > markerDepth || annotations[marker] != nil
		c.pruned = c.pruned || !isMarked
		return isMarked
	})
}

// addMarkers adds those that fit into room bytes, and returns how deep they go.
func (c *conversion) addMarkers(annotations map[string]any, room int) (markerDepth int) {
	byDepth := map[int][]string{}
	c.filterSaved(func(marker string, depth int) bool {
		byDepth[depth] = append(byDepth[depth], marker)
		return true
	})
	count := 0
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		markers := byDepth[depth]
		if count += len(markers); count > maxMarkers || count*len(markers[0]) > room {
			break
		}
		for _, marker := range markers {
			annotations[marker] = ""
		}
		markerDepth = depth
	}
	return markerDepth
}

// filterSaved calls keep with the marker of each saved field, at any depth, and removes those that it refuses.
func (c *conversion) filterSaved(keep func(marker string, depth int) bool) {
	prefix := c.table.Annotation() + "."
	for step, entries := range c.saved {
		name, _, _ := strings.Cut(step, ">")
		source := c.kind.version(name)
		if source == nil {
			source = &Version{}
		}
		keepField := func(path Path, value any) bool { return keep(marker(prefix, step, path, value), len(path)) }
		for key, value := range entries {
			if path := parsePath(key); !keepField(path, value) {
				delete(entries, key)
			} else if !isVersionNote(step) {
				entries[key] = source.filter(path, value, keepField)
			}
		}
	}
}

// filter returns a value without the fields, and the items of list maps and sets, that keep refuses.
func (v *Version) filter(path Path, value any, keep func(Path, any) bool) any {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			if at := path.field(name); keep(at, inner) {
				value[name] = v.filter(at, inner, keep)
			} else {
				delete(value, name)
			}
		}
	case []any:
		if list := v.list(path); list != nil {
			kept := value[:0]
			for _, item := range value {
				if at := path.child(list.label(item)); keep(at, item) {
					kept = append(kept, v.filter(at, item, keep))
				}
			}
			return kept
		}
	}
	return value
}

// marker names the marker of a field. A zero value has another, since Go gives that to a field that was removed.
func marker(prefix, step string, path Path, value any) string {
	name := path.appendText(append(append(make([]byte, 0, 128), step...), ' '))
	if isBlank(value) {
		name = append(name, '=')
	}
	sum := sha256.Sum256(name)
	return string(hex.AppendEncode(append(name[:0], prefix...), sum[:5]))
}
