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
	{Name: "description", Plain: true, Value: text, Doc: "Goes into the CRD and the Go comment."},
	{
		Name: "required", Value: either(flag, listOf(text)),
		Doc: "`true` on a property, or a list of names on its object. Properties are optional unless they say so.",
	},
	{
		Name: "default", Plain: true, Value: json,
		Doc: "The value that the server, and Go defaulting, fill in when the field is absent.",
	},
	{Name: "enum", Plain: true, Value: listOf(json), Doc: "The allowed values. Each gets a Go constant."},
	{Name: "format", Plain: true, Value: text, Doc: "An OpenAPI format, such as `uri` or `date-time`."},
	{Name: "nullable", Plain: true, Value: flag, Doc: "Allow and store null."},
	{Name: "immutable", Value: flag, Doc: "The value cannot be changed, set or unset after creation."},

	{
		Name: "deprecated", Value: text,
		Doc: "What to use instead. It marks the Go field, the CRD and the pages, and `validate` warns of a use.",
	},
	{
		Name: "partial", Value: flag,
		Doc: "For overrides: below this node nothing is required and nothing has a default, but for the keys of lists.",
	},
	{Name: "gate", Value: text, Doc: "On a property or a kind: only the sets of CRDs that turn this gate on have it."},
	{Name: "with", Value: mapOf(json), Doc: "By gate, a merge patch on this node that applies where the gate is on."},
	{Name: "minimum", Plain: true, Value: either(number, text), Doc: "The lowest allowed number, duration or quantity."},
	{Name: "maximum", Plain: true, Value: either(number, text), Doc: "The highest allowed number, duration or quantity."},
	{Name: "exclusiveMinimum", Plain: true, Value: flag, Doc: "The minimum itself is not allowed."},
	{Name: "exclusiveMaximum", Plain: true, Value: flag, Doc: "The maximum itself is not allowed."},
	{Name: "multipleOf", Plain: true, Value: number, Doc: "The number is a multiple of this."},
	{Name: "minLength", Plain: true, Value: count, Doc: "The fewest characters."},
	{
		Name: "maxLength", Plain: true, Value: count,
		Doc: "The most characters. It also lowers the estimated cost of CEL rules.",
	},
	{Name: "pattern", Plain: true, Value: text, Doc: "A regular expression in Go's syntax that the string must match."},

	{Name: "items", Value: schema, Doc: "The schema of a list's items. Beside `list<T>`, it constrains T."},
	{Name: "minItems", Plain: true, Value: count, Doc: "The fewest items."},
	{Name: "maxItems", Plain: true, Value: count, Doc: "The most items. It also lowers the estimated cost of CEL rules."},
	{Name: "uniqueItems", Plain: true, Value: flag, Doc: "The server rejects `true`: use `set<T>`."},
	{
		Name: "listType", Long: openapi.ListType, Plain: true, Value: choice("atomic", "set", "map"),
		Doc: "How server-side apply merges the list.",
	},
	{
		Name: "listMapKeys", Long: openapi.ListMapKeys, Plain: true, Value: listOf(text),
		Doc: "The properties that identify an item. The short key implies `listType: map`.",
	},

	{Name: "properties", Value: mapOf(schema), Doc: "The fields of an object. Implies `type: object`."},
	{
		Name: "embeds", Value: listOf(schema),
		Doc: "Struct types whose properties count as this object's. They are embedded in Go.",
	},
	{
		Name: "additionalProperties", Value: either(flag, schema),
		Doc: "The schema of a map's values. Beside `map<T>`, it constrains T.",
	},
	{Name: "minProperties", Plain: true, Value: count, Doc: "The fewest entries."},
	{
		Name: "maxProperties", Plain: true, Value: count,
		Doc: "The most entries. It also lowers the estimated cost of CEL rules.",
	},
	{
		Name: "mapType", Long: openapi.MapType, Plain: true, Value: choice("granular", "atomic"),
		Doc: "How server-side apply merges the object.",
	},
	{
		Name: "preserveUnknownFields", Long: openapi.PreserveUnknown, Plain: true, Value: flag,
		Doc: "Keep fields that the schema does not name, in Go too.",
	},
	{
		Name: "embeddedResource", Long: openapi.EmbeddedResource, Plain: true, Value: flag,
		Doc: "The object is a Kubernetes object, with apiVersion, kind and metadata.",
	},
	{
		Name: openapi.IntOrString, Plain: true, Value: flag,
		Doc: "An integer or a string. `intOrString` also bounds it to what Go's usual type holds.",
	},

	{
		Name: "validations", Long: openapi.Validations, Value: listOf(either(text, object(Rule))),
		Doc: "CEL rules, each an expression or a mapping.",
	},
	{
		Name: "exactlyOneOf", Value: union,
		Doc: "Optional properties of which exactly one is set: a list, or a list of lists.",
	},
	{
		Name: "atMostOneOf", Value: union,
		Doc: "Optional properties of which at most one is set: a list, or a list of lists.",
	},
	{
		Name: "atLeastOneOf", Value: union,
		Doc: "Optional properties of which at least one is set: a list, or a list of lists.",
	},
	{Name: "union", Value: object(Union), Doc: "Optional properties of which a discriminator says which one is set."},
	{
		Name: "known", Value: mapOf(Value{Form: ObjectForm, Section: KnownCondition, Nullable: true}),
		Doc: "On `conditions`: the types that your controller sets. Each gets a Go constant. Others stay allowed.",
	},
	{Name: "allOf", Plain: true, Value: listOf(schema), Doc: "Constraints that all hold."},
	{Name: "anyOf", Plain: true, Value: listOf(schema), Doc: "Constraints of which at least one holds."},
	{Name: "oneOf", Plain: true, Value: listOf(schema), Doc: "Constraints of which exactly one holds."},
	{Name: "not", Plain: true, Value: schema, Doc: "Constraints that do not hold."},

	{Name: "title", Plain: true, Value: text, Doc: "A short heading."},
	{Name: "example", Plain: true, Value: json, Doc: "A valid value, for readers and for samples."},
	{Name: "externalDocs", Plain: true, Value: object(ExternalDocs), Doc: "A link to more documentation."},
	{
		Name: "maxDepth", Value: count,
		Doc: "On a recursive type: the number of levels that the CRD expands.",
	},
	{
		Name: "belowMaxDepth", Value: choice("refuse", "preserve"),
		Doc: "What the server does with deeper levels. Default: `refuse` with guards, and else `preserve`, unchecked.",
	},
	{Name: "guards", Value: flag, Doc: "`false` leaves the guards out of this node and of all below it."},
	{Name: "descriptions", Value: flag, Doc: "`false` leaves the descriptions below this node out of the CRD."},
	{Name: "go", Value: object(SchemaGo), Doc: "Overrides for the Go side only."},
	{
		Name: "waive", Value: waiver,
		Doc: "Codes of warnings, lint and breaking findings to accept at and below this node: a list, or a map " +
			"from code to reason.",
	},
}}

