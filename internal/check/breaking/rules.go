package breaking

import (
	"fmt"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// rule is one kind of incompatible change.
type rule struct {
	code            diag.Code
	summary, advice string
	// breaks says who notices the change.
	breaks string
	// warnOnly rules give warnings in every version.
	warnOnly bool
	// fatal rules give errors in alpha versions too: the change stops an upgrade, or loses data that is still served.
	fatal bool
	// explains is the change in Go that follows from this one, and is not reported again.
	explains goEffect
}

type goEffect uint8

const (
	// goPointer makes a pointer of a value, or the reverse.
	goPointer goEffect = iota + 1
	// goType replaces the type of a value.
	goType
)

// rules has every rule, in the order of docs/reference/breaking-changes.md.
var rules []*rule

func define(name string, r rule) *rule {
	detail := fmt.Sprintf("This breaks %s. To fix it, %s.", r.breaks, r.advice)
	r.code = diag.Define(diag.AreaBreaking, name, r.summary, detail)
	rules = append(rules, &r)
	return &r
}

const (
	writers        = "manifests and clients that write what was valid before"
	writersAndData = writers + ", and updates to stored values"
	appliers       = "server-side apply, which merges and owns the value differently"
	importers      = "Go code that imports the package"
	newVersion     = "make the change in a new version"
)

// Rules about a kind and its versions.
var (
	kindRemoved = define("kind-removed", rule{
		summary: "A kind was removed or renamed.",
		breaks:  "every client of the kind, and deleting its CRD deletes its objects",
		advice:  "keep the kind and mark it `deprecated`",
	})
	versionRemoved = define("version-removed", rule{
		summary: "A served version was removed, or is no longer served.",
		breaks:  "clients and manifests that name the version",
		advice:  "keep serving it, marked `deprecated`, until they have moved",
	})
	storedVersionRemoved = define("stored-version-removed", rule{
		summary: "A version in which objects are stored was removed.",
		breaks:  "upgrades: the server refuses a CRD that lacks a version in status.storedVersions",
		advice:  "move `storage` in one release, migrate the objects, and remove the version in a later one",
		fatal:   true,
	})
	onceStoredVersionRemoved = define("once-stored-version-removed", rule{
		summary:  "A version was removed that an earlier commit stored objects in.",
		breaks:   "upgrades of the clusters whose status.storedVersions still has it",
		advice:   "follow \"Retire a version\" in docs/how-to/versions.md on each cluster, and then waive this",
		warnOnly: true,
	})
	storageLosesData = define("storage-loses-data", rule{
		summary: "Storage moved to a version that cannot hold a field, and nothing converts.",
		breaks:  "every object with that field, which the server drops when it next stores the object",
		advice:  "add `conversion: {service: namespace/name}`, or keep the storage version",
		fatal:   true,
	})
	scopeChanged = define("scope-changed", rule{
		summary: "The scope changed.",
		breaks:  "upgrades: the server refuses to change the scope of a CRD",
		advice:  "add a new kind instead",
		fatal:   true,
	})
	namesChanged = define("names-changed", rule{
		summary: "The kind, list kind, plural or singular changed.",
		breaks:  "URLs, RBAC rules, manifests and scripts that use the old name",
		advice:  "state the old name on the kind",
	})
	shortNameRemoved = define("short-name-removed", rule{
		summary: "A short name was removed.",
		breaks:  "people and scripts that pass it to kubectl",
		advice:  "keep it beside the new ones",
	})
	categoryRemoved = define("category-removed", rule{
		summary: "A category was removed.",
		breaks:  "people and scripts that list the category with kubectl",
		advice:  "keep it beside the new ones",
	})
	conversionRemoved = define("conversion-removed", rule{
		summary: "Several versions are no longer converted by a webhook.",
		breaks:  "clients of every version but the stored one",
		advice:  "keep `conversion` while the kind has several versions",
	})
	moveChanged = define("move-changed", rule{
		summary: "`moved` pairs the fields of two versions in another way.",
		breaks:  "clients of the version that is not stored, which find a value in another field or not at all",
		advice:  "keep the old `moved`",
	})
	subresourceRemoved = define("subresource-removed", rule{
		summary: "The status or scale subresource was removed.",
		breaks:  "controllers, autoscalers and RBAC rules that use the subresource",
		advice:  "keep the subresource",
	})
	scaleChanged = define("scale-changed", rule{
		summary: "A path of the scale subresource changed or was removed.",
		breaks:  "autoscalers and `kubectl scale`, which then read or write another field",
		advice:  newVersion,
	})
	statusSplit = define("status-subresource-added", rule{
		summary:  "An existing status became a subresource.",
		warnOnly: true,
		breaks:   "clients that write status with the rest of the object: the server ignores it",
		advice:   "move them to the subresource in the same release",
	})
	selectableFieldRemoved = define("selectable-field-removed", rule{
		summary: "A selectable field was removed.",
		breaks:  "lists and watches with a field selector on it",
		advice:  "keep it in `selectableFields`",
	})
)

// Rules about a schema.
var (
	fieldRemoved = define("field-removed", rule{
		summary: "A field was removed or renamed.",
		breaks:  "clients that set or read the field, and stored objects lose its value",
		advice:  "keep the field, or " + newVersion,
	})
	typeChanged = define("type-changed", rule{
		summary:  "A value has another type.",
		explains: goType,
		breaks:   "stored objects, and clients that read or write the old type",
		advice:   "add a field of the new type, or " + newVersion,
	})
	formatChanged = define("format-changed", rule{
		summary:  "A format was added, changed or removed.",
		explains: goType,
		breaks:   "clients that write or parse the old format",
		advice:   newVersion,
	})
	requiredAdded = define("required-added", rule{
		summary:  "A field is newly required.",
		explains: goPointer,
		breaks:   "manifests, clients and stored objects that lack the field",
		advice:   "leave it optional, or " + newVersion,
	})
	boundTightened = define("bound-tightened", rule{
		summary: "A limit on a number, length or count was added or tightened.",
		breaks:  writersAndData,
		advice:  "keep the old limit, or " + newVersion,
	})
	guardsAdded = define("guards-added", rule{
		summary:  "Guards were turned on.",
		breaks:   "manifests with values that Go cannot decode, or in a rare spelling",
		advice:   "run `kindsmith validate` on the stored objects, or say `guards: false`",
		warnOnly: true,
	})
	patternChanged = define("pattern-changed", rule{
		summary: "A pattern was added or changed.",
		breaks:  writersAndData,
		advice:  "keep the old pattern, or waive this if the new one matches all that it did",
	})
	enumNarrowed = define("enum-narrowed", rule{
		summary:  "An enum was added, or lost a value.",
		explains: goType,
		breaks:   writersAndData,
		advice:   "keep accepting the old values, or " + newVersion,
	})
	enumWidened = define("enum-widened", rule{
		summary:  "An enum gained a value, or was removed.",
		warnOnly: true,
		breaks:   "clients that expect to know every value",
		advice:   "make sure that they handle an unknown one",
	})
	defaultAdded = define("default-added", rule{
		summary:  "An existing field got a default.",
		explains: goPointer,
		breaks:   "stored objects and manifests that leave the field out, which now get a value",
		advice:   "let the controller decide what absence means",
	})
	defaultChanged = define("default-changed", rule{
		summary: "A default changed.",
		breaks:  "manifests that leave the field out, which now get another value",
		advice:  newVersion,
	})
	defaultRemoved = define("default-removed", rule{
		summary:  "A default was removed.",
		explains: goPointer,
		breaks:   "manifests that leave the field out, and clients that expect it to be set",
		advice:   "keep the default",
	})
	nullableRemoved = define("nullable-removed", rule{
		summary:  "A value is no longer nullable.",
		explains: goPointer,
		breaks:   "clients that write null, and stored objects lose it",
		advice:   "keep `nullable`",
	})
	preserveRemoved = define("preserve-removed", rule{
		summary:  "Unknown fields are no longer preserved.",
		explains: goType,
		breaks:   "clients that write such fields, and stored objects lose them",
		advice:   "keep `preserveUnknownFields`",
	})
	preservedFieldTyped = define("preserved-field-typed", rule{
		summary:  "A field was added to an object that preserved unknown fields.",
		warnOnly: true,
		breaks:   "objects that already hold something else under that name",
		advice:   "make sure that the name was not in use",
	})
	listTypeChanged = define("list-type-changed", rule{
		summary: "A list's type or keys changed.",
		breaks:  appliers + ", and lists whose items are no longer unique",
		advice:  newVersion,
	})
	mapTypeChanged = define("map-type-changed", rule{
		summary: "An object's map type changed.",
		breaks:  appliers,
		advice:  newVersion,
	})
	ruleAdded = define("rule-added", rule{
		summary: "A CEL rule was added or changed.",
		breaks:  writersAndData,
		advice:  "apply it to new fields only, or waive this if every valid object passes it",
	})
	unionAdded = define("union-added", rule{
		summary: "A union, `oneOf` or `anyOf` was added or tightened.",
		breaks:  writersAndData,
		advice:  newVersion,
	})
	immutableAdded = define("immutable-added", rule{
		summary: "A field became immutable.",
		breaks:  "clients that change, set or unset the field after creation",
		advice:  newVersion,
	})
	unclassified = define("unclassified-change", rule{
		summary: "The CRD differs in a way that no other rule understands.",
		breaks:  "perhaps nobody: kindsmith cannot tell",
		advice:  "undo the change, or review it yourself and waive this",
	})
)

// Rules about the Go API.
var (
	goRemoved = define("go-removed", rule{
		summary: "An exported Go package, type, field, constant or function was removed.",
		breaks:  importers,
		advice:  "keep it declared",
	})
	goRenamed = define("go-renamed", rule{
		summary: "An exported Go type, field or constant was renamed, or a package moved.",
		breaks:  importers,
		advice:  "keep the old name with `go: {name}`, `{typeName}`, `{enumNames}` or `{package}`",
	})
	goRetyped = define("go-retyped", rule{
		summary: "An exported Go type, field or constant has another type or value.",
		breaks:  importers,
		advice:  "keep the old type with `go: {type}` or `go: {pointer}`",
	})
	goOmitsEmpty = define("go-omits-empty", rule{
		summary:  "Go now leaves out an empty value that it used to send.",
		breaks:   "Go clients that set the field to an empty value, or pass one on",
		advice:   "take `omitEmpty` out again",
		warnOnly: true,
	})
	protobufChanged = define("protobuf-changed", rule{
		summary: "A protobuf field number or the encoding of a field changed, or protobuf was turned off.",
		breaks:  "objects that are stored as protobuf, and clients that use it",
		advice:  "restore the file of field numbers, and change an encoding only in a new version",
	})
)

// baselineInvalid is about the comparison itself.
var baselineInvalid = diag.Define(diag.AreaBreaking, "baseline-invalid",
	"The spec at the git ref has errors.",
	"Its committed CRDs are compared instead, and the Go API is not. "+
		"Without them nothing can be compared, and this is an error: "+
		"name another ref, or waive this in the change that fixes the spec.")
