package spec

import "slices"

// The tables in this file and in schemakeys.go are the format. They feed the reader, its "did you mean",
// the JSON Schema for editors and the reference page.

// Document is one YAML document of a spec.
var Document = &Section{Name: "document", Keys: []Key{
	{
		Name: "kindsmith", Value: choice(FormatVersion),
		Doc: "The version of the spec format. The first document of the root file must state it.",
	},
	{
		Name: "include", Value: listOf(text),
		Doc: "More spec files to read, relative to this file. You can use patterns such as `apis/*.yaml`.",
	},
	{
		Name: "crds", Value: listOf(text),
		Doc: "Files and directories of plain CRDs, relative to the spec, which take the place of `kinds`. The spec " +
			"then holds only settings and waivers, and `generate` writes only the outputs that it names.",
	},
	{
		Name: "kubernetes", Value: Value{Form: ScalarForm},
		Doc: "The oldest Kubernetes release that the CRDs must work on, such as `\"1.30\"`. It goes in the " +
			"first document of the root file.",
	},
	{
		Name: "guards", Value: flag,
		Doc: "Guards refuse values that Go cannot decode, and `false` leaves them out of this document's schemas. " +
			"In a first document that has no group, `false` applies to the whole spec.",
	},
	{
		Name: "gates", Value: mapOf(text),
		Doc: "The feature gates of the API, as a map from name to description. It goes in the first document of the " +
			"root file.",
	},
	{
		Name: "gate", Value: text,
		Doc: "The name of a gate. This version is only in the sets of CRDs that turn the gate on.",
	},
	{
		Name: "output", Value: object(Output),
		Doc: "Which files to generate, and where they go. It goes in the first document of the root file.",
	},
	{
		Name: "check", Value: object(Check),
		Doc: "Settings for the commands `lint`, `test` and `check`. It goes in the first document of the root file.",
	},
	{
		Name: "waive", Value: waiver,
		Doc: "The codes of the warnings, lint findings and breaking changes to accept in the whole spec. Write a " +
			"list, or a map from each code to your reason.",
	},
	{Name: "group", Value: text, Doc: "The API group, such as `database.example.com`."},
	{Name: "version", Value: text, Doc: "The version, such as `v1beta1`. Each group and version is one Go package."},
	{Name: "description", Value: text, Doc: "The comment of the Go package."},
	{
		Name: "extends", Value: text,
		Doc: "Another version of this group to start from. This document is applied to that version's kinds and " +
			"types as a JSON merge patch.",
	},
	{
		Name: "internal", Value: flag,
		Doc: "`true` also generates the group's `__internal` types from this version, for an aggregated API server.",
	},
	{
		Name: "imports", Value: mapOf(text),
		Doc: "Go packages whose types the spec uses, as a map from alias to import path. Refer to a type as " +
			"`alias.Type`.",
	},
	{Name: "go", Value: object(DocumentGo), Doc: "Overrides for the Go package."},
	{Name: "kinds", Value: mapOf(Value{Form: KindForm}), Doc: "The kinds of this version, by name."},
	{Name: "types", Value: mapOf(schema), Doc: "The named types of this version."},
}}

