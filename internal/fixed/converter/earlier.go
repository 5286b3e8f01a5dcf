package converter

import (
	"maps"
	"slices"
	"strings"
)

// Releases that converted through Go types saved two things in forms of their own, and stored objects still have them.

// noteFingerprints records those of all lists in the object as Go writes it, with 4h0m0s for 4h. Earlier releases
// took the fingerprint of a list from that form.
func (c *conversion) noteFingerprints(version *Version, kept map[string]any) {
	isNeeded := false
	for key, value := range kept {
		_, isFingerprint := value.(string)
		isNeeded = isNeeded || isFingerprint && strings.HasSuffix(key, listKey) &&
			!strings.HasSuffix(key, itemsKey) && kept[strings.TrimSuffix(key, listKey)+itemsKey] == nil
	}
	var canonical any
	if !isNeeded || c.typed || version.Object == nil {
		return
	}
	if typed := version.Object.DeepCopyObject(); recode(c.object, typed) == nil && recode(typed, &canonical) == nil {
		c.addFingerprints(canonical)
	}
}

func (c *conversion) addFingerprints(value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range value {
			c.addFingerprints(inner)
		}
	case []any:
		if c.fingerprints == nil {
			c.fingerprints = map[string]bool{}
		}
		c.fingerprints[c.table.fingerprint(value)] = true
		for _, item := range value {
			c.addFingerprints(item)
		}
	}
}

// restoreWritten gives values of a version the form that they were written in. Earlier releases saved Go's form of a
// value, and beside it {"written": "4h", "canonical": "4h0m0s"}. Either is left out for an absent field.
func (c *conversion) restoreWritten(version *Version) {
	entries := c.saved[versionNote(version.Name)]
	keys := slices.Sorted(maps.Keys(entries))
	restore := func(key string, removes bool) {
		edit, isEdit := entries[key].(map[string]any)
		written, path := fieldOf(edit, "written"), parsePath(key)
		if !isEdit || len(path) == 0 || (written == absent) != removes {
			return
		}
		delete(entries, key)
		if current := version.lookup(c.object, path); equal(current, fieldOf(edit, "canonical")) {
			version.replace(c.object, path, written)
		}
	}
	// An object is added before its fields, and removed after them.
	for _, key := range keys {
		restore(key, false)
	}
	for _, key := range slices.Backward(keys) {
		restore(key, true)
	}
}

// replace sets or removes the value at a path, if what holds it is there. It never touches the metadata.
func (v *Version) replace(object map[string]any, path Path, value any) {
	if slices.Contains([]string{"apiVersion", "kind", "metadata"}, fieldName(path[0])) {
		return
	}
	switch parent := v.lookup(object, path.parent()).(type) {
	case map[string]any:
		setField(parent, path.name(), value)
	case []any:
		if i := v.position(path.parent(), parent, path[len(path)-1]); i >= 0 && value != absent {
			parent[i] = value
		}
	}
}
