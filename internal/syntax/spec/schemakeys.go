package spec

import (
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Schema describes a value. A bare type may stand in its place.
var Schema = &Section{Name: "schema", Keys: []Key{
	{
		Name: "type", Value: Value{Form: TypeForm},
		Doc: "A built-in type, a named type, `alias.Type`, or `list<T>`, `set<T>` or `map<T>`.",
	},
	{Name: "description", Plain: true, Value: text, Doc: "The description in the CRD, which is also the Go comment."},
	{
		Name: "required", Value: either(flag, listOf(text)),
		Doc: "Write `true` on a property, or a list of property names on their object. Properties are optional by " +
			"default.",
	},
	{
		Name: "default", Plain: true, Value: json,
		Doc: "The value that the API server and the generated Go code fill in when the field is absent.",
	},
	{Name: "enum", Plain: true, Value: listOf(json), Doc: "The allowed values. Each gets a Go constant."},
	{Name: "format", Plain: true, Value: text, Doc: "An OpenAPI format, such as `uri` or `date-time`."},
	{
		Name: "nullable", Plain: true, Value: flag,
		Doc: "`true` lets the value be null, and makes the API server store the null.",
	},
	{
		Name: "immutable", Value: flag,
		Doc: "`true` means that the field cannot be changed, set or unset after the object is created.",
	},

	{
		Name: "deprecated", Value: text,
		Doc: "Deprecates the field, with text that says what to use instead. The text appears in Go, in the CRD and " +
			"on the reference page, and `validate` warns when an object uses the field.",
	},
	{
		Name: "partial", Value: flag,
		Doc: "`true` makes a copy of the type for overrides. In the copy, only the keys of lists are required or " +
			"have defaults.",
	},
	{
		Name: "gate", Value: text,
		Doc: "The name of a gate. This property or kind is only in the sets of CRDs that turn the gate on.",
	},
	{
		Name: "with", Value: mapOf(json),
		Doc: "A map from gate to a merge patch. The patch is applied to this node in the sets of CRDs that turn the " +
			"gate on. Its `validations` add to the node's, unless the list starts with `null`.",
	},
	{
		Name: "minimum", Plain: true, Value: either(number, text),
		Doc: "The lowest allowed number, duration or quantity.",
	},
	{
		Name: "maximum", Plain: true, Value: either(number, text),
		Doc: "The highest allowed number, duration or quantity.",
	},
	{Name: "exclusiveMinimum", Plain: true, Value: flag, Doc: "`true` means that the minimum itself is not allowed."},
	{Name: "exclusiveMaximum", Plain: true, Value: flag, Doc: "`true` means that the maximum itself is not allowed."},
	{Name: "multipleOf", Plain: true, Value: number, Doc: "The value must be a multiple of this number."},
	{Name: "minLength", Plain: true, Value: count, Doc: "The minimum number of characters."},
	{
		Name: "maxLength", Plain: true, Value: count,
		Doc: "The maximum number of characters. Setting it also lowers the estimated cost of CEL rules.",
	},
	{Name: "pattern", Plain: true, Value: text, Doc: "A regular expression in Go's syntax that the string must match."},

	{Name: "items", Value: schema, Doc: "The schema of a list's items. Beside `list<T>`, it constrains T."},
	{Name: "minItems", Plain: true, Value: count, Doc: "The minimum number of items."},
	{
		Name: "maxItems", Plain: true, Value: count,
		Doc: "The maximum number of items. Setting it also lowers the estimated cost of CEL rules.",
	},
	{
		Name: "uniqueItems", Plain: true, Value: flag,
		Doc: "The API server refuses a CRD that sets this to `true`. Use `set<T>` instead.",
	},
	{
		Name: "listType", Long: openapi.ListType, Plain: true, Value: choice("atomic", "set", "map"),
		Doc: "How server-side apply merges the list.",
	},
	{
		Name: "listMapKeys", Long: openapi.ListMapKeys, Plain: true, Value: listOf(text),
		Doc: "The properties that identify an item of the list. The short name implies `listType: map`.",
	},

	{Name: "properties", Value: mapOf(schema), Doc: "The fields of an object. This key implies `type: object`."},
	{
		Name: "embeds", Value: listOf(schema),
		Doc: "Object types whose properties this object also has. They become embedded structs in Go.",
	},
	{
		Name: "additionalProperties", Value: either(flag, schema),
		Doc: "The schema of a map's values. Beside `map<T>`, it constrains T.",
	},
	{Name: "minProperties", Plain: true, Value: count, Doc: "The minimum number of entries."},
	{
		Name: "maxProperties", Plain: true, Value: count,
		Doc: "The maximum number of entries. Setting it also lowers the estimated cost of CEL rules.",
	},
	{
		Name: "mapType", Long: openapi.MapType, Plain: true, Value: choice("granular", "atomic"),
		Doc: "How server-side apply merges the object.",
	},
	{
		Name: "preserveUnknownFields", Long: openapi.PreserveUnknown, Plain: true, Value: flag,
		Doc: "`true` keeps the fields that the schema does not name, both in the API server and in Go.",
	},
	{
		Name: "embeddedResource", Long: openapi.EmbeddedResource, Plain: true, Value: flag,
		Doc: "`true` means that the value is a Kubernetes object, with apiVersion, kind and metadata.",
	},
	{
		Name: openapi.IntOrString, Plain: true, Value: flag,
		Doc: "`true` allows an integer or a string. The type `intOrString` does the same, and also limits the " +
			"integer to 32 bits.",
	},

	{
		Name: "validations", Long: openapi.Validations, Value: listOf(either(text, object(Rule))),
		Doc: "CEL rules that the value must pass. Write each as an expression, or as a mapping with `rule`.",
	},
	{
		Name: "exactlyOneOf", Value: union,
		Doc: "A list of optional properties, of which exactly one must be set. A list of lists states several such " +
			"unions.",
	},
	{
		Name: "atMostOneOf", Value: union,
		Doc: "A list of optional properties, of which at most one may be set. A list of lists states several such " +
			"unions.",
	},
	{
		Name: "atLeastOneOf", Value: union,
		Doc: "A list of optional properties, of which at least one must be set. A list of lists states several such " +
			"unions.",
	},
	{
		Name: "union", Value: object(Union),
		Doc: "A union in which one property, the discriminator, says which of the optional properties is set.",
	},
	{
		Name: "known", Value: mapOf(Value{Form: ObjectForm, Section: KnownCondition, Nullable: true}),
		Doc: "The condition types that your controller sets, on a field of type `conditions`. Each gets a Go " +
			"constant. Other condition types are still allowed.",
	},
	{Name: "allOf", Plain: true, Value: listOf(schema), Doc: "Schemas that the value must all match."},
	{Name: "anyOf", Plain: true, Value: listOf(schema), Doc: "Schemas of which the value must match at least one."},
	{Name: "oneOf", Plain: true, Value: listOf(schema), Doc: "Schemas of which the value must match exactly one."},
	{Name: "not", Plain: true, Value: schema, Doc: "A schema that the value must not match."},

	{Name: "title", Plain: true, Value: text, Doc: "A short heading."},
	{Name: "example", Plain: true, Value: json, Doc: "A valid value, for readers and for samples."},
	{Name: "externalDocs", Plain: true, Value: object(ExternalDocs), Doc: "A link to more documentation."},
	{Name: "maxDepth", Value: count, Doc: "The number of levels of a recursive type that the CRD spells out."},
	{
		Name: "belowMaxDepth", Value: choice("refuse", "preserve"),
		Doc: "Whether the API server refuses levels below `maxDepth`, or preserves them unchecked. Default: `refuse` " +
			"with guards, and `preserve` without.",
	},
	{Name: "guards", Value: flag, Doc: "`false` leaves the guards out of this node and everything below it."},
	{Name: "descriptions", Value: flag, Doc: "`false` leaves the descriptions below this node out of the CRD."},
	{Name: "go", Value: object(SchemaGo), Doc: "Overrides for the Go code. They do not change the CRD."},
	{
		Name: "waive", Value: waiver,
		Doc: "The codes of the warnings, lint findings and breaking changes to accept at and below this node. Write " +
			"a list, or a map from each code to your reason.",
	},
}}

// Rule is an entry of `validations`.
var Rule = &Section{Name: "validation rule", Keys: []Key{
	{Name: "rule", Needed: true, Value: text, Doc: "A CEL expression over `self`, and over `oldSelf` on updates."},
	{Name: "message", Value: text, Doc: "The message that the user gets when the rule fails."},
	{Name: "messageExpression", Value: text, Doc: "A CEL expression that gives the message."},
	{
		Name: "reason", Value: choice("FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired",
			"FieldValueDuplicate"),
		Doc: "The machine-readable reason that the API server gives when the rule fails.",
	},
	{Name: "fieldPath", Value: text, Doc: "The field at which the error is reported, such as `.replicas`."},
	{
		Name: "optionalOldSelf", Value: flag,
		Doc: "`true` also runs the rule when there is no old value. `oldSelf` is then a CEL optional.",
	},
	{
		Name: "gate", Value: text,
		Doc: "The name of a gate. This rule is only in the sets of CRDs that turn the gate on.",
	},
}}

// Union is the `union` block.
var Union = &Section{Name: "union", Keys: []Key{
	{Name: "discriminator", Value: text, Doc: "The string property that says which member is set."},
	{
		Name: "members", Value: mapOf(Value{Form: TextForm, Nullable: true}),
		Doc: "A map from each value of the discriminator to the property that must then be set. Write null if no " +
			"property is set for a value.",
	},
}}

// KnownCondition is an entry of `known`.
var KnownCondition = &Section{Name: "known condition", Keys: []Key{
	{Name: "description", Value: text, Doc: "What the condition means when it is true."},
	{
		Name: "reasons", Value: listOf(text),
		Doc: "The reasons that your controller gives for the condition. Each gets a Go constant.",
	},
}}

// ExternalDocs is the `externalDocs` block.
var ExternalDocs = &Section{Name: "externalDocs", Keys: []Key{
	{Name: "url", Value: text, Doc: "The address of the documentation."},
	{Name: "description", Value: text, Doc: "What the documentation covers."},
}}

// SchemaGo is the `go` block of a schema or kind.
var SchemaGo = &Section{Name: "go block", Keys: []Key{
	{Name: "name", Value: text, Doc: "The Go name of the field, named type or kind."},
	{Name: "typeName", Value: text, Doc: "The Go name of the type that this inline object or enum gets."},
	{
		Name: "type", Value: text,
		Doc: "A Go type to use instead of the usual one, such as `uint32` or `[]alias.Type`. The schema stays as it " +
			"is.",
	},
	{Name: "pointer", Value: flag, Doc: "Whether the field or element is a pointer."},
	{
		Name: "tags", Value: either(text, listOf(text), mapOf(text)),
		Doc: "Struct tags to add. A `json` tag replaces only the options, and keeps the property's name.",
	},
	{Name: "markers", Value: listOf(text), Doc: "Marker lines to add to the Go comment."},
	{Name: "comment", Value: text, Doc: "Text to add to the Go comment. It stays out of the CRD."},
	{Name: "enumNames", Value: mapOf(text), Doc: "A map from enum value to the name of its Go constant."},
	{
		Name: "constants", Value: mapOf(either(Value{Form: ScalarForm}, object(Constant))),
		Doc: "Go constants of this type, by name. Write each as a value or as `{value, description}`. A constant for " +
			"an enum value replaces the usual constant of that value.",
	},
	{Name: "keyType", Value: text, Doc: "A named string type for the keys of a map."},
	{
		Name: "embedded", Value: flag,
		Doc: "`true` embeds the field's type in the Go struct. The field keeps the property's name in JSON.",
	},
	{
		Name: "conversion", Value: flag,
		Doc: "On a kind, `false` generates no conversion code, so that you can write your own.",
	},
	{
		Name: "metaTags", Value: object(MetaTags),
		Doc: "On a kind, the struct tags to use instead of the document's `metaTags`.",
	},
}}

// Constant is an entry of `constants`.
var Constant = &Section{Name: "constant", Keys: []Key{
	{Name: "value", Needed: true, Value: Value{Form: ScalarForm}, Doc: "The constant's value."},
	{Name: "description", Value: text, Doc: "The constant's comment."},
}}

// BuiltinType is a type that needs no declaration.
type BuiltinType struct{ Name, Doc string }

// BuiltinTypes lists the types that need no declaration.
var BuiltinTypes = []BuiltinType{
	{"string", "Text."},
	{"bool", "true or false."},
	{"boolean", "The same as `bool`."},
	{"int32", "A 32-bit integer."},
	{"int64", "A 64-bit integer."},
	{"integer", "An integer without a format; `int64` in Go."},
	{"float64", "A number with the format `double`."},
	{"number", "A number without a format; `float64` in Go."},
	{"bytes", "Base64 text; `[]byte` in Go."},
	{"time", "An RFC 3339 time; `metav1.Time` in Go."},
	{"duration", "A Go duration such as `1h30m`; `metav1.Duration` in Go."},
	{"quantity", "A quantity such as `500m` or `1Gi`; `resource.Quantity` in Go."},
	{"intOrString", "A 32-bit integer or a string; `intstr.IntOrString` in Go."},
	{"any", "Any JSON value, preserved; `runtime.RawExtension` in Go."},
	{"conditions", "`[]metav1.Condition`, as a list map keyed by `type`."},
	{"object", "An object, with `properties` or `additionalProperties`."},
	{"array", "A list, with `items`."},
}
