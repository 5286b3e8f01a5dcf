package diag

// Errors in reading input.
var (
	Syntax = Define(AreaError, "yaml-syntax", "The file is not valid YAML or JSON.",
		"Indent with spaces, and quote text that holds ': ' or ' #' or starts with a symbol. Inside {…} and […], "+
			"also quote text that holds a comma or a bracket.")
	DuplicateKey = Define(AreaError, "duplicate-key", "A mapping states one key twice.",
		"Most YAML readers silently keep the last value. Remove one of the two keys. The short name and the "+
			"x-kubernetes-* name of a key count as the same key.")
	UnknownKey = Define(AreaError, "unknown-key", "A key is not part of the spec format.",
		"An ignored key would be a constraint that is silently not enforced. Keys are case-sensitive. The fields "+
			"of an object go under `properties`.")
	MissingKey = Define(AreaError, "missing-key", "A key that is needed here is absent.",
		"Add the key that the message names.")
	InvalidValue = Define(AreaError, "invalid-value", "A value does not have the form that its key takes.",
		"The message says what is expected. Defaults, examples and enum values must have the type of their schema.")
	FormatVersion = Define(AreaError, "format-version",
		"The spec's format version is missing or not known to this release.",
		"A spec starts with `kindsmith: v1`. A later format needs a later kindsmith.")
	Include = Define(AreaError, "include", "A file that the spec names cannot be read.",
		"Paths are relative to the file that names them. An `include` pattern must match at least one file.")
	Limit = Define(AreaError, "limit", "The input exceeds one of kindsmith's limits.",
		"kindsmith limits file size, nesting, alias expansion and the size of an expanded schema. The limits are far "+
			"above what an API server stores. Look for types or aliases that repeat each other at every level.")
)

// Errors in what a spec declares.
var (
	UnknownType = Define(AreaError, "unknown-type", "A type is neither built in nor declared.",
		"Declare it under `types`, or name its Go package under `imports`. Collections are written list<T>, "+
			"set<T> and map<T>.")
	Duplicate = Define(AreaError, "duplicate", "One thing is declared twice.",
		"Kinds and types must be unique within a version. Properties must be unique within an object and the types "+
			"that it embeds. Plurals, singulars and short names must be unique within a group.")
	Conflict = Define(AreaError, "conflict", "Two parts of the spec contradict each other.",
		"Names, scope, labels, annotations and conversion apply to all versions of a kind. State each in one "+
			"version, or give it the same value everywhere. The message shows the other place.")
	InvalidName = Define(AreaError, "invalid-name",
		"A group, version, kind, type or property has a name that cannot be used.",
		"A group is a domain of your own, with a dot. A version is a lower-case word such as v1beta1. A "+
			"property's name must fit in a Go JSON tag, which excludes commas, quotes and backslashes.")
	NameClash = Define(AreaError, "name-clash", "Two things would get the same Go name.",
		"kindsmith never numbers names, so that adding a field renames nothing. Rename one with `go: {name}`, "+
			"`go: {typeName}` or `go: {enumNames}`; the CRD stays as it is.")
	Cycle = Define(AreaError, "cycle", "Types, versions or packages refer to each other in a circle.",
		"A CRD cannot be recursive: give a recursive type `maxDepth`. Go packages cannot import each other: move "+
			"what they share to a package of its own.")
	GoType = Define(AreaError, "go-type", "A Go type cannot be loaded, described or copied.",
		"Your module must be able to import the package, so run `go get` for it. The type must be exported and have "+
			"JSON tags. A type with hidden references needs a DeepCopyInto method. A type with its own JSON form "+
			"needs a +kubebuilder:validation:Type marker, or a schema in the spec with `go: {type}`.")
	Module = Define(AreaError, "module", "The import path of a generated package is unknown.",
		"It comes from the nearest go.mod. Run `go mod init`, or state the import path of the spec's directory as "+
			"`output.module`.")
	OutputPath = Define(AreaError, "output-path", "An output path is not usable.",
		"Output paths are relative to the spec, each package needs a directory of its own, and a package stays "+
			"inside its module.")
	Immutable = Define(AreaError, "immutable", "CEL cannot keep this field unchanged.",
		"The server pairs old and new values only through objects, maps and list maps. CEL also cannot see untyped "+
			"values or fields with some names, and it cannot compare undeclared fields. The hint says what to mark instead.")
	Gate = Define(AreaError, "gate", "A gate is not declared, or stands where it cannot work.",
		"Declare each gate under `gates` in the first document. `gate` goes on a property, a kind, a version's "+
			"document or a validation rule, and `with` may change only what the Go code does not depend on. Two gates "+
			"must not give one key values that contradict each other.")
	Union = Define(AreaError, "union", "A union names something other than optional properties of its object.",
		"The members of exactlyOneOf, atMostOneOf and atLeastOneOf must be distinct properties that are not required.")
	Storage = Define(AreaError, "storage-version", "A kind does not have exactly one storage version.",
		"If a kind has several versions, exactly one must say `storage: true`. `extends` does not inherit that key.")
	CRDRefused = Define(AreaError, "crd-invalid", "The API server would refuse the CRD.",
		"The message comes from the server's own validation code, mapped to the line of the spec that causes it.")
	CELCost = Define(AreaError, "cel-cost", "A CEL rule may cost more than the server allows.",
		"The server assumes that every unbounded list, map and string fills a whole request. Add maxItems, "+
			"maxProperties or maxLength to the fields that the hint names.")
	NeedsRelease = Define(AreaError, "needs-release", "A CEL rule does not compile on the target release.",
		"A server compiles new rules with the libraries of the release before its own. Rewrite the rule, or raise "+
			"`kubernetes` to the release that the message names.")
)

