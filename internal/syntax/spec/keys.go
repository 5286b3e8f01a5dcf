package spec

import "slices"

// The tables in this file and in schemakeys.go are the format. They feed the reader, its "did you mean",
// the JSON Schema for editors and the reference page.

// Document is one YAML document of a spec.
var Document = &Section{Name: "document", Keys: []Key{
	{
		Name: "kindsmith", Value: choice(FormatVersion),
		Doc: "The format version. Needed in the first document of the root file.",
	},
	{
		Name: "include", Value: listOf(text),
		Doc: "More spec files, relative to this one. Patterns such as `apis/*.yaml` work.",
	},
	{
		Name: "kubernetes", Value: Value{Form: ScalarForm},
		Doc: "The oldest release that the CRDs must work on, such as `\"1.30\"`. It also turns on guards. " +
			"Only in the first document of the root file.",
	},
	{
		Name: "guards", Value: flag,
		Doc: "`false` leaves the guards out of this document's schemas. In a first document without a group, out of all.",
	},
	{
		Name: "gates", Value: mapOf(text),
		Doc: "The feature gates, each with a description. Only in the first document of the root file.",
	},
	{Name: "gate", Value: text, Doc: "Only the sets of CRDs that turn this gate on have this version."},
	{Name: "output", Value: object(Output), Doc: "Where files go. Only in the first document of the root file."},
	{
		Name: "check", Value: object(Check),
		Doc: "Settings for `lint` and `check`. Only in the first document of the root file.",
	},
	{
		Name: "waive", Value: waiver,
		Doc: "Codes of warnings, lint and breaking findings to accept in the whole spec: a list, or a map from " +
			"code to reason.",
	},
	{Name: "group", Value: text, Doc: "The API group, such as `database.example.com`."},
	{Name: "version", Value: text, Doc: "The version, such as `v1beta1`. Each group and version is one Go package."},
	{Name: "description", Value: text, Doc: "The comment of the Go package."},
	{
		Name: "extends", Value: text,
		Doc: "A version of this group to start from. The document is applied to its kinds and types as a JSON merge patch.",
	},
	{
		Name: "internal", Value: flag,
		Doc: "Also generate the group's `__internal` types from this version, for an aggregated API server.",
	},
	{Name: "imports", Value: mapOf(text), Doc: "Go packages by alias. Their types are then written `alias.Type`."},
	{Name: "go", Value: object(DocumentGo), Doc: "Overrides for the Go package."},
	{Name: "kinds", Value: mapOf(Value{Form: KindForm}), Doc: "The kinds of this version, by name."},
	{Name: "types", Value: mapOf(schema), Doc: "The named types of this version."},
}}

// Output is the `output` block.
var Output = &Section{Name: "output", Keys: []Key{
	{
		Name: "go", Value: text,
		Doc: "The directory of each Go package. `{group}` is the group's first label. Default: `api/{group}/{version}`.",
	},
	{
		Name: "crd", Value: either(flag, text, object(CRDSet), listOf(either(text, object(CRDSet)))),
		Doc: "Where the CRDs go: a path, a set, or a list of either. `false` writes none. Default: `config/crd/bases`.",
	},
	{Name: "jsonSchemas", Value: text, Doc: "A directory for a JSON Schema of each kind and version, for editors and kubeconform."},
	{Name: "client", Value: either(text, object(Client)), Doc: "A directory for typed clients and apply configurations."},
	{Name: "embed", Value: flag, Doc: "Give the install package `CRDs()`, which returns the first set."},
	{
		Name: "codeGenerator", Value: flag,
		Doc: "`true` leaves room for kube_codegen.sh: the files for deep copies and defaults get names that it does not delete, " +
			"and a kind has only the `+genclient` markers that the spec states.",
	},
	{Name: "module", Value: text, Doc: "The import path of the spec's directory, for where there is no go.mod."},
	{
		Name: "header", Value: text,
		Doc: "A file, such as a licence notice, to put at the top of each Go file. The placeholder `YEAR` is left out.",
	},
	{Name: "docs", Value: text, Doc: "A directory for a Markdown API reference."},
	{Name: "samples", Value: text, Doc: "A directory for a minimal and a full sample of each kind and version."},
	{
		Name: "kustomization", Value: either(flag, text),
		Doc: "A directory for a kustomization.yaml that lists the CRDs below it. `true` is the CRDs' own directory.",
	},
	{Name: "templates", Value: text, Doc: "A directory of templates that replace or add to the built-in ones."},
}}

