package specs

// names are property names. CEL can refer to the first celNames of them.
var names = []string{
	"name", "type", "namespace", "dry-run", "a.io/b", "tlsConfig", "max_age", "on", "deepCopy", "func", "url", "-",
	"-Xmx", "string", "in", "out",
	"3d", "größe", "a b", "$ref", "=",
}

const celNames = 16

var descriptions = []string{
	"Plain words.", "Ends a comment: */ and {{ .Template }} and `code`.", "Two\nlines, and\n\n  an indented one.",
	"Ünïcödé ☃ and \"quotes\".",
}

func leaf(schema object, sample any) shape { return shape{schema: schema, sample: sample, typed: true} }

var leaves = []shape{
	leaf(object{"type": "string"}, "off"),
	leaf(object{"type": "string", "maxLength": 12, "pattern": "^[a-z`\"]*$"}, ""),
	leaf(object{"type": "string", "minLength": 1, "maxLength": 30}, "8.0"),
	leaf(object{"type": "string", "enum": []any{"", "*", "<=", "5.7", "57", "a;b", "on", "Replace"}}, "5.7"),
	leaf(object{"type": "string", "format": "uuid"}, nil),
	leaf(object{"type": "bool"}, true),
	leaf(object{"type": "boolean"}, false),
	leaf(object{"type": "int32"}, -1),
	leaf(object{"type": "int32", "minimum": 0, "maximum": 10, "exclusiveMaximum": true}, 0),
	leaf(object{"type": "int32", "enum": []any{-1, 0, 1}}, 1),
	leaf(object{"type": "int64"}, int64(9007199254740993)),
	leaf(object{"type": "integer", "multipleOf": 5}, 10),
	leaf(object{"type": "integer", "minimum": 0, "maximum": 65535, "go": object{"type": "uint16"}}, 80),
	leaf(object{"type": "float64", "minimum": -0.5}, 1.5),
	leaf(object{"type": "number"}, 2),
	leaf(object{"type": "bytes"}, "aGk="),
	leaf(object{"type": "time"}, "2024-02-29T12:00:00Z"),
	leaf(object{"type": "duration"}, "1h30m"),
	leaf(object{"type": "quantity"}, "1000m"),
	leaf(object{"type": "quantity"}, 2),
	leaf(object{"type": "duration", "minimum": "1s", "maximum": "2h", "exclusiveMaximum": true}, "90m"),
	leaf(object{"type": "quantity", "minimum": "1m"}, 2),
	leaf(object{"type": "string", "deprecated": "Use `another` */ field."}, "old"),
	leaf(object{"type": "conditions", "known": object{"Ready": object{"reasons": []any{"Done"}}}}, []any{}),
	leaf(object{"type": "corev1.HTTPGetAction", "partial": true}, object{"httpHeaders": []any{object{}}}),
	leaf(object{
		"union":      object{"discriminator": "kind", "members": object{"A": "a", "It's": "a", "B": "b", "None": nil}},
		"properties": object{"kind": object{"type": "string", "required": true}, "a": "list<string>", "b": "any"},
	}, object{"kind": "A", "a": []any{}}),
	leaf(object{"type": "intOrString"}, "50%"),
	leaf(object{"type": "intOrString"}, 0),
	leaf(object{
		"x-kubernetes-int-or-string": true, "anyOf": []any{object{"type": "integer"}, object{"type": "string"}},
	}, int64(5000000000)),
	leaf(object{"type": "set<string>", "maxItems": 5}, []any{"a"}),
	leaf(object{"type": "list<list<int32>>"}, []any{[]any{}, []any{0}}),
	leaf(object{"type": "map<list<string>>"}, object{"a": []any{}}),
	leaf(object{"type": "map<string>"}, object{}),
	leaf(object{"type": "conditions"}, []any{}),
	leaf(object{"type": "object"}, object{}),
	leaf(object{"type": "object", "x-kubernetes-preserve-unknown-fields": true}, object{"a": []any{1, "b"}}),
	leaf(object{"type": "object", "additionalProperties": true}, nil),
	leaf(object{"type": "object", "embeddedResource": true, "preserveUnknownFields": true}, nil),
	leaf(object{"embeddedResource": true, "properties": object{"spec": "string"}}, nil),
	leaf(object{"type": "metav1.LabelSelector"}, object{"matchLabels": object{"a": "b"}}),
	leaf(object{"type": "metav1.ObjectMeta"}, nil),
	leaf(object{"type": "corev1.LocalObjectReference"}, object{"name": "a"}),
	leaf(object{"type": "list<corev1.ContainerPort>", "maxItems": 3}, []any{object{"containerPort": 80}}),
	leaf(object{"type": "corev1.Protocol", "enum": []any{"TCP", "UDP"}}, "UDP"),
	{schema: object{"type": "any"}, sample: false},
	{schema: object{"type": "map<any>"}, sample: object{"a": 1}},
}