// Errors between versions.
var (
	Extends = Define(AreaError, "extends", "`extends` does not name another version of the group.",
		"`extends` must name a version that this spec declares. All documents of one version must agree on which "+
			"version they extend.")
	Moved = Define(AreaError, "moved", "A `moved` or `computed` path is wrong.",
		"In `moved`, the left path must be a field of the neighbouring version, and the right path a field of this "+
			"version. [*] steps into a list or map, and a field cannot move out of its entry.")
	ConversionMissing = Define(AreaError, "conversion-missing", "Versions differ, and the kind states no conversion.",
		"Without a webhook the server drops the fields that a version lacks. Add `conversion: {service: "+
			"namespace/name}`, or accept the loss with `conversion: {strategy: None}`.")
	Hook = Define(AreaError, "conversion-hook", "A conversion needs a function that you write.",
		"kindsmith cannot work out how to convert a field that changes its type or is `computed`. Write the function "+
			"that the hint shows, in a file of your own in the conversion package.")
)

// Errors in writing output.
var (
	Template = Define(AreaError, "template", "A template does not parse, fails, or gives invalid Go.",
		"Nothing is written while a template fails. To compare yours with the built-in templates, run `kindsmith "+
			"templates DIR`.")
	NotOwned = Define(AreaError, "not-owned", "An output file exists and was not generated from this spec.",
		"kindsmith replaces only files whose first line names this spec. Delete or move the file, or change the "+
			"output directory.")
	FieldNumbers = Define(AreaError, "field-numbers", "The file of protobuf field numbers is missing or damaged.",
		"Stored objects and clients depend on these numbers, so restore the file from version control. If a merge has "+
			"given two properties one number, keep the line that has been released and delete the other.")
	Drift = Define(AreaError, "drift", "A generated file is changed, missing or stale.",
		"Run `kindsmith generate` and commit the result.")
)

