package converter

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// formatVersion is the version of the annotation's format.
const formatVersion = int64(1)

// saved is what the annotation holds. For a step such as "v2>v1", it has the values that the step saved, by their
// paths in v2.
type saved map[string]map[string]any

// The endings of keys that say something about the value at a path.
const (
	// presenceKey says whether a field was there, where the other version cannot show it.
	presenceKey = "?"
	// listKey has the fingerprint of a list without keys, or the order of a list that became a map.
	listKey = "#"
	// itemsKey has a fingerprint of each item in a list without keys.
	itemsKey = "##"
	// othersKey has the fields of an item that its entry in a map lacks.
	othersKey = "+"
	suffixes  = presenceKey + listKey + othersKey
)

func (s saved) put(step, key string, value any) {
	if s[step] == nil {
		s[step] = map[string]any{}
	}
	s[step][key] = value
}

// Annotation returns the key of the group's annotation.
func (t *Table) Annotation() string { return t.Group + "/conversion-data" }

// ownsAnnotation reports whether an annotation is the group's, or one of its markers.
func (t *Table) ownsAnnotation(name string) bool {
	rest, isOwn := strings.CutPrefix(name, t.Annotation())
	return isOwn && (rest == "" || rest[0] == '.')
}

func metadataOf(object map[string]any) map[string]any {
	metadata, _ := object["metadata"].(map[string]any)
	return metadata
}

func annotationsOf(object map[string]any) map[string]any {
	annotations, _ := metadataOf(object)["annotations"].(map[string]any)
	return annotations
}

// readAnnotation takes the annotation and its markers out of the object. It never fails, because an object must stay
// readable whatever was written there.
func (c *conversion) readAnnotation() {
	annotations := annotationsOf(c.object)
	text, _ := annotations[c.table.Annotation()].(string)
	var content map[string]any
	if text != "" {
		content, _ = decode(text).(map[string]any)
	}
	c.saved = saved{}
	if content["version"] == formatVersion {
		lost, _ := content["lost"].(map[string]any)
		for step, entries := range lost {
			if entries, isObject := entries.(map[string]any); isObject && step != "" {
				c.saved[step] = entries
			}
		}
		depth, _ := content["markerDepth"].(int64)
		c.dropUnmarked(annotations, int(depth))
		c.rewriteJoinedSteps()
		c.rewriteSplitSteps()
		// Nothing incomplete is ever stored, so in the storage version this can only be a forgery.
		if c.from.Name != c.kind.Storage {
			c.tooLarge, _ = content["tooLarge"].(string)
		}
	}
	maps.DeleteFunc(annotations, func(name string, _ any) bool { return c.table.ownsAnnotation(name) })
	if annotations != nil && len(annotations) == 0 {
		delete(metadataOf(c.object), "annotations")
	}
}

// writeAnnotation sets the annotation and its markers, unless nothing is saved.
func (c *conversion) writeAnnotation() error {
	maps.DeleteFunc(c.saved, func(_ string, entries map[string]any) bool { return len(entries) == 0 })
	if len(c.saved) == 0 {
		return nil
	}
	annotations := Path{"metadata", "annotations"}.ensure(c.object)
	text, room := c.annotationText()
	switch {
	case room >= 0:
		if depth := c.addMarkers(annotations, room-len(`,"markerDepth":1000`)); depth > 0 {
			text = fmt.Sprintf(`%s,"markerDepth":%d}`, strings.TrimSuffix(text, "}"), depth)
		}
	case c.typed || c.to.Name == c.kind.Storage:
		return rejectionError{errors.New(sizeMessage(c.largestSaved(), c.to))}
	default:
		// A read must not fail. The object says that it is incomplete, and cannot be converted again.
		text = fmt.Sprintf(`{"version":%d,"tooLarge":%s}`, formatVersion, encode(c.largestSaved()))
	}
	annotations[c.table.Annotation()] = text
	return nil
}

