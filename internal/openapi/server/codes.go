package server

import "github.com/kindsmith/kindsmith/internal/diag"

// What can be wrong with a custom resource.
var (
	InvalidResource = diag.Define(diag.AreaError, "resource-invalid",
		"The API server would refuse a resource.",
		"The message is the server's own. Defaults are filled in first, "+
			"so a value that the file does not state can be the cause.")
	BrokenRule = diag.Define(diag.AreaError, "resource-rule",
		"A resource breaks a CEL rule of its kind.",
		"Rules come from `validations`, `immutable` and the unions. "+
			"Those that compare with oldSelf apply to updates: pass the stored object with --old.")
	UnknownField = diag.Define(diag.AreaError, "resource-unknown-field",
		"A resource has a field that its schema does not.",
		"kubectl refuses such a resource, and other clients silently lose the field. "+
			"Check its spelling and its indentation.")
	UnknownKind = diag.Define(diag.AreaError, "resource-unknown-kind",
		"A resource is in one of the spec's groups, but its kind or version is not served.",
		"Check `apiVersion` and `kind`; both are case-sensitive. Objects of other groups are skipped.")
	OldResource = diag.Define(diag.AreaError, "resource-old",
		"An object passed with --old cannot be used as the stored one.",
		"Give each stored object once. Where a webhook converts the kind, give it in the version of the update, "+
			"as `kubectl get PLURAL.VERSION.GROUP` prints it.")
)