// CRDSet is an entry of `output.crd`.
var CRDSet = &Section{Name: "set of CRDs", Keys: []Key{
	{Name: "path", Needed: true, Value: text, Doc: "A directory, or one file for all CRDs if it ends in `.yaml` or `.yml`."},
	{
		Name: "fileName", Value: text,
		Doc: "The name of each file, with `{group}`, `{plural}`, `{singular}` and `{kind}`. Default: `{group}_{plural}.yaml`.",
	},
	{Name: "kinds", Value: listOf(text), Doc: "The kinds in the set, in their order, each as `Kind` or `Kind.group`. Default: all."},
	{Name: "gates", Value: listOf(text), Doc: "The gates that are on."},
	{Name: "labels", Value: mapOf(text), Doc: "More labels for each CRD."},
	{Name: "annotations", Value: mapOf(text), Doc: "More annotations for each CRD."},
	{Name: "descriptions", Value: flag, Doc: "`false` leaves out the descriptions of fields."},
	{Name: "maxDescriptionLength", Value: integer, Doc: "Cuts longer descriptions, as controller-gen's `maxDescLen` does."},
	{
		Name: "embeddedMetadata", Value: flag,
		Doc: "`false` gives nested `metadata` no properties, as controller-gen does by default. The server then drops its labels.",
	},
	{
		Name: "conversion", Value: mapOf(json),
		Doc: "The CRD's conversion block, by kind, in place of the spec's. Other kinds get none, as where kustomize adds it.",
	},
	{Name: "header", Value: text, Doc: "Text, such as a licence notice, for a comment at the top of each file."},
	{
		Name: "style", Value: choice("controller-gen", "yq"),
		Doc: "Whose layout the YAML has. `yq` indents lists and folds no lines. Default: `controller-gen`.",
	},
	{Name: "helm", Value: object(Helm), Doc: "Write templates of a Helm chart. The set's labels and annotations are template text."},
}}

// Client is the `output.client` block.
var Client = &Section{Name: "client block", Keys: []Key{
	{Name: "path", Needed: true, Value: text, Doc: "The directory."},
	{
		Name: "only", Value: listOf(choice("applyconfiguration", "clientset", "listers", "informers")),
		Doc: "The parts to write, with those that they import. Default: all.",
	},
}}

// Helm is the `helm` block of a set.
var Helm = &Section{Name: "helm block", Keys: []Key{
	{Name: "if", Value: text, Doc: "A pipeline that switches the CRDs on, such as `.Values.crds.enabled`."},
	{Name: "service", Value: text, Doc: "Template text for the `namespace/name` of the conversion webhook's Service."},
	{Name: "labels", Value: text, Doc: "A pipeline that gives more labels, as YAML."},
	{Name: "annotations", Value: text, Doc: "A pipeline that gives more annotations, as YAML."},
}}

// Check is the `check` block.
var Check = &Section{Name: "check", Keys: []Key{
	{Name: "enable", Value: listOf(text), Doc: "Lint rules to add to the default set, or `all`."},
	{Name: "disable", Value: listOf(text), Doc: "Lint rules to switch off, or `all`."},
	{
		Name: "resources", Value: listOf(text),
		Doc: "Files and directories of custom resources that `check` validates, relative to the spec.",
	},
	{Name: "tests", Value: listOf(text), Doc: "Files and directories of API tests that `check` and `test` run, relative to the spec."},
}}

// DocumentGo is the `go` block of a document.
var DocumentGo = &Section{Name: "document's go block", Keys: []Key{
	{
		Name: "package", Value: text,
		Doc: "The directory of this package, relative to the root spec. " +
			"With it, a document of only `types` needs no group.",
	},
	{Name: "conversionPackage", Value: text, Doc: "The directory of the group's conversion package."},
	{Name: "pointer", Value: flag, Doc: "`false` makes this document's optional scalars and structs values."},
	{
		Name: "omitEmpty", Value: flag,
		Doc: "`true` tags this document's optional lists, maps and struct values `omitempty` instead of " +
			"`omitzero`, as older Go packages do. An empty list then counts as absent.",
	},
	{Name: "markers", Value: listOf(text), Doc: "More marker lines for doc.go. They replace those of a version that this one extends."},
	{
		Name: "omit", Value: listOf(choice("Kind", "Resource", "RegisterDefaults")),
		Doc: "Functions to leave out, so that a type can have that name, or defaulter-gen write it.",
	},
	{
		Name: "registration", Value: text,
		Doc: "Gives `SchemeBuilder` and `GroupVersion` the types that they have from `kubebuilder` or `register-gen`. " +
			"An import path names a copy of controller-runtime's package scheme.",
	},
	{Name: "metaTags", Value: object(MetaTags), Doc: "The struct tags of the fields that every kind and list has."},
}}

// ResourceKeys belong to a kind across its versions.
var ResourceKeys = []Key{
	{Name: "plural", Value: text, Doc: "The resource's name in URLs. Default: the plural that controller-gen chooses."},
	{Name: "singular", Value: text, Doc: "The singular name. Default: the kind in lower case."},
	{Name: "listKind", Value: text, Doc: "The kind of a list. Default: the kind and `List`."},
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
		Doc: "How the server converts between versions. Needed when their fields differ.",
	},
}