// Output is the `output` block.
var Output = &Section{Name: "output", Keys: []Key{
	{
		Name: "go", Value: text,
		Doc: "The directory of each Go package. `{group}` stands for the first label of the group. Default: " +
			"`api/{group}/{version}`.",
	},
	{
		Name: "crd", Value: either(flag, text, object(CRDSet), listOf(either(text, object(CRDSet)))),
		Doc: "Where the CRDs go. Write a path, a set of CRDs, or a list of paths and sets. `false` writes no CRDs. " +
			"Default: `config/crd/bases`.",
	},
	{
		Name: "jsonSchemas", Value: text,
		Doc: "A directory for a JSON Schema of each kind and version, for editors and kubeconform.",
	},
	{
		Name: "openapi", Value: text,
		Doc: "A `.json` or `.yaml` file for an OpenAPI document with named types, from which other tools generate clients.",
	},
	{
		Name: "apiserver", Value: either(text, object(APIServer)),
		Doc: "A directory for an aggregated API server that serves the kinds.",
	},
	{
		Name: "client", Value: either(text, object(Client)),
		Doc: "A directory for typed clients and apply configurations.",
	},
	{
		Name: "validation", Value: text,
		Doc: "A directory for a Go package that validates objects as the API server does. Where another output needs " +
			"that package, it is written beside the install package by default.",
	},
	{
		Name: "fake", Value: text,
		Doc: "A directory for a fake controller-runtime client that treats the spec's kinds as the API server does.",
	},
	{
		Name: "embed", Value: flag,
		Doc: "`true` adds the function `CRDs()` to the install package. It returns the first set of CRDs.",
	},
	{
		Name: "codeGenerator", Value: flag,
		Doc: "Write `true` if you also run kube_codegen.sh. The files for deep copies and defaults then get names " +
			"that the script does not delete, and a kind has only the `+genclient` markers that the spec states.",
	},
	{
		Name: "protobuf", Value: flag,
		Doc: "`true` lets apimachinery's protobuf serializer encode every kind, and writes a .proto file for each " +
			"version. The field numbers are kept in a file beside the spec, which you commit.",
	},
	{
		Name: "module", Value: text,
		Doc: "The import path of the spec's directory. You need it only if there is no go.mod.",
	},
	{
		Name: "header", Value: text,
		Doc: "A file, such as a licence notice, whose text goes at the top of each Go file. The placeholder `YEAR` " +
			"is removed from the text.",
	},
	{Name: "docs", Value: text, Doc: "A directory for a Markdown API reference."},
	{Name: "samples", Value: text, Doc: "A directory for a minimal and a full sample of each kind and version."},
	{
		Name: "kustomization", Value: either(flag, text),
		Doc: "A directory for a kustomization.yaml that lists the CRDs below that directory. `true` puts the file " +
			"beside the CRDs.",
	},
	{Name: "templates", Value: text, Doc: "A directory of templates that replace or add to the built-in ones."},
}}

// CRDSet is an entry of `output.crd`.
var CRDSet = &Section{Name: "set of CRDs", Keys: []Key{
	{
		Name: "path", Needed: true, Value: text,
		Doc: "The directory for the CRDs. If the path ends in `.yaml` or `.yml`, all the CRDs go in that one file.",
	},
	{
		Name: "fileName", Value: text,
		Doc: "The name of each file. It can use `{group}`, `{plural}`, `{singular}` and `{kind}`. Default: " +
			"`{group}_{plural}.yaml`.",
	},
	{
		Name: "kinds", Value: listOf(text),
		Doc: "The kinds to write, in this order. Name each as `Kind` or `Kind.group`. Default: all kinds.",
	},
	{Name: "gates", Value: listOf(text), Doc: "The gates that are on in this set."},
	{Name: "labels", Value: mapOf(text), Doc: "Labels to add to each CRD."},
	{Name: "annotations", Value: mapOf(text), Doc: "Annotations to add to each CRD."},
	{
		Name: "descriptions", Value: flag,
		Doc: "`false` leaves out the descriptions of fields, which makes the CRDs much smaller.",
	},
	{
		Name: "maxDescriptionLength", Value: integer,
		Doc: "The length to which longer descriptions are cut, as with controller-gen's `maxDescLen`.",
	},
	{
		Name: "embeddedMetadata", Value: flag,
		Doc: "`false` gives a nested `metadata` object no properties, as controller-gen does by default. The API " +
			"server then drops the labels and all other content of that object.",
	},
	{
		Name: "conversion", Value: mapOf(json),
		Doc: "A map from kind to the conversion block that its CRD has in this set. A kind that is not listed gets " +
			"no conversion block. Write `{}` to leave the webhook out of this set, for example when kustomize adds " +
			"it.",
	},
	{Name: "header", Value: text, Doc: "Text, such as a licence notice, for a comment at the top of each file."},
	{
		Name: "style", Value: choice("controller-gen", "yq"),
		Doc: "The tool whose YAML layout the files follow. `yq` indents lists and does not fold long lines. Default: " +
			"`controller-gen`.",
	},
	{
		Name: "helm", Value: object(Helm),
		Doc: "Writes the files as templates of a Helm chart. The set's `labels` and `annotations` can then use " +
			"Helm's `{{ … }}`.",
	},
	{
		Name: "webhook", Value: object(SetWebhook),
		Doc: "Also writes the Service that the CRDs' conversion webhook is called through.",
	},
	{
		Name: "roles", Value: flag,
		Doc: "`true` also writes two ClusterRoles for each kind: one for its readers, and one for its writers.",
	},
}}

