package fromcrd

import (
	"regexp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// kind writes one version of a kind. What belongs to all its versions is stated in the oldest.
func (p *plan) kind(k *kindVersion) *yamldoc.Node {
	node := keywordsNode(k.root.allKeywords(), k.root.rules(), k.root)
	k.root.ofUse.And(k.root.ofType).Apply(node)
	if k.root.keywords.Type == "object" {
		node.Delete("type")
	}
	p.addFields(node, k.root.shape)
	specwrite.LiftSpecAndStatus(node)
	keys := specwrite.VersionKeys(k.item, len(k.versions) == 1)
	if k == k.versions[0] {
		keys = specwrite.Merged(keys, k.resourceKeys())
	}
	specwrite.SetAll(node, keys)
	for _, column := range node.Get("printerColumns").Elements() {
		if column.Get("type").String() == k.columnType(column.Get("jsonPath").String()) {
			column.Delete("type")
		}
		specwrite.SortKeys(column, spec.Column.Names())
	}
	if k.hasWebhook() {
		node.Ensure("go").Set("conversion", yamldoc.FromJSON(false))
	}
	node.Pos = k.pos
	return node
}

func (d *definition) hasWebhook() bool {
	return d.crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter
}

// resourceKeys returns the keys that belong to the kind, without those that have their default.
func (d *definition) resourceKeys() jsonval.Object {
	keys := specwrite.ResourceKeys(d.name(), &d.crd.CustomResourceDefinition)
	differs := func(other *kindVersion) bool { return other.root.shape != d.versions[0].root.shape }
	if d.hasWebhook() {
		keys["conversion"] = webhookKeys(d.crd.Spec.Conversion)
	} else if slices.ContainsFunc(d.versions, differs) {
		keys["conversion"] = jsonval.Object{"strategy": "None"}
	}
	return keys
}

// webhookKeys returns a conversion block, as its shorthand where that says the same.
func webhookKeys(conversion *apiextensionsv1.CustomResourceConversion) jsonval.Object {
	service := conversion.Webhook.ClientConfig.Service
	if service == nil {
		return specwrite.JSON(conversion)
	}
	usual := &apiextensionsv1.WebhookConversion{
		ConversionReviewVersions: []string{"v1"},
		ClientConfig: &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{
			Namespace: service.Namespace, Name: service.Name, Path: new("/convert"), Port: new(int32(443)),
		}},
	}
	// The server also takes a placeholder such as $(NAMESPACE), which the shorthand does not.
	isLabel := func(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }
	if !isLabel(service.Namespace) || !isLabel(service.Name) || !equality.Semantic.DeepEqual(conversion.Webhook, usual) {
		return specwrite.JSON(conversion)
	}
	return jsonval.Object{"service": service.Namespace + "/" + service.Name}
}

// pathStep matches .name, [*], [0] or [?(@.type=="Ready")].
var pathStep = regexp.MustCompile(`^(?:\.([\w-]+)|\[(?:\*|\d|\?\(@\.\w+ ?== ?(?:"\w+"|'\w+')\))\])`)

// columnType returns the type that a column gets if it states none.
// It returns "" unless the path has only plain names and simple filters.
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
	return at.keywords.Type
}
