package lint

import (
	"fmt"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// rule is one convention.
type rule struct {
	code diag.Code
	// summary says what the rule finds, why says what goes wrong, and advice what to do.
	summary, why, advice string
	// crdAdvice is for plain CRDs, where advice names what only a spec has.
	crdAdvice string
	// optIn rules run only where check.enable names them.
	optIn bool
	// advisory rules do not fail a strict run.
	advisory bool
	check    check
}

func define(name string, r rule) *rule {
	detail := fmt.Sprintf("%s To fix it, %s.", r.why, r.advice)
	if r.optIn {
		detail += " This rule runs only if `check.enable` names it."
	}
	r.code = diag.Define(diag.AreaLint, name, r.summary, detail)
	if r.advisory {
		diag.Advisory(r.code)
	}
	return &r
}

// rules has every rule, in the order of docs/reference/lint.md.
var rules = []*rule{
	define("kind-description", rule{
		check:   eachKind(kindDescription),
		summary: "A kind has no description.",
		why:     "It is the first thing that `kubectl explain` shows.",
		advice:  "say in `description` what an object of the kind stands for",
	}),
	define("field-name", rule{
		check:   eachField(fieldName),
		summary: "A field's name is not lowerCamelCase.",
		why:     "Other forms stand out in manifests, and some need escaping in CEL and JSON paths.",
		advice:  "write it as Kubernetes writes `maxSurge` and `podIP`",
	}),
	define("status-subresource", rule{
		check:   eachKind(statusSubresource),
		summary: "A kind has a status without its subresource, or the reverse.",
		why: "Without the subresource, users can overwrite status and every status update " +
			"raises metadata.generation.",
		advice:    "give the kind both `status` and `subresources: {status: {}}`",
		crdAdvice: "give the version both `status` and `subresources: {status: {}}` (+kubebuilder:subresource:status)",
	}),
	define("required-status", rule{
		check:   eachKind(requiredStatus),
		summary: "A kind's status is required.",
		why:     "An object has no status until its controller has seen it.",
		advice:  "leave status optional",
	}),
	define("phase-without-conditions", rule{
		check:   eachKind(phaseWithoutConditions),
		summary: "A status has a phase and no conditions.",
		why: "A phase cannot gain a value without breaking its readers, " +
			"and `kubectl wait` and GitOps tools look for conditions.",
		advice:    "add `conditions: conditions` to the status",
		crdAdvice: "add `conditions` to the status, as a list of metav1.Condition",
	}),
	define("conditions-shape", rule{
		check:   eachKind(conditionsShape),
		summary: "status.conditions is not a list map keyed by `type`.",
		why:     "Two controllers that apply conditions would overwrite each other's.",
		advice:  "use the type `conditions`, or add `listMapKeys: [type]`",
		crdAdvice: "add `x-kubernetes-list-type: map` and `x-kubernetes-list-map-keys: [type]` " +
			"(+listType=map and +listMapKey=type)",
	}),
	define("list-type", rule{
		check:   eachValue(listType),
		summary: "A list of objects states no list type.",
		why:     "The list is atomic, so one manager owns all of it, and changing that later is a breaking change.",
		advice:  "add `listMapKeys`, or `listType: atomic` if the list is always replaced whole",
		crdAdvice: "state `x-kubernetes-list-type`: `map` with its keys (+listType=map and +listMapKey), " +
			"or `atomic` (+listType=atomic) if the list is always replaced whole",
	}),
	define("float", rule{
		check:     eachValue(float),
		summary:   "A value is a floating-point number.",
		why:       "Floats do not survive every encoding and language unchanged.",
		advice:    "use `quantity`, or an integer in a smaller unit",
		crdAdvice: "use a quantity (resource.Quantity), or an integer in a smaller unit",
	}),
	define("unused-type", rule{
		check:   unusedTypes,
		summary: "No kind uses a named type.",
		why:     "It is in no CRD, and is often left over from a removed field.",
		advice:  "remove it, or waive this if Go code uses it",
	}),

	define("age-column", rule{
		check:     eachKind(ageColumn),
		summary:   "A kind has printer columns, and none for its age.",
		why:       "The server adds AGE only to a kind without columns. This rule does not fail --strict.",
		advice:    "add `{name: Age, jsonPath: .metadata.creationTimestamp}`",
		crdAdvice: "add `{name: Age, type: date, jsonPath: .metadata.creationTimestamp}` (+kubebuilder:printcolumn)",
		advisory:  true,
	}),
	define("field-description", rule{
		optIn:     true,
		check:     eachField(fieldDescription),
		summary:   "A field has no description.",
		why:       "`kubectl explain`, editors and the Go docs show it.",
		advice:    "add `description`, on the field or on its type",
		crdAdvice: "add `description`, which controller-gen takes from the Go comment",
	}),
	define("unbounded-string", rule{
		optIn:   true,
		check:   eachValue(unboundedString),
		summary: "A string has no maximum length.",
		why: "A limit cannot be added later without a break, " +
			"and CEL rules over the string are costed as if it filled a request.",
		advice:    "add `maxLength`",
		crdAdvice: "add `maxLength` (+kubebuilder:validation:MaxLength)",
	}),
	define("unbounded-list", rule{
		optIn:   true,
		check:   eachValue(unboundedList),
		summary: "A list has no maximum size.",
		why: "A limit cannot be added later without a break, " +
			"and CEL rules in the list are costed as if it filled a request.",
		advice:    "add `maxItems`",
		crdAdvice: "add `maxItems` (+kubebuilder:validation:MaxItems)",
	}),
	define("unbounded-map", rule{
		optIn:   true,
		check:   eachValue(unboundedMap),
		summary: "A map has no maximum size.",
		why: "A limit cannot be added later without a break, " +
			"and CEL rules in the map are costed as if it filled a request.",
		advice:    "add `maxProperties`",
		crdAdvice: "add `maxProperties` (+kubebuilder:validation:MaxProperties)",
	}),
	define("integer-size", rule{
		optIn:     true,
		check:     eachValue(integerSize),
		summary:   "An integer states no size.",
		why:       "Clients in other languages have to guess how many bits it needs.",
		advice:    "use `int32` or `int64`",
		crdAdvice: "add `format: int32` or `format: int64`, which controller-gen takes from the Go type",
	}),
	define("enum-case", rule{
		optIn:   true,
		check:   eachValue(enumCase),
		summary: "An enum value is not UpperCamelCase.",
		why:     "Kubernetes writes its constants that way, and users expect it.",
		advice:  "write it as Kubernetes writes `IfNotPresent` and `ClusterIP`",
	}),
	define("boolean", rule{
		optIn:   true,
		check:   eachValue(boolean),
		summary: "A value is a boolean.",
		why:     "A choice between two values often needs a third later.",
		advice:  "use an enum that names the choices",
	}),
	define("nullable", rule{
		optIn:   true,
		check:   eachValue(nullable),
		summary: "A value is nullable.",
		why:     "In a merge patch null removes a field, and Go cannot tell it from absent.",
		advice:  "leave the field optional instead",
	}),
	define("map-of-objects", rule{
		optIn:     true,
		check:     eachValue(mapOfObjects),
		summary:   "A map holds objects.",
		why:       "In a manifest, its keys cannot be told from field names.",
		advice:    "use a list with `listMapKeys: [name]`",
		crdAdvice: "use a list that is keyed by name (+listType=map and +listMapKey=name)",
	}),
	define("required-default", rule{
		optIn:   true,
		check:   eachField(requiredDefault),
		summary: "A required field has a default.",
		why:     "The server never finds it missing, but tools that validate without defaults do.",
		advice:  "drop `required` or the default",
	}),
}