// SetWebhook is the `webhook` block of a set.
var SetWebhook = &Section{Name: "set's webhook block", Keys: []Key{
	{
		Name: "selector", Needed: true, Value: mapOf(text),
		Doc: "The labels of the pods that serve the webhook. With `helm`, the values can use Helm's `{{ … }}`.",
	},
	{
		Name: "targetPort", Value: either(integer, text),
		Doc: "The number or the name of the pods' port. With `helm`, it can use Helm's `{{ … }}`. Default: 9443.",
	},
	{
		Name: "certManager", Value: flag,
		Doc: "`true` also writes an Issuer and a Certificate for cert-manager, which then gives the API server the " +
			"CA. The pods find the certificate in a Secret that has the Service's name followed by `-tls`.",
	},
}}

// Client is the `output.client` block.
var Client = &Section{Name: "client block", Keys: []Key{
	{Name: "path", Needed: true, Value: text, Doc: "The directory for the client packages."},
	{
		Name: "only", Value: listOf(choice("applyconfiguration", "clientset", "listers", "informers")),
		Doc: "The parts to write. Any part that they import is written too. Default: all parts.",
	},
}}

// APIServer is the block form of `output.apiserver`.
var APIServer = &Section{Name: "apiserver block", Keys: []Key{
	{Name: "path", Needed: true, Value: text, Doc: "The directory for the server's package."},
	{
		Name: "service", Value: text,
		Doc: "The server's Service as `namespace/name`. Its ServiceAccount has the same name. Default: " +
			"`{group}-system/{group}-apiserver`, with the first label of the first group.",
	},
	{
		Name: "manifests", Value: text,
		Doc: "The file for the APIServices and the server's roles. Default: `config/apiserver/apiserver.yaml`.",
	},
}}

// Helm is the `helm` block of a set.
var Helm = &Section{Name: "helm block", Keys: []Key{
	{
		Name: "if", Value: text,
		Doc: "A Helm expression without its braces, such as `.Values.crds.enabled`. Helm installs the CRDs only when " +
			"it is true.",
	},
	{
		Name: "service", Value: text,
		Doc: "The conversion webhook's Service as `namespace/name` or `namespace/name:port`, in place of the one in " +
			"the spec. It can use Helm's `{{ … }}`.",
	},
	{
		Name: "caBundle", Value: text,
		Doc: "A Helm expression without its braces that gives the webhook's CA as PEM in base64, such as " +
			"`.Values.caBundle`. Unless that is empty, the chart does without cert-manager.",
	},
	{
		Name: "labels", Value: text,
		Doc: "A Helm expression without its braces that gives more labels as YAML, such as `include \"mysql.labels\" " +
			".`.",
	},
	{
		Name: "annotations", Value: text,
		Doc: "A Helm expression without its braces that gives more annotations as YAML, such as `toYaml " +
			".Values.crds.annotations`.",
	},
}}

// Check is the `check` block.
var Check = &Section{Name: "check", Keys: []Key{
	{Name: "enable", Value: listOf(text), Doc: "Lint rules to add to the default set, or `all`."},
	{Name: "disable", Value: listOf(text), Doc: "Lint rules to switch off, or `all`."},
	{
		Name: "resources", Value: listOf(text),
		Doc: "Files and directories of custom resources that `check` validates, relative to the spec.",
	},
	{
		Name: "tests", Value: listOf(text),
		Doc: "Files and directories of API tests that `check` and `test` run, relative to the spec.",
	},
	{
		Name: "alphaMayBreak", Value: flag,
		Doc: "`true` makes a breaking change to an alpha version a warning, even if its kind serves no later stage.",
	},
	{
		Name: "waivers", Value: listOf(object(Waiver)),
		Doc: "The findings to accept in the plain CRDs under `crds`, which have no place for `waive`.",
	},
}}