// VersionKeys belong to one version of a kind.
var VersionKeys = []Key{
	{Name: "served", Value: flag, Doc: "Whether the server serves this version. Default: true. Not inherited."},
	{
		Name: "storage", Value: flag,
		Doc: "Whether objects are stored in this version. With several versions, exactly one says so. Not inherited.",
	},
	{Name: "deprecated", Value: flag, Doc: "Warn clients that use this version. Not inherited."},
	{Name: "deprecationWarning", Value: text, Doc: "The text of that warning. Not inherited."},
	{Name: "subresources", Value: object(Subresources), Doc: "The status and scale subresources."},
	{
		Name: "printerColumns", Long: "additionalPrinterColumns", Value: listOf(object(Column)),
		Doc: "Columns for `kubectl get`.",
	},
	{
		Name: "selectableFields", Value: listOf(either(text, object(SelectableField))),
		Doc: "Fields for field selectors, each a JSON path or `{jsonPath: …}`.",
	},
	{
		Name: "moved", Value: mapOf(Value{Form: EitherForm, Of: []Value{text, object(Move)}, Nullable: true}),
		Doc: "Paths in the neighbouring version, each with its path here or with how its value changes. " +
			"`null` keeps a field apart from one of the same name here. `[*]` steps into a list or map. Not inherited.",
	},
	{
		Name: "joined", Value: mapOf(mapOf(text)),
		Doc: "Steps through removed versions, such as `v1>v2`, each with its moves. `kindsmith remove` writes it, " +
			"so that stored annotations still restore. Not inherited.",
	},
	{
		Name: "computed", Value: listOf(text),
		Doc: "Paths of fields that only this version or only its neighbour has, and that a function of yours fills in. " +
			"Not inherited.",
	},
	{Name: "spec", Value: schema, Doc: "The schema of `spec`."},
	{Name: "status", Value: schema, Doc: "The schema of `status`."},
}

// Kind is an entry of `kinds`: an object schema with more keys.
var Kind = &Section{Name: "kind", Keys: slices.Concat(ResourceKeys, VersionKeys), Also: Schema}

// MetaTags is `go.metaTags`.
var MetaTags = &Section{Name: "metaTags block", Keys: []Key{
	{Name: "TypeMeta", Value: text, Doc: "Default: `json:\",inline\"`."},
	{Name: "ObjectMeta", Value: text, Doc: "Default: `json:\"metadata,omitzero\"`."},
	{Name: "ListMeta", Value: text, Doc: "Default: `json:\"metadata,omitempty\"`."},
	{Name: "Items", Value: text, Doc: "Default: `json:\"items\"`."},
}}

// Move is an entry of `moved` that changes the value.
var Move = &Section{Name: "move", Keys: []Key{
	{Name: "to", Value: text, Doc: "The path here. Default: the same path."},
	{Name: "values", Value: mapOf(json), Doc: "Values in the neighbouring version, each with its value here."},
	{
		Name: "unit", Value: text,
		Doc: "What an integer counts, where the other version has a duration (`ms`, `s`, …) or a quantity (`Mi`, `m`, …).",
	},
	{Name: "key", Value: text, Doc: "The field of a list's items that is the key, where the other version has a map."},
	{Name: "value", Value: text, Doc: "The field of those items that is the map's value. Default: the rest of the item."},
}}

// Subresources is the `subresources` block.
var Subresources = &Section{Name: "subresources", Keys: []Key{
	{
		Name: "status", Value: object(&Section{Name: "status subresource"}),
		Doc: "`{}` makes status a subresource, which is written apart from the rest.",
	},
	{Name: "scale", Value: object(Scale), Doc: "Serves `kubectl scale` and autoscalers."},
}}

// Scale is the scale subresource.
var Scale = &Section{Name: "scale subresource", Keys: []Key{
	{Name: "specReplicasPath", Needed: true, Value: text, Doc: "The wanted number of replicas, under `.spec`."},
	{Name: "statusReplicasPath", Needed: true, Value: text, Doc: "The observed number of replicas, under `.status`."},
	{Name: "labelSelectorPath", Value: text, Doc: "The pods' label selector as a string, for autoscalers."},
}}

// Column is an entry of `printerColumns`.
var Column = &Section{Name: "printer column", Keys: []Key{
	{Name: "name", Needed: true, Value: text, Doc: "The heading."},
	{Name: "jsonPath", Needed: true, Value: text, Doc: "The value, such as `.status.phase`."},
	{
		Name: "type", Value: choice("string", "integer", "number", "boolean", "date"),
		Doc: "Default: inferred from the field. Only `creationTimestamp` infers `date`.",
	},
	{Name: "format", Value: text, Doc: "An OpenAPI format."},
	{Name: "description", Value: text, Doc: "What the column shows."},
	{Name: "priority", Value: integer, Doc: "Above 0, the column shows only with `-o wide`."},
}}

// SelectableField is an entry of `selectableFields`.
var SelectableField = &Section{Name: "selectable field", Keys: []Key{
	{Name: "jsonPath", Needed: true, Value: text, Doc: "A string, integer or boolean field, such as `.spec.color`."},
}}

// Conversion is the `conversion` block.
var Conversion = &Section{Name: "conversion", Keys: []Key{
	{
		Name: "service", Value: text,
		Doc: "`namespace/name` of a Service with the webhook at `/convert`. Stands for the whole block.",
	},
	{
		Name: "strategy", Value: choice("None", "Webhook"),
		Doc: "`None` accepts the loss of fields and generates no conversion code.",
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
