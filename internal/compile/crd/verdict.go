package crd

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Validated is a manifest in which the API server finds no fault, or only CEL rules that cost too much. Those are left
// to Check, because it takes the model to say which bounds they lack.
type Validated struct {
	*Manifest
	// Dropped has the entries that the server drops: those that it does not know, and those that are empty.
	Dropped []yamldoc.Pair
	costs   field.ErrorList
}

// Validate returns nil, and reports why, for a CRD that the API server would refuse.
func (m *Manifest) Validate(diags *diag.List) *Validated {
	authored := manifest.Authored(m.Object)
	dropped := droppedKeys(authored, m.CRD.JSON(), m.Node)
	problems, err := field.ErrorList(nil), error(nil)
	if len(dropped) == 0 {
		problems, err = server.ValidateCRD(m.CRD)
	}
	if len(dropped) > 0 || err != nil {
		var decodes bool
		if problems, decodes = validateAsWritten(m.Object, authored, diags); !decodes {
			return nil
		}
	}
	if slices.ContainsFunc(problems, func(problem *field.Error) bool { return !server.CauseOf(problem).IsCost() }) {
		reportProblems(problems, m.Object, diags)
		return nil
	}
	return &Validated{m, dropped, problems}
}

// Check is the function Check for the model of a manifest.
func (v *Validated) Check(definition *model.CRD, diags *diag.List) {
	newCheck(definition, diags).run(func(*openapi.CRD) (field.ErrorList, error) { return v.costs, nil })
}

// UnknownKeys returns the dropped entries that say something.
func (v *Validated) UnknownKeys() []yamldoc.Pair {
	return slices.DeleteFunc(slices.Clone(v.Dropped), func(pair yamldoc.Pair) bool {
		return slices.Contains([]string{"null", "false", "0", `""`, "[]", "{}"}, jsonval.Text(pair.Value.JSON()))
	})
}

// validateAsWritten validates a CRD that openapi.CRD cannot hold whole. The server refuses some of what that type
// lacks, such as $ref or a list under items. Decoding the server's own type is slow for deep schemas.
func validateAsWritten(
	object manifest.Object, authored jsonval.Object, diags *diag.List,
) (problems field.ErrorList, decodes bool) {
	crd, err := decodeAsServer(authored)
	if err == nil {
		problems, err = server.ValidateCRD(&openapi.CRD{CustomResourceDefinition: *crd})
	}
	if err != nil {
		reportUndecodable(object, authored, decodeAsServer, err, diags)
	}
	return problems, err == nil
}

// decodeAsServer tells upper from lower case in keys, as the server does and encoding/json does not.
func decodeAsServer(object jsonval.Object) (*apiextensionsv1.CustomResourceDefinition, error) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	return crd, json.Unmarshal([]byte(jsonval.Text(object)), crd)
}

// sharedByVersions undoes what the server does before it validates: it moves what all versions share out of them.
var sharedByVersions = strings.NewReplacer(
	"spec.validation", "spec.versions[0].schema",
	"spec.subresources", "spec.versions[0].subresources",
	"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns",
	"spec.selectableFields", "spec.versions[0].selectableFields",
	"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig",
	"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions",
	".JSONPath", ".jsonPath",
)

// manifestHints take the place of those hints that name keys of a spec.
var manifestHints = map[server.Cause]string{
	server.UniqueItems:        "use `x-kubernetes-list-type: set` (+listType=set), or `map` for objects",
	server.OptionalListMapKey: "list the key under `required` (+required), or give it a default",
	server.SetItemNotAtomic:   "give the items `x-kubernetes-map-type: atomic`, or make the list a map (+listType=map)",
	server.UncorrelatableOldSelf: "the server pairs old and new items only in a list map (+listType=map): " +
		"move the rule up to the list",
}

func reportProblems(problems field.ErrorList, object manifest.Object, diags *diag.List) {
	for _, problem := range problems {
		// The status is the server's own, and what is wrong with it follows from the spec.
		if strings.HasPrefix(problem.Field, "status.") {
			continue
		}
		path, cause := sharedByVersions.Replace(problem.Field), server.CauseOf(problem)
		key := path[strings.LastIndex(path, ".")+1:]
		if strings.HasSuffix(path, "]") && strings.Contains(key, "]") && !strings.Contains(key, "[") {
			key = path[strings.LastIndex(path, "[")+1 : len(path)-1]
		}
		// After its first line, an error of the CEL compiler shows the place in the rule.
		message, placeInRule, _ := strings.Cut(describe(problem), "\n")
		d := diags.Errorf(positionOf(object.Node, path), diag.CRDRefused,
			"the API server would refuse `%s` in the CRD %s: %s", key, object.Name(), message).
			WithHint("%s", cmp.Or(placeInRule, manifestHints[cause], hints[cause], "at "+path))
		if cause.IsCost() {
			d.Code = diag.CELCost
		} else if path == "spec.preserveUnknownFields" {
			d.WithHint("this is left from a v1beta1 CRD: remove it, " +
				"and put `x-kubernetes-preserve-unknown-fields: true` on the objects that need it")
		}
	}
}

// droppedKeys lists the entries of value, at any depth, that decoded lacks. value was read from node.
func droppedKeys(value, decoded any, node *yamldoc.Node) []yamldoc.Pair {
	var dropped []yamldoc.Pair
	decodedItems := jsonval.Get[[]any](decoded)
	for i, item := range jsonval.Get[[]any](value) {
		if i < len(decodedItems) {
			dropped = append(dropped, droppedKeys(item, decodedItems[i], node.Items[i])...)
		}
	}
	for _, pair := range node.Entries() {
		child, isAuthored := jsonval.Get[jsonval.Object](value)[pair.Key]
		if kept, isKept := jsonval.Get[jsonval.Object](decoded)[pair.Key]; isKept {
			dropped = append(dropped, droppedKeys(child, kept, pair.Value)...)
		} else if isAuthored {
			dropped = append(dropped, pair)
		}
	}
	return dropped
}
