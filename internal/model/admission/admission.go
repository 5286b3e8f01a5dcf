// Package admission says which writes the API server must show to the generated webhook, so that no write through one
// version loses or forges the fields that only another has. Package fixed/converter answers those requests.
package admission

import (
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// retired lists, as CEL strings, the apiVersions that are not served.
func retired(resource *model.Resource) (apiVersions []string) {
	for _, kind := range resource.Versions {
		if !kind.Served {
			apiVersions = append(apiVersions, "'"+resource.Group+"/"+kind.Version()+"'")
		}
	}
	return apiVersions
}

// Webhooks returns a kind's entries for a MutatingWebhookConfiguration and a ValidatingWebhookConfiguration, without
// their clientConfig. Every kind with the generated webhook has some, even if it hides no field today, because
// conversion restores from the annotation the fields that were once hidden.
//
// A write of an object with hidden fields can do harm, so it fails while the webhook is down. Any other write goes
// ahead then. At worst it stores an object that some version can only read.
func Webhooks(resource *model.Resource) (mutating, validating []jsonval.Object) {
	if !resource.HasGeneratedWebhook() {
		return nil, nil
	}
	touches, changes := touchesHiddenFields(resource), "oldObject == null || !("+sameFields+")"

	keep := webhook(resource, "keep", "Fail", condition("touches-hidden-fields", touches))
	// Another webhook may replace the annotations after this one.
	keep["reinvocationPolicy"] = "IfNeeded"
	check := webhook(resource, "check", "Fail", condition("touches-hidden-fields", touches))
	mutating, validating = []jsonval.Object{keep}, []jsonval.Object{check}
	if resource.HidesFields() {
		// This one refuses what another version cannot hold.
		fit := webhook(resource, "fit", "Ignore",
			condition("has-no-hidden-fields", "!("+hasHiddenFields(resource)+")"), condition("changes-fields", changes))
		fit["timeoutSeconds"] = int64(3)
		validating = append(validating, fit)
	}
	if apiVersions := retired(resource); apiVersions != nil {
		// This one moves the entries of managedFields to a served version. A later write can do that too.
		mutating = append(mutating, webhook(resource, "retire", "Ignore", condition("has-retired-manager",
			"has(object.metadata.managedFields) && object.metadata.managedFields.exists(m, m.apiVersion in ["+
				strings.Join(apiVersions, ", ")+"])")))
	}
	return mutating, validating
}

func webhook(resource *model.Resource, verb, failurePolicy string, conditions ...any) jsonval.Object {
	return jsonval.Object{
		"name": verb + "." + resource.Name(),
		"rules": []any{jsonval.Object{
			"apiGroups": []any{resource.Group}, "apiVersions": []any{"*"}, "operations": []any{"CREATE", "UPDATE"},
			"resources": []any{resource.Plural, resource.Plural + "/status"},
		}},
		"matchConditions": conditions, "failurePolicy": failurePolicy,
		"sideEffects": "None", "admissionReviewVersions": []any{"v1"},
	}
}

func condition(name, expression string) jsonval.Object {
	return jsonval.Object{"name": name, "expression": expression}
}

// sameFields holds in CEL if an update changes nothing outside the metadata.
const sameFields = "size(object) == size(oldObject) && " +
	"object.all(k, k == 'metadata' || k in oldObject && object[k] == oldObject[k])"

func annotation(resource *model.Resource) string {
	return (&converter.Table{Group: resource.Group}).Annotation()
}

// hasHiddenFields is CEL that holds if the new or the old object has the annotation.
func hasHiddenFields(resource *model.Resource) string {
	return fmt.Sprintf("[object, oldObject].exists(o, o != null && has(o.metadata.annotations) && '%s' in "+
		"o.metadata.annotations)", annotation(resource))
}

// touchesHiddenFields is hasHiddenFields, unless the write changes only other metadata, as removing a finalizer does.
func touchesHiddenFields(resource *model.Resource) string {
	sameAnnotations := fmt.Sprintf("[[object, oldObject], [oldObject, object]].all(p, has(p[0].metadata.annotations) && "+
		"p[0].metadata.annotations.all(k, !k.startsWith('%s') || has(p[1].metadata.annotations) && "+
		"k in p[1].metadata.annotations && p[0].metadata.annotations[k] == p[1].metadata.annotations[k]))",
		annotation(resource))
	return hasHiddenFields(resource) + " && !(oldObject != null && " + sameFields + " && " + sameAnnotations + ")"
}