// Waiver is an entry of `check.waivers`.
var Waiver = &Section{Name: "waiver", Keys: []Key{
	{Name: "code", Needed: true, Value: text, Doc: "The code of the warning, lint finding or breaking change."},
	{Name: "kind", Needed: true, Value: text, Doc: "The kind, as `Kind` or `Kind.group`."},
	{Name: "version", Value: text, Doc: "The version. Default: all versions."},
	{
		Name: "path", Value: text,
		Doc: "A field such as `spec.users[*].name`. The waiver covers it and everything below it. Default: all fields.",
	},
	{Name: "reason", Value: text, Doc: "Why you accept the finding."},
}}

// DocumentGo is the `go` block of a document.
var DocumentGo = &Section{Name: "document's go block", Keys: []Key{
	{
		Name: "package", Value: text,
		Doc: "The directory of this Go package, relative to the root file. A document that has this key and only " +
			"`types` needs no group.",
	},
	{Name: "conversionPackage", Value: text, Doc: "The directory of the group's conversion package."},
	{
		Name: "pointer", Value: flag,
		Doc: "`false` makes this document's optional scalars and structs values instead of pointers.",
	},
	{
		Name: "omitEmpty", Value: flag,
		Doc: "`true` tags this document's optional lists, maps and struct values `omitempty` instead of " +
			"`omitzero`, as older Go packages do. An empty list then counts as absent.",
	},
	{
		Name: "markers", Value: listOf(text),
		Doc: "Marker lines to add to doc.go. They replace any lines that are inherited through `extends`.",
	},
	{
		Name: "omit", Value: listOf(choice("Kind", "Resource", "RegisterDefaults")),
		Doc: "Generated functions to leave out, so that one of your types can have the name, or so that " +
			"defaulter-gen can write the function.",
	},
	{
		Name: "registration", Value: text,
		Doc: "`kubebuilder` or `register-gen` gives `SchemeBuilder` and `GroupVersion` the Go types that they have " +
			"with that tool. You can also write the import path of a copy of controller-runtime's package `scheme`.",
	},
	{Name: "metaTags", Value: object(MetaTags), Doc: "The struct tags of the fields that every kind and list has."},
}}

// ResourceKeys belong to a kind across its versions.
var ResourceKeys = []Key{
	{Name: "plural", Value: text, Doc: "The resource's name in URLs. Default: the plural that controller-gen chooses."},
	{Name: "singular", Value: text, Doc: "The singular name. Default: the kind in lower case."},
	{Name: "listKind", Value: text, Doc: "The kind of a list of these objects. Default: the kind followed by `List`."},
	{Name: "shortNames", Value: listOf(text), Doc: "Short names for kubectl."},
	{Name: "categories", Value: listOf(text), Doc: "Groups of resources that kubectl lists together, such as `all`."},
	{
		Name: "scope", Value: choice("Namespaced", "Cluster"),
		Doc: "Whether objects live in a namespace. Default: `Namespaced`.",
	},
	{Name: "labels", Value: mapOf(text), Doc: "Labels of the CRD."},
	{Name: "annotations", Value: mapOf(text), Doc: "Annotations of the CRD."},
	{
		Name: "conversion", Value: object(Conversion),
		Doc: "How the API server converts between the kind's versions. You need it when their fields differ.",
	},
	{
		Name: "access", Value: choice("none", "view", "admin", "edit"),
		Doc: "What Kubernetes' built-in roles get from a set with `roles`. With `view` they may read the kind. With " +
			"`admin`, the role `admin` may also write it, and with `edit`, so may the role `edit`. Default: `none`.",
	},
}

