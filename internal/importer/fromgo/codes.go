package fromgo

import "github.com/kindsmith/kindsmith/internal/diag"

const lossAdvice = "bring CRDs that are out of date up to date, and name the packages of all versions. What a script " +
	"patches into a type of another package needs a Go type of your own, or a kustomize patch; " +
	"`kindsmith import crd` keeps it too"

var (
	codeLoss = diag.Define(diag.AreaError, "import-go-loss",
		"The imported spec would lose a version, a field or a validation rule that a CRD has.",
		"Nothing was written. To go on, "+lossAdvice+".")
	codeSource = diag.Define(diag.AreaError, "import-go", "Go source cannot be imported as it stands.",
		"`import go` takes the packages that controller-gen builds CRDs from: a +groupName marker, and structs that "+
			"embed metav1.TypeMeta and metav1.ObjectMeta. Fix the source and import again; nothing was written.")
	codeMarker = diag.Define(diag.AreaImport, "import-marker",
		"A marker has no meaning to kindsmith, and is carried over as text.",
		"It stands under `go: {markers}` and so in the generated code, where its own tool finds it. If it is a misspelt "+
			"kubebuilder marker, it had no effect before either: write the keyword in the spec.")
	codeCRD = diag.Define(diag.AreaImport, "import-go-crd",
		"The imported spec does not give the same CRD as the Go source did.",
		"The import runs controller-gen's code on the packages and compares, also with the file that the CRD replaces. "+
			"That file differs if it is out of date, or was written by another release of controller-gen or without "+
			"generateEmbeddedObjectMeta=true. The hint lists the differences: fix them in the spec, or accept them.")
	codeGoAPI = diag.Define(diag.AreaImport, "import-go-api",
		"The generated package will differ from the one that is imported.",
		"Code that depends on what the message names needs a change by hand. The CRDs are not affected.")
)
