package fromcrd

import "github.com/kindsmith/kindsmith/internal/diag"

// What an import of CRDs reports.
var (
	Different = diag.Define(diag.AreaError, "import-differs", "The spec would not give this CRD back.",
		"Import generates CRDs from its result and compares them with the input. It writes nothing if they differ; the "+
			"message shows where.")
	DroppedKey = diag.Define(diag.AreaImport, "import-dropped",
		"A key of a CRD is not part of the CRD format, and is left out.",
		"The API server drops it too, or refuses it under strict field validation. If it is a misspelling, fix it and "+
			"import again.")
	NoLibrary = diag.Define(diag.AreaImport, "import-no-kubernetes-types",
		"Some of the module's Kubernetes types could not be read, so they are not recognised.",
		"The spec is right, only longer. Complete go.mod and go.sum with `go list -mod=mod k8s.io/api/...`, then import "+
			"again with --force.")
	Adopted = diag.Define(diag.AreaImport, "import-adopted",
		"A Kubernetes type took the place of a schema from another release, which changes the CRD.",
		"The hint lists each change. No property is removed. Without --adopt-kubernetes-types the CRD stays as it is.")
)