// VersionKeys belong to one version of a kind.
var VersionKeys = []Key{
	{
		Name: "served", Value: flag,
		Doc: "Whether the API server serves this version. Default: true. `extends` does not inherit it.",
	},
	{
		Name: "storage", Value: flag,
		Doc: "Whether objects are stored in this version. If the kind has several versions, exactly one must say " +
			"`true`. `extends` does not inherit it.",
	},
	{
		Name: "deprecated", Value: flag,
		Doc: "`true` makes the API server warn clients that use this version. `extends` does not inherit it.",
	},
	{
		Name: "deprecationWarning", Value: text,
		Doc: "The warning that clients of a deprecated version get. `extends` does not inherit it.",
	},
	{Name: "subresources", Value: object(Subresources), Doc: "The status and scale subresources."},
	{
		Name: "printerColumns", Long: "additionalPrinterColumns", Value: listOf(object(Column)),
		Doc: "Columns for `kubectl get`.",
	},
	{
		Name: "selectableFields", Value: listOf(either(text, object(SelectableField))),
		Doc: "The fields that clients can use in field selectors. Write each as a JSON path or as `{jsonPath: …}`.",
	},
	{
		Name: "moved", Value: mapOf(Value{Form: EitherForm, Of: []Value{text, object(Move)}, Nullable: true}),
		Doc: "The fields that were renamed or moved. Each key is a path in the neighbouring version. Its value is " +
			"the path in this version, or says how the field's value changes. `null` says that the field is " +
			"unrelated to the field of the same name in this version. `[*]` steps into a list or map. `extends` does " +
			"not inherit it.",
	},
	{
		Name: "joined", Value: mapOf(mapOf(text)),
		Doc: "The conversion steps through removed versions, such as `v1>v2`, each with its moves. `kindsmith " +
			"remove` writes this key, so that stored objects keep the fields in their conversion annotation. " +
			"`extends` does not inherit it.",
	},
	{
		Name: "computed", Value: listOf(text),
		Doc: "The paths of fields that a hook of yours fills in during conversion. Each field exists in only one of " +
			"this version and its neighbour. `extends` does not inherit it.",
	},
	{Name: "spec", Value: schema, Doc: "The schema of `spec`."},
	{Name: "status", Value: schema, Doc: "The schema of `status`."},
}

// Kind is an entry of `kinds`: an object schema with more keys.
var Kind = &Section{Name: "kind", Keys: slices.Concat(ResourceKeys, VersionKeys), Also: Schema}

// MetaTags is `go.metaTags`.
var MetaTags = &Section{Name: "metaTags block", Keys: []Key{
	{Name: "TypeMeta", Value: text, Doc: "The tag of the embedded `TypeMeta`. Default: `json:\",inline\"`."},
	{Name: "ObjectMeta", Value: text, Doc: "The tag of a kind's `ObjectMeta`. Default: `json:\"metadata,omitzero\"`."},
	{Name: "ListMeta", Value: text, Doc: "The tag of a list's `ListMeta`. Default: `json:\"metadata,omitempty\"`."},
	{Name: "Items", Value: text, Doc: "The tag of a list's `Items`. Default: `json:\"items\"`."},
}}

// Move is an entry of `moved` that changes the value.
var Move = &Section{Name: "move", Keys: []Key{
	{
		Name: "to", Value: text,
		Doc: "The field's path in this version. Default: the same path as in the neighbouring version.",
	},
	{
		Name: "values", Value: mapOf(json),
		Doc: "A map from each value in the neighbouring version to its value in this version.",
	},
	{
		Name: "unit", Value: text,
		Doc: "The unit of the integer, when one version has an integer and the other has a duration (`ms`, `s`, …) " +
			"or a quantity (`Mi`, `m`, …).",
	},
	{
		Name: "key", Value: text,
		Doc: "When one version has a list and the other has a map, the field of each item that becomes the key in " +
			"the map.",
	},
	{
		Name: "value", Value: text,
		Doc: "The field of each item that becomes the value in the map. Default: the rest of the item.",
	},
}}

