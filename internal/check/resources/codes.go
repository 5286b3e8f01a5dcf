package resources

import "github.com/kindsmith/kindsmith/internal/diag"

// Findings about manifests that a spec may waive. The others are those of package server.
var (
	DeprecatedVersion = diag.Define(diag.AreaResources, "resource-deprecated",
		"A resource uses a deprecated version or field.",
		"The server accepts it. Move the resource to a newer version, or use what the warning names in place of the field.")
	NotValidated = diag.Define(diag.AreaResources, "resource-not-judged",
		"Objects were probably meant to be validated, and were not.",
		"No object is in one of the spec's groups, a group looks misspelt, or no object matches one of --old. "+
			"Passing then says nothing: check the paths, each `apiVersion`, and the names.")
)
