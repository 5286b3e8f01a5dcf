package converter

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// conversion takes one object from one version to another. It changes the object in place.
type conversion struct {
	table    *Table
	kind     *Kind
	from, to *Version
	object   map[string]any
	// typed is set if the object comes from a Go type and goes into one.
	typed bool

	saved saved
	// pruned is set if an apply has removed a field from the annotation.
	pruned bool
	// fingerprints has those of lists in another form than the object now has them in.
	fingerprints map[string]bool
	// failures are about values that have no form in the target, and so are only in the annotation.
	failures []ValueError
	// doubts are about lists whose hidden fields were dropped, because it is not clear which item they belong to.
	doubts []ValueError
	// tooLarge names a field that the source lacks, and that did not fit into its annotation.
	tooLarge string
	// unhid is set if a value was restored that the source has a field for by now.
	unhid bool
}

// ConvertJSON converts an object as the webhook does, to another version of its group.
func (t *Table) ConvertJSON(text []byte, from schema.GroupVersionKind, to string) ([]byte, error) {
	var object map[string]any
	if err := utiljson.Unmarshal(text, &object); err != nil {
		return nil, fmt.Errorf("converting a %s: %w", from.Kind, err)
	}
	converted, err := t.ConvertUnstructured(object, from, to)
	if err != nil {
		return nil, err
	}
	return []byte(encode(converted)), nil
}

// ConvertUnstructured is ConvertJSON for a decoded object, which it may change.
func (t *Table) ConvertUnstructured(
	object map[string]any, from schema.GroupVersionKind, to string,
) (map[string]any, error) {
	c, err := t.newConversion(object, from, to)
	if err != nil {
		return nil, err
	}
	if c.from == c.to {
		return object, nil
	}
	if err := c.run(); err != nil {
		return nil, c.wrap(err)
	}
	// A hook that fails is no error here: its value is saved, and one object must not fail a whole list.
	return c.object, nil
}

// Failures returns the errors that hooks give when an object is converted to a version.
func (t *Table) Failures(object map[string]any, to string) []ValueError {
	c, err := t.newConversion(runtime.DeepCopyJSON(object), kindOf(object), to)
	if err != nil || c.run() != nil {
		return nil
	}
	return c.failures
}

func kindOf(object map[string]any) schema.GroupVersionKind {
	return (&unstructured.Unstructured{Object: object}).GroupVersionKind()
}

func (c *conversion) incompleteMessage() string {
	return sizeMessage(c.tooLarge, c.from) + "; use a version that has the field"
}

func (t *Table) newConversion(object map[string]any, from schema.GroupVersionKind, to string) (*conversion, error) {
	kind := t.kind(from.Kind)
	for _, version := range []string{from.Version, to} {
		if kind == nil || from.Group != t.Group || kind.version(version) == nil {
			return nil, fmt.Errorf("there is no conversion for %s in %s/%s", from.Kind, from.Group, version)
		}
	}
	if object == nil {
		return nil, fmt.Errorf("the %s is null", from.Kind)
	}
	return &conversion{table: t, kind: kind, from: kind.version(from.Version), to: kind.version(to), object: object}, nil
}

func (c *conversion) wrap(err error) error {
	name, _ := metadataOf(c.object)["name"].(string)
	return fmt.Errorf("converting %s %q from %s to %s: %w", c.kind.Name, name, c.from.Name, c.to.Name, err)
}

func (c *conversion) run() error {
	if c.readAnnotation(); c.tooLarge != "" {
		return errors.New(c.incompleteMessage())
	}
	// The API server wants metadata in the answer, also for a partial object.
	Path{"metadata"}.ensure(c.object)
	wasUndefaulted := !c.typed && c.noteUndefaulted()
	c.takeCheckedSteps()
	if !c.typed && !c.lacksName() && !wasUndefaulted {
		c.fillDefaults()
	}
	delete(c.saved, versionNote(c.to.Name))
	return c.writeAnnotation()
}

// takeSteps goes from neighbour to neighbour.
func (c *conversion) takeSteps() {
	for _, s := range c.kind.route(c.from, c.to) {
		c.take(s)
	}
}

func (c *conversion) take(s *step) {
	kept := c.saved[s.back]
	delete(c.saved, s.back)
	delete(c.saved, s.name)
	c.noteFingerprints(s.source, kept)
	unhidden := c.takeUnhidden(s, kept)
	Struct(c.kind.Name).convert(place{conversion: c, step: s, kept: kept}, c.object)
	c.restoreUnhidden(s.target, unhidden)
	c.object["apiVersion"] = c.table.Group + "/" + s.target.Name
	if !c.typed {
		c.restoreWritten(s.target)
	}
}

// takeCheckedSteps is takeSteps without the saved values that have the wrong type. Anyone who may write the object
// may write the annotation, and one such value would keep every Go client from reading the whole list.
func (c *conversion) takeCheckedSteps() {
	if len(c.saved) == 0 || c.to.Object == nil {
		c.takeSteps()
		return
	}
	var all []savedEntry
	for _, step := range slices.Sorted(maps.Keys(c.saved)) {
		for _, key := range slices.Sorted(maps.Keys(c.saved[step])) {
			all = append(all, savedEntry{step, key})
		}
	}
	start := *c
	if c.try(&start, all) {
		return
	}
	if !c.try(&start, nil) {
		// The object does not fit its Go type for a reason of its own.
		c.try(&start, all)
		return
	}
	// Each try converts the object again, so their number is bounded.
	var good []savedEntry
	for tries, untried := 0, [][]savedEntry{all}; len(untried) > 0 && tries < 100; tries++ {
		part := untried[0]
		if untried = untried[1:]; c.try(&start, slices.Concat(good, part)) {
			good = append(good, part...)
		} else if half := len(part) / 2; half > 0 {
			untried = append(untried, part[:half], part[half:])
		}
	}
	c.try(&start, good)
}

type savedEntry struct{ step, key string }

// try converts a copy of start with some of its saved values, and reports whether the result fits its Go type.
func (c *conversion) try(start *conversion, entries []savedEntry) bool {
	*c = *start
	c.object, c.saved = copyFields(start.object, metadataOf(start.object)), saved{}
	for _, entry := range entries {
		c.saved.put(entry.step, entry.key, runtime.DeepCopyJSONValue(start.saved[entry.step][entry.key]))
	}
	c.takeSteps()
	fields := maps.Clone(c.object)
	delete(fields, "metadata")
	return recode(fields, c.to.Object.DeepCopyObject()) == nil
}