// Rule is an entry of `validations`.
var Rule = &Section{Name: "validation rule", Keys: []Key{
	{Name: "rule", Needed: true, Value: text, Doc: "A CEL expression over `self`, and over `oldSelf` on updates."},
	{Name: "message", Value: text, Doc: "What the user is told when it fails."},
	{Name: "messageExpression", Value: text, Doc: "A CEL expression that gives the message."},
	{
		Name: "reason", Value: choice("FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired",
			"FieldValueDuplicate"),
		Doc: "The reason, for machines.",
	},
	{Name: "fieldPath", Value: text, Doc: "The field to blame, such as `.replicas`."},
	{Name: "optionalOldSelf", Value: flag, Doc: "Also run the rule on creation, with `oldSelf` as an optional."},
	{Name: "gate", Value: text, Doc: "Only the sets of CRDs that turn this gate on have the rule."},
}}

// Union is the `union` block.
var Union = &Section{Name: "union", Keys: []Key{
	{Name: "discriminator", Value: text, Doc: "The string property that says which member is set."},
	{
		Name: "members", Value: mapOf(Value{Form: TextForm, Nullable: true}),
		Doc: "Each value of the discriminator, with the property that is set for it, or null for none.",
	},
}}

// KnownCondition is an entry of `known`.
var KnownCondition = &Section{Name: "known condition", Keys: []Key{
	{Name: "description", Value: text, Doc: "What the condition means when it is true."},
	{Name: "reasons", Value: listOf(text), Doc: "The reasons that it is given. Each gets a Go constant."},
}}

// ExternalDocs is the `externalDocs` block.
var ExternalDocs = &Section{Name: "externalDocs", Keys: []Key{
	{Name: "url", Value: text, Doc: "The address."},
	{Name: "description", Value: text, Doc: "What is there."},
}}

// SchemaGo is the `go` block of a schema or kind.
var SchemaGo = &Section{Name: "go block", Keys: []Key{
	{Name: "name", Value: text, Doc: "The name of the field, or of a named type or kind."},
	{Name: "typeName", Value: text, Doc: "The name of the type that is declared here."},
	{Name: "type", Value: text, Doc: "Another Go type, such as `uint32` or `[]alias.Type`. The schema stays as it is."},
	{Name: "pointer", Value: flag, Doc: "Whether the field or element is a pointer."},
	{
		Name: "tags", Value: either(text, listOf(text), mapOf(text)),
		Doc: "More struct tags. A `json` tag keeps the property's name and replaces the options.",
	},
	{Name: "markers", Value: listOf(text), Doc: "More marker lines."},
	{Name: "comment", Value: text, Doc: "More text for the doc comment, which stays out of the CRD."},
	{Name: "enumNames", Value: mapOf(text), Doc: "The names of constants, by enum value."},
	{
		Name: "constants", Value: mapOf(either(Value{Form: ScalarForm}, object(Constant))),
		Doc: "Constants of the type by name, each a value or `{value, description}`. " +
			"One replaces the usual constant of its enum value.",
	},
	{Name: "keyType", Value: text, Doc: "A named string type for the keys of a map."},
	{Name: "embedded", Value: flag, Doc: "Embed the field's type, under the property's JSON name."},
	{Name: "conversion", Value: flag, Doc: "On a kind: `false` generates no conversion code, because you have your own."},
	{Name: "metaTags", Value: object(MetaTags), Doc: "On a kind: its own, in place of those of the document."},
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
