package converter

import (
	"context"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Write is a create or an update, with its objects in the version of the request.
type Write struct {
	// Old is nil for a create.
	Object, Old map[string]any
	// Subresource is empty or "status".
	Subresource string
	// FieldManager is the option of that name.
	FieldManager string
}

// Validator returns what the API server would say of a write in the object's version. old is nil for a create.
type Validator func(ctx context.Context, object, old map[string]any, subresource string) field.ErrorList

// Admit returns the object with the hidden fields that it is to be stored with, or a StatusError if the write would
// lose some or leave them invalid. It changes neither object. With a nil validate, it does not validate.
//
// An update keeps the stored annotation, whatever the request has. Only two writes bring their own: a create, which
// may restore a backup, and an apply that removes hidden fields.
func (t *Table) Admit(ctx context.Context, w Write, validate Validator) (map[string]any, error) {
	gvk := kindOf(w.Object)
	c, err := t.newConversion(w.Object, gvk, gvk.Version)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	a := &admission{Write: w, table: t, kind: c.kind, version: c.from}
	if errs := a.run(ctx, validate); len(errs) > 0 {
		name, _ := metadataOf(w.Object)["name"].(string)
		return nil, apierrors.NewInvalid(gvk.GroupKind(), name, errs)
	}
	return a.admitted(), nil
}

// admission is the work on one write.
type admission struct {
	Write
	table   *Table
	kind    *Kind
	version *Version
	// before is the stored object in every version, or nil. after is the one to be stored.
	before, after *tour
	// bringsAnnotation is set if after has the request's annotation.
	bringsAnnotation bool
}

func (a *admission) run(ctx context.Context, validate Validator) field.ErrorList {
	if a.Old != nil {
		a.before = a.start(a.Old, a.Old)
		if a.before.visitAll(nil); a.before.tooLarge != "" {
			return a.refuseIncomplete(a.before)
		}
	}
	written := a.written()
	a.after = a.start(written, a.Old)
	a.after.borrowFingerprints(a.before)
	a.after.visitAll(nil)
	if a.Old == nil && a.after.hasAnnotation(a.Object) || a.Old != nil && a.Subresource == "" && a.changesApplyVersion() {
		trusted := a.after
		a.after, a.bringsAnnotation = a.start(written, a.Object), true
		if a.after.tooLarge != "" {
			return a.refuseIncomplete(a.after)
		}
		a.after.dropUnknownSteps(trusted)
		a.after.visitAll(trusted)
	}
	if errs := a.refuseLosses(); len(errs) > 0 || validate == nil {
		return errs
	}
	return a.validateHidden(ctx, written, validate)
}

// written returns the object as the API server will make it: a write changes either the status or all the rest.
func (a *admission) written() map[string]any {
	if !a.version.Status {
		return a.Object
	}
	rest, status := a.Object, a.Old
	if a.Subresource == "status" && a.Old != nil {
		rest, status = a.Old, a.Object
	}
	written := maps.Clone(rest)
	setField(written, "status", fieldOf(status, "status"))
	return written
}

// admitted returns the request's object with the changes that admission makes.
func (a *admission) admitted() map[string]any {
	if a.after.overflows[a.version] == "" {
		_ = a.after.writeAnnotation() // It fails only for its size.
	}
	result, annotated := maps.Clone(a.Object), a.after.object
	switch {
	case a.Subresource != "":
		// The API server keeps the stored annotation itself, but takes the request's managedFields.
		annotated = a.Old
	case a.bringsAnnotation && a.after.unhid:
		// Values in the annotation have become fields of the object, and are validated as such.
		result = maps.Clone(annotated)
		if a.version.Status {
			setField(result, "status", fieldOf(a.Object, "status"))
		}
	case a.after.unhid || a.after.overflows[a.version] != "":
		// The client has not seen those fields, so they stay where they are.
		annotated = a.Old
	}
	metadata := a.table.withAnnotationOf(a.Object, annotated)
	isChanged := !equal(metadata["annotations"], metadataOf(a.Object)["annotations"])
	setField(metadata, "managedFields", a.managedFields(isChanged || a.bringsAnnotation))
	result["metadata"] = metadata
	return result
}

// withAnnotationOf returns a copy of an object's metadata, with the annotation and the markers of another object.
func (t *Table) withAnnotationOf(object, other map[string]any) map[string]any {
	metadata, annotations := map[string]any{}, map[string]any{}
	maps.Copy(metadata, metadataOf(object))
	maps.Copy(annotations, annotationsOf(object))
	maps.DeleteFunc(annotations, func(name string, _ any) bool { return t.ownsAnnotation(name) })
	for name, value := range annotationsOf(other) {
		if t.ownsAnnotation(name) {
			annotations[name] = value
		}
	}
	if len(annotations) > 0 {
		metadata["annotations"] = annotations
	} else if len(annotationsOf(object)) > 0 {
		delete(metadata, "annotations")
	}
	return metadata
}

// tour takes an object to every version and back. Afterwards its annotation has only what belongs to the object as it
// is now, and not the fields of an entry that was removed.
type tour struct {
	*conversion
	hadSaved bool
	// views has the object in each other version, without the annotation.
	views map[*Version]map[string]any
	// overflows names, for a version whose annotation would be too large, the largest field in it.
	overflows map[*Version]string
}

// start begins a tour of a copy of object, with the annotation that another object has.
func (a *admission) start(object, annotated map[string]any) *tour {
	metadata := a.table.withAnnotationOf(object, annotated)
	delete(metadata, "managedFields")
	c := &conversion{table: a.table, kind: a.kind, from: a.version, to: a.version, object: copyFields(object, metadata)}
	c.readAnnotation()
	return &tour{c, len(c.saved) > 0, map[*Version]map[string]any{}, map[*Version]string{}}
}

// visitAll makes the tour. With trusted, each version that has the status subresource gets its status from there.
func (t *tour) visitAll(trusted *tour) {
	maps.DeleteFunc(t.saved, func(step string, entries map[string]any) bool {
		delete(entries, undefaultedKey)
		return step == versionNote(t.from.Name)
	})
	t.visit(t.from, nil, trusted)
	if !t.hadSaved {
		t.saved = nil
	}
	if t.hasOverflow() {
		t.overflows[t.from] = t.largestSaved()
	}
}

func (t *tour) visit(version, previous *Version, trusted *tour) {
	for _, s := range t.kind.steps {
		if s.source != version || s.target == previous {
			continue
		}
		t.take(s)
		if trusted != nil && s.target.Status {
			setField(t.object, "status", fieldOf(copyFields(trusted.views[s.target], nil), "status"))
		}
		t.views[s.target] = copyFields(t.object, maps.Clone(metadataOf(t.object)))
		if t.hasOverflow() {
			t.overflows[s.target] = t.largestSaved()
		}
		t.visit(s.target, version, trusted)
		t.take(t.kind.step(s.back))
	}
}

func (t *tour) hasOverflow() bool {
	if len(t.saved) == 0 {
		return false
	}
	_, room := t.annotationText()
	return room < 0
}

func (t *tour) hasAnnotation(object map[string]any) bool {
	return annotationsOf(object)[t.table.Annotation()] != nil
}

// borrowFingerprints takes those of items from the stored object, for an annotation that an earlier release wrote.
func (t *tour) borrowFingerprints(before *tour) {
	for step, entries := range t.saved {
		for key, value := range before.saved[step] {
			if strings.HasSuffix(key, itemsKey) && entries[key] == nil {
				entries[key] = value
			}
		}
	}
}

// dropUnknownSteps forgets what no version could validate now, and might restore later.
func (t *tour) dropUnknownSteps(trusted *tour) {
	for _, step := range slices.Collect(maps.Keys(t.saved)) {
		source, _, _ := strings.Cut(step, ">")
		if t.kind.step(step) == nil && (!isVersionNote(step) || t.kind.version(source) == nil) {
			t.saved[step] = trusted.saved[step]
		}
	}
}

// copyFields returns a deep copy of an object, with other metadata.
func copyFields(object, metadata map[string]any) map[string]any {
	copied := map[string]any{"metadata": metadata}
	for name, value := range object {
		if name != "metadata" {
			copied[name] = runtime.DeepCopyJSONValue(value)
		}
	}
	return copied
}
