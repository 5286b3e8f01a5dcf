// Package converter converts objects between the versions of a kind, without loss. It works on their JSON, from a
// table that each group's conversion package holds. Call that package or the install package: the names here may
// change with any release of kindsmith.
//
// # An example
//
// Between v1alpha1 and v1, a Task's size became replicas, and its debug was dropped. The table has a [Link] for the
// two versions, which lists only the fields that differ:
//
//	"Task":     {{Before: "spec", After: "spec", Value: Struct("TaskSpec")}},
//	"TaskSpec": {{Before: "size", After: "replicas"}, {Before: "debug"}},
//
// Converting {"spec": {"image": "a", "size": 3, "debug": true}} to v1 is one step. The step takes each listed field
// out of the object, and puts it back under its new name. It does not touch image, so that stays as it was written.
// Since v1 has no place for debug, the step saves it in an annotation:
//
//	{"version": 1, "lost": {"v1alpha1>v1": {"spec.debug": true}}, "markerDepth": 2}
//
// The opposite step finds that entry, restores the field, and removes the annotation. Versions that are not
// neighbours take several steps.
//
// # The files
//
// table.go has the types of the table, and convert.go takes an object through the steps. fields.go is one step for
// one struct, with plan.go to order its fields and presence.go to tell absent from zero. lists.go, items.go,
// scalars.go, reshape.go and hooks.go convert the values of fields.
//
// annotation.go reads and writes the annotation, and markers.go lets server-side apply remove the fields in it.
// earlier.go, joined.go and unhidden.go restore what was saved before kindsmith or the API changed. defaults.go
// fills in the defaults of the target. typed.go is the way in for Go types, and handler.go that for
// the API server.
//
// # Admission
//
// Any client can drop, copy or edit an annotation, and a conversion cannot notice that. So the API server also shows
// writes to the handler. admit.go puts the stored annotation back, refuse.go checks the fields in it against the
// versions that have them, and managed.go keeps their owners.
package converter