// Subresources is the `subresources` block.
var Subresources = &Section{Name: "subresources", Keys: []Key{
	{
		Name: "status", Value: object(&Section{Name: "status subresource"}),
		Doc: "`{}` makes `status` a subresource, so that it is written separately from the rest of the object.",
	},
	{
		Name: "scale", Value: object(Scale),
		Doc: "Adds the scale subresource, which `kubectl scale` and autoscalers use.",
	},
}}

// Scale is the scale subresource.
var Scale = &Section{Name: "scale subresource", Keys: []Key{
	{
		Name: "specReplicasPath", Needed: true, Value: text,
		Doc: "The JSON path of the desired number of replicas, under `.spec`.",
	},
	{
		Name: "statusReplicasPath", Needed: true, Value: text,
		Doc: "The JSON path of the observed number of replicas, under `.status`.",
	},
	{
		Name: "labelSelectorPath", Value: text,
		Doc: "The JSON path of a string that holds the pods' label selector, for autoscalers.",
	},
}}

// Column is an entry of `printerColumns`.
var Column = &Section{Name: "printer column", Keys: []Key{
	{Name: "name", Needed: true, Value: text, Doc: "The heading of the column."},
	{Name: "jsonPath", Needed: true, Value: text, Doc: "The JSON path of the value to show, such as `.status.phase`."},
	{
		Name: "type", Value: choice("string", "integer", "number", "boolean", "date"),
		Doc: "The type of the column. By default it follows from the field, and is `date` only for " +
			"`creationTimestamp`.",
	},
	{Name: "format", Value: text, Doc: "An OpenAPI format."},
	{Name: "description", Value: text, Doc: "What the column shows."},
	{Name: "priority", Value: integer, Doc: "With a priority above 0, kubectl shows the column only with `-o wide`."},
}}

// SelectableField is an entry of `selectableFields`.
var SelectableField = &Section{Name: "selectable field", Keys: []Key{
	{
		Name: "jsonPath", Needed: true, Value: text,
		Doc: "The JSON path of a string, integer or boolean field, such as `.spec.color`.",
	},
}}

// Conversion is the `conversion` block.
var Conversion = &Section{Name: "conversion", Keys: []Key{
	{
		Name: "service", Value: text,
		Doc: "The `namespace/name` of a Service that serves the webhook at `/convert`. It is short for `strategy` " +
			"and `webhook`.",
	},
	{
		Name: "strategy", Value: choice("None", "Webhook"),
		Doc: "With `None`, the API server drops the fields that a version lacks, and kindsmith generates no " +
			"conversion code.",
	},
	{Name: "webhook", Value: object(Webhook), Doc: "The webhook, as in a CRD."},
}}

// Webhook is the `webhook` block of a conversion.
var Webhook = &Section{Name: "webhook", Keys: []Key{
	{
		Name: "conversionReviewVersions", Value: listOf(text),
		Doc: "The versions of ConversionReview that the webhook understands.",
	},
	{Name: "clientConfig", Value: object(ClientConfig), Doc: "How the server reaches the webhook."},
}}

// ClientConfig is the `clientConfig` block of a webhook.
var ClientConfig = &Section{Name: "clientConfig", Keys: []Key{
	{Name: "url", Value: text, Doc: "An https URL, instead of a service."},
	{Name: "service", Value: object(Service), Doc: "The Service in front of the webhook."},
	{Name: "caBundle", Value: text, Doc: "The certificates to trust, as PEM in base64."},
}}

// Service is the `service` block of a clientConfig.
var Service = &Section{Name: "webhook service", Keys: []Key{
	{Name: "namespace", Needed: true, Value: text, Doc: "The Service's namespace."},
	{Name: "name", Needed: true, Value: text, Doc: "The Service's name."},
	{Name: "path", Value: text, Doc: "The URL path."},
	{Name: "port", Value: integer, Doc: "The port. Default: 443."},
}}

// Keyword returns the name under which a key's value stands in a CRD.
func (k Key) Keyword() string {
	if k.Long != "" {
		return k.Long
	}
	return k.Name
}

// ShortName returns the name of a schema keyword that specs prefer.
func ShortName(keyword string) string {
	if key := Schema.Key(keyword); key != nil {
		return key.Name
	}
	return keyword
}