// Warnings about what the server accepts but is probably a mistake.
var (
	UnknownPath = Define(AreaWarning, "unknown-path", "A path or name refers to no field of the schema.",
		"The server accepts the CRD, but a column stays empty, scaling fails, or a required field can never be set.")
	Unsatisfiable = Define(AreaWarning, "unsatisfiable",
		"A constraint refuses every value, or an enum value can never match.",
		"The server installs such a CRD and then refuses the objects. Bounds and enum values must have the type of "+
			"their field, and a minimum must not be above its maximum.")
	InertKeyword = Define(AreaWarning, "inert-keyword",
		"A keyword is for another type, or is overruled, and has no effect.",
		"`items` is for a list, `additionalProperties` for a map and `properties` for an object. The server accepts "+
			"these keywords on any other type, but checks nothing with them.")
	LostZero = Define(AreaWarning, "lost-zero", "A default replaces a value that Go cannot tell from unset.",
		"With `pointer: false`, Go leaves false, 0 and \"\" out of the JSON, and the server replaces them with the "+
			"default. With `nullable`, the same happens to null. Keep the pointer, or remove `nullable` or the "+
			"default.")
	InertDefault = Define(AreaWarning, "inert-default", "A default has no effect while its optional parent is absent.",
		"The server fills in the defaults of an object's fields only when the object is present. Give the parent "+
			"`default: {}`, or waive this warning if an absent parent has a meaning of its own.")
	Canonical = Define(AreaWarning, "canonical-form",
		"A value is checked as text, and Go may write it in another form.",
		"Go writes 4h as 4h0m0s and 1000m as 1, so a controller's update can be refused. Constrain the value with "+
			"a CEL rule instead.")
	IgnoredByRelease = Define(AreaWarning, "ignored-by-release", "The target release drops or ignores a key.",
		"The CRD installs there, and the key has no effect. Raise `kubernetes`, or waive the warning if older "+
			"clusters can do without it.")
	GoLoss = Define(AreaWarning, "go-loss", "The Go type does not do all that the schema says.",
		"A type from another package cannot keep unknown fields, and Go cannot default inside a value that it "+
			"holds as raw JSON or as another type. Declare the type in the spec.")
	PrunedMetadata = Define(AreaWarning, "pruned-metadata",
		"A nested `metadata` object has no properties, so the server empties it.",
		"Use metav1.ObjectMeta, which declares name, namespace, labels, annotations and finalizers.")
	PrunedObject = Define(AreaWarning, "pruned-object", "An object has no properties, so the server empties it.",
		"The server keeps only the fields that a schema declares. Write `preserveUnknownFields: true` for free content, "+
			"or `properties: {}` for an object that is meant to be empty.")
	HiddenProperty = Define(AreaWarning, "hidden-property",
		"A property hides an embedded property, and lacks some of its keys.",
		"Only the schema of the nearer property counts, just as only its Go field does. The server still requires "+
			"the property if the embedded one is required. Repeat the missing keys on the nearer property, or remove "+
			"one of the two.")
	ImmutableStatus = Define(AreaWarning, "immutable-status",
		"A type with an immutable field is used in the status and elsewhere.",
		"In a status, an immutable field can be set once. A shared type has one set of rules, so the field can be set "+
			"only together with the object around it. Give the status a type of its own.")
	ImmutableVersion = Define(AreaWarning, "immutable-version", "An immutable field is not so in another served version.",
		"The server runs only the rules of the version that a request names. Make the field immutable in each served "+
			"version, or waive this warning while clients of the other version still have to change it.")
	LossyConversion = Define(AreaWarning, "conversion-none", "Versions differ and are not converted.",
		"With strategy None the server only rewrites apiVersion and prunes what the other version lacks.")
	LikelyRename = Define(AreaWarning, "likely-rename", "A field seems to be renamed, and has no entry in `moved`.",
		"A version removes a field, and adds a field with the same type and a similar name. Unless `moved` pairs the "+
			"two, an object that is written in one version has no value for the field in the other.")
	UnconvertedValue = Define(AreaWarning, "unconverted-value",
		"An older version allows enum values that a newer one refuses.",
		"Such a value appears unchanged in the newer version. To say what each value becomes, add an entry with "+
			"`values` to `moved`.")
	UnguardedField = Define(AreaWarning, "unguarded-field", "A CEL rule reads an optional field without `has`.",
		"Reading a field that is not set is an error, so the rule refuses every object without it. "+
			"Start the rule with `!has(self.field) ||`, or make the field required.")
	UnknownLiteral = Define(AreaWarning, "unknown-literal",
		"A CEL rule compares an enum with a value that it does not have.",
		"The comparison always gives the same result. The value is probably misspelt, or was removed from the enum.")
	IntOrStringCall = Define(AreaWarning, "int-or-string-call",
		"A CEL rule treats an int-or-string as one of its two types.",
		"The rule fails for a value of the other type. Pass it through `string()`, or test `type()` first.")
	ListKind = Define(AreaWarning, "kind-list", "A kind is named List.",
		"kubectl takes such an object for a list of other objects, and cannot create it.")
	UnsetReplicas = Advisory(Define(AreaWarning, "unset-replicas",
		"The scale subresource reads a field that may be unset.",
		"While the field is unset, the server answers with an error, and autoscalers stop. This warning does not "+
			"fail --strict."))
	CRDSize = Define(AreaWarning, "crd-size", "A CRD is too large for client-side apply.",
		"`kubectl apply` keeps a copy in an annotation of at most 256 KiB. Put "+
			"`descriptions: false` on the largest subtrees, or apply with --server-side.")
	CABundle = Define(AreaWarning, "ca-bundle", "A conversion webhook's caBundle holds no certificate.",
		"From Kubernetes 1.31 on, such a CRD is not established. Leave the key out where a CA injector fills it in.")
	OldDependency = Define(AreaWarning, "old-dependency",
		"The module's Go or one of its libraries is older than generated code needs.",
		"Older releases ignore the JSON option omitzero, so an unset list or struct is sent as null or {}. "+
			"The validation package and the fake client also need libraries in the release that goes with apimachinery.")
	NothingRemoved = Define(AreaWarning, "nothing-removed",
		"A null removes something that the extended version does not have.",
		"The name is probably misspelled, and the field that was meant is still there.")
	UnusedWaiver = Define(AreaError, "unused-waiver", "A waiver matches no finding.",
		"Remove the waiver, so that it cannot hide a later finding. This is a warning, and you cannot waive it.")
)

// advisory has the codes of findings that a spec which is right may have too.
var advisory = map[Code]bool{}

// Advisory keeps the warnings of a code from failing a strict run. It returns the code.
func Advisory(code Code) Code {
	advisory[code] = true
	return code
}

// IsAdvisory reports whether a diagnostic never fails a run.
func (d Diagnostic) IsAdvisory() bool { return d.Severity == Warning && advisory[d.Code] }
