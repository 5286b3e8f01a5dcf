package fromcrd

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/generator/internal/model/naming"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// kind writes one version of a kind. What belongs to all its versions is stated in the oldest.
func (p *plan) kind(k *kindVersion) *yamldoc.Node {
	node := keywordsNode(merged(k.root.keywords, k.root.own), k.root)
	if k.root.jsonType() == "object" {
		node.Delete("type")
	}
	p.addFields(node, k.root.shape)
	if properties := node.Get("properties"); properties != nil {
		for _, key := range []string{"spec", "status"} {
			if schema := properties.Get(key); schema != nil {
				node.Set(key, schema)
				properties.Delete(key)
			}
		}
		if len(properties.Pairs) == 0 {
			node.Delete("properties")
		}
	}
	keys := k.versionKeys()
	if k == k.versions[0] {
		keys = merged(keys, k.resourceKeys())
	}
	for _, key := range jsonval.Keys(keys) {
		node.Set(key, yamldoc.FromJSON(keys[key]))
	}
	for _, column := range node.Get("printerColumns").Elements() {
		ordered(column, spec.Column)
	}
	if k.hasWebhook() {
		node.Ensure("go").Set("conversion", yamldoc.FromJSON(false))
	}
	node.Pos = k.pos
	return node
}

func (d *definition) hasWebhook() bool {
	return jsonval.Get[string](d.object, "spec", "conversion", "strategy") == "Webhook"
}

// resourceKeys returns the keys that belong to the kind, without those that have their default.
func (d *definition) resourceKeys() jsonval.Object {
	keys := merged(jsonval.Get[jsonval.Object](d.object, "spec", "names"), jsonval.Get[jsonval.Object](d.object, "metadata"))
	keys["scope"] = jsonval.Get[string](d.object, "spec", "scope")
	delete(keys, "kind")
	defaults := jsonval.Object{"plural": naming.Plural(d.name()), "singular": strings.ToLower(d.name()), "listKind": d.name() + "List", "scope": "Namespaced"}
	for key, value := range defaults {
		if keys[key] == value {
			delete(keys, key)
		}
	}
	if d.hasWebhook() {
		keys["conversion"] = webhookKeys(jsonval.Get[jsonval.Object](d.object, "spec", "conversion"))
	} else if slices.ContainsFunc(d.versions, func(other *kindVersion) bool { return other.root.shape != d.versions[0].root.shape }) {
		keys["conversion"] = jsonval.Object{"strategy": "None"}
	}
	return keys
}

// webhookKeys returns a conversion block, as its shorthand where that says the same.
func webhookKeys(conversion jsonval.Object) jsonval.Object {
	service := jsonval.Get[jsonval.Object](conversion, "webhook", "clientConfig", "service")
	usual := jsonval.Object{"namespace": service["namespace"], "name": service["name"], "path": "/convert"}
	if jsonval.Equal(service["port"], int64(443)) {
		usual["port"] = service["port"]
	}
	namespace, name := jsonval.Get[string](service, "namespace"), jsonval.Get[string](service, "name")
	// The server also takes a placeholder such as $(NAMESPACE), which the shorthand does not.
	if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Label(name)) > 0 ||
		!jsonval.Equal(conversion["webhook"], jsonval.Object{"conversionReviewVersions": []any{"v1"}, "clientConfig": jsonval.Object{"service": usual}}) {
		return conversion
	}
	return jsonval.Object{"service": namespace + "/" + name}
}

// versionKeys returns the keys of one version, without those that have their default.
func (k *kindVersion) versionKeys() jsonval.Object {
	keys := jsonval.Object{}
	for _, key := range []string{"storage", "deprecated", "deprecationWarning", "subresources"} {
		if value, ok := k.entry[key]; ok && (key != "storage" || len(k.versions) > 1) {
			keys[key] = value
		}
	}
	if k.entry["served"] != true {
		keys["served"] = false
	}
	for _, selectable := range jsonval.Get[[]any](k.entry, "selectableFields") {
		keys["selectableFields"] = append(jsonval.Get[[]any](keys, "selectableFields"), jsonval.Get[string](selectable, "jsonPath"))
	}
	for _, item := range jsonval.Get[[]any](k.entry, "additionalPrinterColumns") {
		column := merged(jsonval.Get[jsonval.Object](item))
		if column["type"] == k.columnType(jsonval.Get[string](column, "jsonPath")) {
			delete(column, "type")
		}
		keys["printerColumns"] = append(jsonval.Get[[]any](keys, "printerColumns"), column)
	}
	return keys
}

// pathStep matches .name, [*], [0] or [?(@.type=="Ready")].
var pathStep = regexp.MustCompile(`^(?:\.([\w-]+)|\[(?:\*|\d|\?\(@\.\w+ ?== ?(?:"\w+"|'\w+')\))\])`)

// columnType returns the type that a column with plain names or simple filters has if it states none, and "" for any other.
func (k *kindVersion) columnType(path string) string {
	if path == ".metadata.creationTimestamp" {
		return "date"
	}
	at := k.root.shape
	for path != "" {
		step := pathStep.FindStringSubmatch(path)
		switch {
		case step != nil && step[1] == "" && at.element != nil:
			at = at.element.shape
		case step != nil && step[1] != "" && at.field(step[1]) != nil:
			at = at.field(step[1]).shape
		default:
			return ""
		}
		path = path[len(step[0]):]
	}
	return at.jsonType()
}
