package breaking

import "strings"

// edit is a spec before and after a change.
type edit struct {
	before, after string
	// earlier, if set, is the spec of an older commit. Only the CRDs are compared then.
	earlier string
}

// The helpers below write both specs from one text, in which «old|new» marks what changes.
func whole(text string) edit {
	return edit{before: marked.ReplaceAllString(text, "$1"), after: marked.ReplaceAllString(text, "$2")}
}

const head = "kindsmith: v1\ngroup: example.com\nversion: v1\n"

// kind changes the keys of the kind Box.
func kind(keys string) edit { return whole(head + "kinds:\n  Box: {" + keys + "}\n") }

// object changes the keys of Box's spec.
func object(keys string) edit { return kind("spec: {" + keys + "}") }

// field changes the field spec.a.
func field(schema string) edit { return object("properties: {a: " + schema + "}") }

// typed changes the fields of Box's spec, and the named types.
func typed(properties, types string) edit {
	return whole(head + "kinds:\n  Box: {spec: {properties: {" + properties + "}}}\ntypes: {" + types + "}\n")
}

// versions changes the documents that follow a stored v1 of Box.
func versions(first string, later ...string) edit {
	return whole(head + "kinds: {Box: {spec: {properties: {a: string}}, " + first + "}}\n" + strings.Join(later, ""))
}

func v2(keys string) string {
	return "---\ngroup: example.com\nversion: v2\nextends: v1\nkinds: {Box: {" + keys + "}}\n"
}

// retired removes a v2 that is neither served nor stored. The arguments are the keys of v1 and v2 in an older commit.
func retired(first, second string) edit {
	e := versions("storage: true", "«"+v2("served: false")+"|»")
	e.earlier = versions(first, v2(second)).before
	return e
}

const (
	scalable  = "spec: {properties: {a: int32, b: int32}}, status: {properties: {n: int32, s: string}}"
	three     = "properties: {a: string, b: string, c: string}"
	converted = "storage: true, conversion: {service: a/b}"
	// grown has the new field c.
	grown = "properties: {a: string, b: string«|, c: string»}"
)