// annotationText returns what is saved, and how many bytes that leaves of those that Kubernetes allows.
func (c *conversion) annotationText() (text string, room int) {
	text = fmt.Sprintf(`{"version":%d,"lost":%s}`, formatVersion, encode(c.saved))
	room = validation.TotalAnnotationSizeLimitB - len(c.table.Annotation()) - len(text)
	for name, value := range annotationsOf(c.object) {
		value, _ := value.(string)
		room -= len(name) + len(value)
	}
	return text, room
}

// largestSaved names the field that takes most of the annotation, as "spec.env of v2". All the items of a list count
// as that list.
func (c *conversion) largestSaved() (name string) {
	sizes := map[string]int{}
	for step, entries := range c.saved {
		version, _, _ := strings.Cut(step, ">")
		for key, value := range entries {
			field, _, _ := strings.Cut(strings.TrimRight(key, suffixes), "[")
			sizes[fmt.Sprintf("%.200s of %s", field, version)] += len(key) + len(encode(value))
		}
	}
	for _, field := range slices.Sorted(maps.Keys(sizes)) {
		if sizes[field] > sizes[name] {
			name = field
		}
	}
	return name
}

func sizeMessage(field string, lacking *Version) string {
	return fmt.Sprintf("%s is too large: %s lacks it and keeps it in an annotation, and Kubernetes allows "+
		"%d bytes for all annotations", field, lacking.Name, validation.TotalAnnotationSizeLimitB)
}

// Strip removes the group's annotation and its markers from an object.
func (t *Table) Strip(object metav1.Object) {
	// The map may be shared with the object that it was copied from.
	annotations := maps.Clone(object.GetAnnotations())
	maps.DeleteFunc(annotations, func(name, _ string) bool { return t.ownsAnnotation(name) })
	if len(annotations) == 0 {
		annotations = nil
	}
	object.SetAnnotations(annotations)
}

// place is where a value is during one step.
type place struct {
	*conversion
	step *step
	// kept is what the opposite step saved, by its path in the target. What is restored leaves it.
	kept map[string]any
	// from is the value's path in the source, and to is its path in the target when it was saved.
	from, to string
}

func (at place) moved(from, to string) place {
	at.from = join(at.from, from)
	if len(at.kept) > 0 {
		at.to = join(at.to, to)
	}
	return at
}

func (at place) child(segment string) place { return at.moved(segment, segment) }

func (at place) suffixed(suffix string) place {
	at.from, at.to = at.from+suffix, at.to+suffix
	return at
}

// elementNote is where the presence of an item or entry is noted.
func (at place) elementNote() place { return at.child(presenceKey) }

func (at place) save(value any) { at.saved.put(at.step.name, at.from, value) }

// peek returns what was saved here, or absent.
func (at place) peek() any { return fieldOf(at.kept, at.to) }

// restore is peek for a value that goes back into the object.
func (at place) restore() any {
	value := at.peek()
	delete(at.kept, at.to)
	return value
}

// holdsSaved reports whether something was saved for a field within this value.
func (at place) holdsSaved() bool {
	for key := range at.kept {
		if strings.HasPrefix(key, at.to+".") || strings.HasPrefix(key, at.to+"[") {
			return true
		}
	}
	return false
}

// ValueError is a value that a step could not convert as it should.
type ValueError struct {
	// Path is the value's place in the version From.
	Path, From, To string
	Err            error
}

func (f ValueError) Error() string { return f.Path + ": " + f.Err.Error() }

func (f ValueError) Unwrap() error { return f.Err }

func (at place) failure(err error) ValueError {
	return ValueError{at.from, at.step.source.Name, at.step.target.Name, err}
}

// fail records that a value has no form in the target. The value itself is saved, so the step goes on.
func (at place) fail(err error) { at.failures = append(at.failures, at.failure(err)) }

// rejectionError says that the target cannot hold an object, though the table is right.
type rejectionError struct{ error }

func (r rejectionError) Unwrap() error { return r.error }

// IsRejection reports whether a conversion failed because a hook refused a value, or the annotation was too large.
func IsRejection(err error) bool { return errors.As(err, new(rejectionError)) }
