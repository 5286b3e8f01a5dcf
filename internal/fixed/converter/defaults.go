package converter

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// On a read, the API server fills in the defaults of the stored version only, so those of the others are filled in
// here. But a field that an apply is removing must stay absent, or the server would keep its old value. The object's
// managedFields show which those are. Where it has lost them too, a note says that it came without its defaults.

// undefaultedKey is the key of that note.
const undefaultedKey = "!"

// versionNote names the part of the annotation that is about an object as it came in a version.
func versionNote(version string) string { return stepName(version, "*") }

func isVersionNote(step string) bool { return strings.HasSuffix(step, ">*") }

// During an apply, the API server converts copies of the object from which it has taken a manager's fields.
// Such a copy may lack its name, or the managedFields and uid that every whole object has.

func (c *conversion) lacksName() bool {
	metadata := metadataOf(c.object)
	return isBlank(metadata["name"]) && isBlank(metadata["generateName"])
}

func (c *conversion) isBare() bool {
	metadata := metadataOf(c.object)
	return metadata["managedFields"] == nil && isBlank(metadata["uid"])
}

// noteUndefaulted replaces the note on the source, and reports whether the object had one for any version.
func (c *conversion) noteUndefaulted() (wasUndefaulted bool) {
	for step, entries := range c.saved {
		wasUndefaulted = wasUndefaulted || isVersionNote(step) && entries[undefaultedKey] != nil
	}
	delete(c.saved, versionNote(c.from.Name))
	if !c.isBare() {
		return false
	}
	lacks := c.pruned || c.lacksName()
	for _, path := range c.from.defaults {
		c.from.visitAbsent(nil, c.object, path, func(Path, map[string]any) { lacks = true })
	}
	if lacks {
		c.saved.put(versionNote(c.from.Name), undefaultedKey, true)
	}
	return wasUndefaulted || c.pruned
}

func (c *conversion) fillDefaults() {
	for i, pattern := range c.to.defaults {
		// An apply may have taken this field from the source, and nothing is left to show it.
		if c.isBare() && c.kind.Follow(pattern, c.to.Name, c.from.Name) != nil {
			continue
		}
		c.to.visitAbsent(nil, c.object, pattern, func(path Path, parent map[string]any) {
			switch field := c.to.Defaults[i]; {
			case field.Zero != "" && c.isManaged(path, false):
				// Someone has written the field, and earlier releases did not save a required field that was zero.
				parent[path.name()] = decode(field.Zero)
			case !c.isManaged(path, true):
				parent[path.name()] = decode(field.JSON)
			}
		})
	}
}

// visitAbsent calls visit for each object in a value that lacks the field that the rest of a pattern leads to.
func (v *Version) visitAbsent(path Path, value any, rest Path, visit func(path Path, parent map[string]any)) {
	if len(rest) == 0 {
		return
	}
	switch value := value.(type) {
	case []any:
		list := v.list(path)
		for i, item := range value {
			segment := indexSegment(i)
			if list != nil {
				segment = list.label(item)
			}
			v.visitAbsent(path.child(segment), item, rest[1:], visit)
		}
	case map[string]any:
		if rest[0] == Each {
			for name, entry := range value {
				v.visitAbsent(path.field(name), entry, rest[1:], visit)
			}
		} else if inner, isThere := value[fieldName(rest[0])]; isThere {
			v.visitAbsent(path.child(rest[0]), inner, rest[1:], visit)
		} else if len(rest) == 1 {
			visit(path.child(rest[0]), value)
		}
	}
}

// isManaged reports whether some manager owns the field at a path of the converted object.
func (c *conversion) isManaged(path Path, byApply bool) bool {
	entries, _ := metadataOf(c.object)["managedFields"].([]any)
	return slices.ContainsFunc(entries, func(item any) bool {
		entry, _ := item.(map[string]any)
		apiVersion, _ := entry["apiVersion"].(string)
		version := c.kind.version(strings.TrimPrefix(apiVersion, c.table.Group+"/"))
		if version == nil || byApply && entry["operation"] != string(metav1.ManagedFieldsOperationApply) {
			return false
		}
		there := c.kind.Follow(path, c.to.Name, version.Name)
		fields, _ := entry["fieldsV1"].(map[string]any)
		for _, segment := range there {
			fields = appliedChild(fields, segment)
		}
		return there != nil && fields != nil
	})
}

// appliedChild returns what FieldsV1 has for a field or an item, or nil.
func appliedChild(fields map[string]any, segment string) map[string]any {
	if child, isField := fields["f:"+fieldName(segment)].(map[string]any); isField {
		return child
	}
	// The keys may have other names in the manager's version, so only their values are compared.
	wanted, _ := decode(segment).([]any)
	for name, child := range fields {
		text, isItem := strings.CutPrefix(name, "k:")
		keys, _ := decode(text).(map[string]any)
		if isItem && slices.Equal(sortedJSON(wanted), sortedJSON(slices.Collect(maps.Values(keys)))) {
			item, _ := child.(map[string]any)
			return item
		}
	}
	return nil
}

func sortedJSON(values []any) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = encode(value)
	}
	slices.Sort(texts)
	return texts
}