// cases has, for each rule, changes that give its finding and no other, and near misses that give none.
var cases = map[*rule]struct{ fire, pass []edit }{
	kindRemoved: {
		fire: []edit{
			whole(head + "kinds: {Box: {}«, Bag: {spec: {properties: {a: {type: string, enum: [A]}}}}|»}"),
			whole("kindsmith: v1\ngroup: «a|b».example.com\nversion: v1\nkinds: {Box: {}}"),
		},
		pass: []edit{whole(head + "kinds: {Box: {}«|, Bag: {}»}")},
	},
	versionRemoved: {
		fire: []edit{versions("storage: true", "«"+v2("")+"|»"), versions("storage: true", v2("served: «true|false»"))},
		pass: []edit{
			versions("storage: true", "«|"+v2("")+"»"), versions("storage: true", v2("served: «false|true»")),
			versions("storage: true«|, deprecated: true»", v2("")),
		},
	},
	storedVersionRemoved: {
		fire: []edit{versions("storage: «false|true»", "«"+v2("storage: true")+"|»")},
		pass: []edit{versions("storage: «true|false»", v2("storage: «false|true»"))},
	},
	onceStoredVersionRemoved: {
		fire: []edit{retired("storage: false", "storage: true")},
		pass: []edit{retired("storage: true", "")},
	},
	storageLosesData: {
		fire: []edit{
			versions("storage: «true|false», conversion: {strategy: None}",
				v2("storage: «false|true», spec: {properties: {a: null, b: string}}")),
			versions("storage: «true|false», conversion: {strategy: None}",
				v2("storage: «false|true», spec: {properties: {a: bool}}")),
		},
		pass: []edit{
			versions("storage: «true|false», conversion: {strategy: None}",
				v2("storage: «false|true», spec: {properties: {b: string}}")),
			versions("storage: «true|false», conversion: {service: a/b}",
				v2("storage: «false|true», spec: {properties: {a: null}}")),
		},
	},
	scopeChanged: {fire: []edit{kind("«|scope: Cluster»")}, pass: []edit{kind("«|scope: Namespaced»")}},
	namesChanged: {
		fire: []edit{
			kind("«|plural: boxen»"),
			kind("«|singular: crate»"),
			kind("«|listKind: Boxes»"),
			whole(head + "kinds: {«Box|Bag»: {plural: boxes}}"),
		},
		pass: []edit{
			kind("«|plural: boxes, singular: box, listKind: BoxList»"), kind("«|labels: {a: b}, annotations: {c: d}»"),
		},
	},
	shortNameRemoved: {
		fire: []edit{kind("shortNames: [bx«, b|»]")}, pass: []edit{kind("shortNames: [«b, bx|bx, bo, b»]")},
	},
	categoryRemoved: {fire: []edit{kind("«categories: [all]|»")}, pass: []edit{kind("«|categories: [all]»")}},
	conversionRemoved: {
		fire: []edit{versions("storage: true«, conversion: {service: a/b}|»", v2(""))},
		pass: []edit{
			versions("storage: true, conversion: {service: «a/b|c/d»}", v2("")),
			versions("storage: true«|, conversion: {service: a/b}»", v2("")),
		},
	},
	moveChanged: {
		fire: []edit{
			versions(converted, v2("«moved: {spec.a: spec.b}, |»spec: {properties: {a: null, b: string}}")),
			versions(converted, v2("«|moved: {spec.a: spec.b}, »spec: {properties: {a: null, b: string}}")),
			versions(converted, v2("moved: {spec.a: spec.«b|c»}, spec: {properties: {a: null, b: string, c: string}}")),
		},
		pass: []edit{
			versions(converted, v2("moved: {«spec.a|'.spec[\"a\"]'»: spec.b}, spec: {properties: {a: null, b: string}}")),
			versions(converted, v2("«|moved: {spec.a: spec.b}, »spec: {properties: {a: null, c: string«|, b: string»}}")),
		},
	},
	subresourceRemoved: {
		fire: []edit{
			kind(scalable + "«, subresources: {status: {}}|»"),
			kind(scalable + ", subresources: {status: {}" +
				"«, scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.n}|»}"),
		},
		pass: []edit{
			kind(scalable + "«|, subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.n}}»"),
		},
	},
	scaleChanged: {
		fire: []edit{
			kind(scalable + ", subresources: {scale: {specReplicasPath: .spec.«a|b», statusReplicasPath: .status.n}}"),
		},
		pass: []edit{
			kind(scalable + ", subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.n" +
				"«|, labelSelectorPath: .status.s»}}"),
		},
	},
	statusSplit: {
		fire: []edit{kind(scalable + "«|, subresources: {status: {}}»")},
		pass: []edit{kind("«|status: {properties: {n: int32}}, subresources: {status: {}}»")},
	},
	selectableFieldRemoved: {
		fire: []edit{kind(scalable + ", selectableFields: [.spec.a«, .spec.b|»]")},
		pass: []edit{
			kind(scalable + ", selectableFields: [«|.spec.b, ».spec.a]"),
			kind(scalable + "«, printerColumns: [{name: A, jsonPath: .spec.a}]|»"),
		},
	},
	fieldRemoved: {
		fire: []edit{
			object("properties: {a: string«, b: {properties: {c: {type: string, enum: [A]}}}|»}"),
			object("properties: {«a|b»: string}"),
			typed("a: list<map<T>>", "T: {properties: {x: string«, y: U|»}}«, U: {properties: {z: bool}}|»"),
			kind("spec: {properties: {a: string}}«, status: {properties: {a: string}}|»"),
		},
		pass: []edit{
			object("properties: {«a: string, b: bool|b: bool, a: string»}"),
			object("properties: {a: string«|, b: {properties: {c: {type: string, required: true}}}, " +
				"d: {type: int32, default: 1}»}"),
			field("{type: string, description: «Old|New», title: «a|b», example: «a|b»}"),
		},
	},
	typeChanged: {
		fire: []edit{
			field("«string|int32»"),
			field("list<«string|bool»>"),
			field("map<«string|bool»>"),
			field("«int32|intOrString»"),
			field("«any|string»"),
			field("«map<string>|{properties: {x: string}}»"), field("{type: «string, enum: [A]|bool»}"),
			typed("a: T", "T: «string|bool»"),
		},
		pass: []edit{field("«bool|boolean»"), field("«list<string>|{type: array, items: string}»")},
	},
	formatChanged: {
		fire: []edit{
			field("«int64|int32»"),
			field("«int32|int64»"),
			field("«string|time»"),
			field("{type: string, format: «uri|email»}"),
		},
		pass: []edit{
			field("«integer|int64»"), field("«float64|number»"),
			field("{type: integer, format: «int32|int64», minimum: 0, maximum: 9, go: {type: int64}}"),
		},
	},
	requiredAdded: {
		fire: []edit{
			field("{type: string«|, required: true»}"), object(three + "«|, required: [b]»"),
			object("properties: {a: string«|, b: {type: string, required: true}»}"),
			kind("spec: {" + three + "«|, required: true»}"), field("{type: string, default: x«|, required: true»}"),
		},
		pass: []edit{
			object("properties: {a: {type: string«, required: true|»}}«|, required: [a]»"),
			field("{type: list<string>«, required: true|»}"),
		},
	},
	guardsAdded: {
		fire: []edit{whole(head + "«|#»guards: false\nkinds: {Box: {spec: {properties: {a: int32, b: time}}}}\n")},
		pass: []edit{whole(head + "«#|»guards: false\nkinds: {Box: {spec: {properties: {a: int32}}}}\n")},
	},
	boundTightened: {
		fire: []edit{
			field("{type: int32, maximum: «5|4»}"),
			field("{type: int32, minimum: «-2|-1»}"),
			field("{type: int32«|, minimum: 0»}"),
			field("{type: number, maximum: 5«|, exclusiveMaximum: true»}"),
			field("{type: int32, minimum: 0«|, exclusiveMinimum: true»}"),
			field("{type: int32, multipleOf: «2|4»}"), field("{type: number«|, multipleOf: 1»}"),
			field("{type: string«|, maxLength: 9»}"),
			field("{type: string«|, minLength: 1»}"),
			field("{type: string«|, maxLength: 0»}"),
			field("{type: list<string>, maxItems: «2|1»}"), field("{type: list<string>, minItems: «1|2»}"),
			field("{type: map<string>, maxProperties: «2|1»}"), field("{type: map<string>«|, minProperties: 1»}"),
			field("{type: map<list<string>>, additionalProperties: {items: {maxLength: «2|1»}}}"),
			kind("«|properties: {metadata: {properties: {name: {type: string, maxLength: 9}}}}»"),
			field("{type: string, enum: [a, abc]«|, maxLength: 2»}"),
			field("{type: int32, enum: [2, 1]«|, minimum: 1, exclusiveMinimum: true»}"),
			field("{type: int32«|, maximum: 2147483646»}"),
			object("maxProperties: 1, properties: {a: string«|, b: {type: bool, default: true}»}"),
		},
		pass: []edit{
			field("{type: int32, maximum: «4|5», minimum: «1|0»}"),
			field("{type: int32«, maximum: 5|»}"),
			field("{type: string«|, minLength: 0»}"),
			field("{type: int32, «maximum: 4|maximum: 5, exclusiveMaximum: true»}"),
			field("{type: int32, «minimum: -1, exclusiveMinimum: true|minimum: 0»}"),
			field("{type: number, maximum: 5«, exclusiveMaximum: true|»}"),
			field("{type: number, multipleOf: «0.3|0.1»}"),
			field("{type: int32«|, multipleOf: 1»}"),
			kind("«properties: {metadata: {properties: {name: {type: string, maxLength: 9}}}}|»"),
			field("{type: string, enum: [a, äbc]«|, minLength: 1, maxLength: 3»}"),
			field("{type: int32, enum: [2, 1]«|, minimum: 1, maximum: 2»}"),
			field("{type: int32«|, maximum: 2147483647»}"),
			object("maxProperties: 2, properties: {a: string«|, b: {type: bool, default: true}»}"),
		},
	},
	patternChanged: {
		fire: []edit{
			field("{type: string«|, pattern: a»}"),
			field("{type: string, pattern: «a|b»}"),
			field("{type: string, enum: [a, b]«|, pattern: a»}"),
		},
		pass: []edit{
			field("{type: string, enum: [a, ab]«|, pattern: a»}"),
			field("{type: string«, pattern: a|»}"),
			field(`{type: string, pattern: '^«[0-9]|\d»+$'}`),
		},
	},
	enumNarrowed: {
		fire: []edit{
			field("{type: string, enum: [A«, B|»]}"),
			field("{type: string«|, enum: [A]»}"),
			typed("a: list<T>", "T: {type: int32, enum: [1«, 2|»]}"),
		},
		pass: []edit{field("{type: string, enum: [«A, B|B, A»]}")},
	},
	enumWidened: {
		fire: []edit{field("{type: string, enum: [A«|, B»]}")},
		pass: []edit{object("properties: {a: string«|, b: {type: string, enum: [A]}»}")},
	},
	defaultAdded: {
		fire: []edit{
			field("{type: bool«|, default: false»}"),
			field("{" + three + "«|, default: {}»}"),
			field("{type: list<string>«|, default: []»}"),
		},
		pass: []edit{object("properties: {a: string«|, b: {type: bool, default: false}»}")},
	},
	defaultChanged: {
		fire: []edit{field("{type: int64, default: «9007199254740992|9007199254740993»}")},
		pass: []edit{
			field("{type: number, default: «1|1.0»}"), field("{type: map<int32>, default: {«a: 1, b: 2|b: 2, a: 1»}}"),
		},
	},
	defaultRemoved: {
		fire: []edit{field("{type: int32«, default: 0|»}"), field("{type: string, required: true«, default: x|»}")},
		pass: []edit{typed("a: {type: T«, default: x|»}", "T: {type: string«|, default: x»}")},
	},
	nullableRemoved: {
		fire: []edit{field("{type: string«, nullable: true|»}")},
		pass: []edit{field("{type: string«|, nullable: true»}"), field("{type: string«, nullable: false|»}")},
	},
	preserveRemoved: {
		fire: []edit{object(three + "«, preserveUnknownFields: true|»")},
		pass: []edit{object(three + "«|, preserveUnknownFields: true»")},
	},
	preservedFieldTyped: {
		fire: []edit{object(grown + ", preserveUnknownFields: true")},
		pass: []edit{object("properties: {a: string«|, b: any»}, preserveUnknownFields: true")},
	},
	listTypeChanged: {
		fire: []edit{
			field("«list|set»<string>"), field("«set|list»<string>"),
			typed("a: {type: list<T>, listMapKeys: [a«|, b»]}", "T: {"+three+", required: [a, b]}"),
		},
		pass: []edit{
			field("{type: list<string>«|, listType: atomic»}"),
			typed("a: {type: list<T>, listMapKeys: [«a, b|b, a»]}", "T: {"+three+", required: [a, b]}"),
		},
	},
	mapTypeChanged: {
		fire: []edit{field("{type: map<string>«|, mapType: atomic»}")},
		pass: []edit{field("{type: map<string>«|, mapType: granular»}")},
	},
	ruleAdded: {
		fire: []edit{
			field("{type: int32«|, validations: [self > 0]»}"), field("{type: int32, validations: [self > «0|1»]}"),
			field("{type: int32, validations: ['self > 0«| && self < 9»']}"),
			object(three + `, validations: ['!has(self.a) ¦¦ (has(self.b) && (self.b == "x"« ¦¦ self.b == "y"|»))']`),
			field("{type: int32, validations: ['!(self == 1«| ¦¦ self == 2»)']}"),
			field("{type: int32, validations: ['«|!»(self == 1)']}"),
			// The old rule ran only on updates.
			field("{type: int32, validations: ['self > 0« && self >= oldSelf|»']}"),
			field("{type: int32, validations: [{rule: 'self > 0 && oldSelf == oldSelf', optionalOldSelf: «false|true»}]}"),
			object(grown + "«|, validations: [has(self.c)]»"),
			object(three + "«|, validations: ['!has(self.c) ¦¦ has(self.a)']»"),
			object(grown + "«|, validations: ['self.c == \"x\"']»"),
			object("properties: {a: string«|, c: {type: string, default: x}»}«|, validations: ['!has(self.c) ¦¦ has(self.a)']»"),
			// It fails where p is absent.
			object("properties: {p: {" + grown + "}}«|, validations: ['!has(self.p.c)']»"),
			object("properties: {a: string«|, c: any»}, preserveUnknownFields: true«|, validations: ['has(self.a)']»"),
		},
		pass: []edit{
			field("{type: int32«, validations: [self > 0]|»}"),
			field("{type: int32, validations: [{rule: self > 0, message: «old|new»}]}"),
			field("{type: int32, validations: [«self > 0, self < 9|self<9, (self > 0)»]}"),
			field("{type: int32, validations: [«'self > 0 && self < 9'|self < 9»]}"),
			field("{type: int32, validations: ['self > 0«| ¦¦ self == -1»']}"),
			object(three + `, validations: ['!has(self.a) ¦¦ (has(self.b) && (self.b == "x"«| ¦¦ self.b == "y"»))']`),
			field("{type: int32, validations: ['self < 0 ¦¦ !(self > 5 && !(self == 7«| ¦¦ self == 8»)«| && self < 99»)']}"),
			field("{type: int32, validations: [«'!(self == 1 ¦¦ self == 2)'|'!(self == 2)'»]}"),
			field("{type: int32, validations: [«self > 0, self < 9|'self == 20 ¦¦ self < 9 && self > 0'»]}"),
			field("{type: list<int32>, maxItems: 5, validations: ['self.all(x,«| »x > 0)']}"),
			object(grown + "«|, validations: ['!has(self.c) ¦¦ self.c == self.a']»"),
			object(grown + "«|, validations: ['has(self.c) ? self.c == self.a : true']»"),
			object("properties: {a: string«|, dry-run: bool»}«|, validations: ['!has(self.dry__dash__run) ¦¦ has(self.a)']»"),
			object("properties: {p: {" + grown + "}}«|, validations: ['!has(self.p) ¦¦ !has(self.p.c)']»"),
			object("properties: {a: string«|, b: {type: int32, validations: [self > 0]}»}"),
		},
	},
	unionAdded: {
		fire: []edit{
			object(three + "«|, exactlyOneOf: [a, b]»"),
			object(three + ", exactlyOneOf: [a, b«|, c»]"),
			object(three + ", atLeastOneOf: [a, b«, c|»]"),
			object(three + ", «atMostOneOf|exactlyOneOf»: [a, b]"), object(grown + "«|, exactlyOneOf: [a, c]»"),
			object(three + "«|, oneOf: [{required: [a]}, {required: [b]}]»"),
			object(three + ", anyOf: [{required: [a]}«, {required: [b]}|»]"),
			object(three + ", oneOf: [{required: [a]}, {required: [b]}«|, {required: [c]}»]"),
		},
		pass: []edit{
			object(grown + ", exactlyOneOf: [a, b«|, c»]"),
			object(grown + "«|, atMostOneOf: [a, c]»"),
			object(three + ", exactlyOneOf: [«a, b|b, a»]"),
			object(three + ", «exactlyOneOf|atMostOneOf»: [a, b]"),
			object(three + ", atLeastOneOf: [a, b«|, c»]"),
			object(three + ", atMostOneOf: [a, b«, c|»]"),
			object(three + ", anyOf: [{required: [a]}«|, {required: [b]}»]"),
			object(three + "«, oneOf: [{required: [a]}, {required: [b]}]|»"),
			object(grown + ", oneOf: [«|{required: [c]}, »{required: [a]}, " +
				"{not: {anyOf: [{required: [a]}«|, {required: [c]}»]}}]"),
		},
	},
	immutableAdded: {
		fire: []edit{
			field("{type: string«|, immutable: true»}"), field("{properties: {b: {type: duration«|, immutable: true»}}}"),
			field("{type: string«|, validations: [oldSelf==self]»}"),
		},
		pass: []edit{
			field("{type: string«, immutable: true|»}"),
			field("{immutable: true, properties: {b: {properties: {c: string«|, d: duration»}}, " +
				"e: {type: string«|, immutable: true»}}}"),
			object("properties: {a: {type: string, immutable: true}«|, b: {type: string, immutable: true}»}"),
			field("{properties: {b: string«|, c: {properties: {d: {type: string, immutable: true}}}»}}"),
			object("properties: {a: string«|, b: {type: string, default: x, immutable: true}»}, required: true"),
		},
	},
	unclassified: {
		fire: []edit{
			field("{type: object, preserveUnknownFields: true«|, embeddedResource: true»}"),
			object(three + "«|, not: {required: [a, b]}»"), field("{type: string«|, allOf: [{minLength: 1}]»}"),
			field("{type: string, not: {enum: [«|p, »q]}}"), field("{type: string, not: {minLength: «5|3»}}"),
			field("{type: string, not: {maxLength: 5«, enum: [p]|»}}"),
			object(three + ", not: {required: [a«, b|»]}"),
		},
		pass: []edit{
			field("{type: string, not: {enum: [«p, |»q]}}"), field("{type: string, not: {minLength: «3|5»}}"),
			field("{type: string, allOf: [{not: {not: {enum: [p«|, q»]}}}, {maxLength: «3|5»}]}"),
			object(three + ", not: {required: [a«|, b»], properties: {a: {enum: [p«, q|»]}}}"),
			field("{type: string, allOf: [{minLength: 1}«, {maxLength: 5}|»]}"),
			object(grown + "«|, not: {required: [a, c]}»"),
			field("{type: string«|, externalDocs: {url: 'https://example.com'}»}"),
		},
	},
	goRemoved: {
		fire: []edit{
			typed("a: string", "T: string«, U: {properties: {a: string}}|»"),
			typed("a: string", "T: {properties: {a: string«, b: string|»}}"),
			typed("a: «T|string»", "U: bool«, T: string|»"),
			typed("a: T", "T: {type: string«, go: {constants: {Extra: x}}|»}"),
			typed("a: T", "T: {«properties: {x: string}|embeds: [U]»}«|, U: {properties: {x: string}}»"),
			typed("a: T", "T: {«embeds: [U]|properties: {x: string}»}, U: {properties: {x: string}}"),
			whole(head + "«internal: true\n|»kinds: {Box: {}}"),
			whole(head + "«|go: {omit: [Kind]}\n»kinds: {Box: {}}"),
			versions("storage: true", "«"+v2("served: false")+"|»"),
		},
		pass: []edit{
			typed("a: string", "T: string«|, U: bool»"),
			typed("a: T", "T: {properties: {a: string}«|, embeds: [U]»}, U: {properties: {x: string}}"),
		},
	},
	goRenamed: {
		fire: []edit{
			field("{type: string«|, go: {name: B}»}"), field("{type: string, enum: [X, Y]«|, go: {typeName: B}»}"),
			field("{type: string, enum: [X]«|, go: {enumNames: {X: B}}»}"),
			typed("a: list<«T|U»>, b: «T|U»", "«T|U»: {properties: {x: string}}"),
			typed("a: string", "T: {type: string«|, go: {name: U}»}"),
			typed("a: «{properties: {x: string}}|T»", "U: bool«|, T: {properties: {x: string}}»"),
			typed("a: {embeds: [«T|U»]}", "«T|U»: {properties: {x: string}}"),
			versions("storage: true, conversion: {service: a/b}", v2("")+"«|go: {conversionPackage: convert}»"),
			whole(head + "«|output: {go: 'pkg/{version}'}\n»kinds: {Box: {}}"),
		},
		pass: []edit{
			typed("a: «T|U»", "«T|U»: {properties: {x: string}«|, go: {name: T}»}"),
			typed("a: «T|U»", "«|T: U, »«T|U»: {properties: {x: string}}"),
			typed("a: «{properties: {x: string}}|BoxSpecA»", "U: bool«|, BoxSpecA: {properties: {x: string}}»"),
		},
	},
	goOmitsEmpty: {
		fire: []edit{whole(head + "«|go: {omitEmpty: true}\n»kinds: {Box: {spec: {properties: {a: list<string>}}}}")},
		pass: []edit{
			whole(head + "«go: {omitEmpty: true}\n|»kinds: {Box: {spec: {properties: {a: list<string>}}}}"),
			whole(head + "«|go: {omitEmpty: true}\n»kinds: {Box: {spec: {properties: {a: string}}}}"),
		},
	},
	protobufChanged: {
		fire: []edit{whole(head + "output: {protobuf: «true|false»}\nkinds: {Box: {}}")},
		pass: []edit{
			whole(head + "output: {protobuf: «false|true»}\nkinds: {Box: {}}"),
			whole(head + "output: {protobuf: true}\nkinds: {Box: {spec: {" + grown + "}}}"),
		},
	},
	goRetyped: {
		fire: []edit{
			field("{type: string«, required: true|»}"),
			field("{type: string«|, go: {pointer: false}»}"),
			field("{type: int64, guards: false«|, go: {type: uint32}»}"),
			typed("a: list<«string|T»>", "T: string"),
			typed("a: «T|U»", "T: {properties: {x: string}}, U: {properties: {x: string}}"),
			typed("a: string", "T: «string|bool»"), typed("a: T", "T: {type: string, go: {constants: {Extra: «x|y»}}}"),
		},
		pass: []edit{
			object("required: true, properties: {a: {type: string«, required: true|, go: {pointer: false}»}}"),
			typed("a: «T|U»", "T: {properties: {x: string}}, U: T"),
			field("{type: corev1.Toleration, description: «a|b»}"),
		},
	},
}
