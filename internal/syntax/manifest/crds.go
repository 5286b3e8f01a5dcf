package manifest

import (
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// CRDKind is the kind of a CRD. As Reader.Mention, it skips files that hold none.
const CRDKind = "CustomResourceDefinition"

const (
	crdGroup    = "apiextensions.k8s.io"
	lastApplied = "kubectl.kubernetes.io/last-applied-configuration"
)

// OldCRD is reported for a CRD in a format other than apiextensions.k8s.io/v1.
var OldCRD = diag.Define(diag.AreaError, "crd-version", "A CRD is not in the apiextensions.k8s.io/v1 format.",
	"Kubernetes 1.22 removed v1beta1, whose schemas need not be structural. "+
		"Take the v1 CRD from the project's current release, or from a cluster that has it installed: "+
		"`kubectl get crd NAME -o yaml`.")

// Patch is reported for a part of a CRD that is found in a directory.
var Patch = diag.Define(diag.AreaImport, "crd-patch", "A file holds a patch for a CRD, which is not applied.",
	"kubebuilder keeps such patches in config/crd/patches, for conversion webhooks and CA injection. "+
		"They go on working on the generated CRDs.")

// NoCRDs is reported for a path that should have CRDs.
var NoCRDs = diag.Define(diag.AreaError, "no-crds", "The input holds no CRD.",
	"kindsmith reads CRDs from files, from directories (their .yaml, .yml and .json files, at any depth) and from "+
		"`-`, which is standard input. To import Go packages, use `import go`.")

// ReportNoCRDs reports a file, a directory or "-" that has no CRD.
func ReportNoCRDs(path string, diags *diag.List) *diag.Diagnostic {
	if path == "-" {
		path = StdinName
	}
	return diags.Errorf(diag.Pos{File: path}, NoCRDs, "there is no CustomResourceDefinition here").
		WithHint("name the CRDs' files or directory, or pipe in `helm template --include-crds CHART` or " +
			"`kubectl get crd NAME -o yaml`")
}

// CRDs picks out the v1 CRDs. It reports those of another version, Helm templates and patches, and skips other objects.
func CRDs(objects []Object, diags *diag.List) []Object {
	var crds []Object
	for _, object := range objects {
		if !isMeantAsCRD(object) {
			continue
		}
		switch action := findQuotedAction(object.Node); {
		case action != nil:
			reportTemplate(action.Pos, diags)
		case object.InDir && object.Node.Get("spec", "group") == nil && object.Node.Get("spec", "names") == nil:
			diags.Warnf(object.Node.Pos, Patch, "this is a patch for the CRD %s, and is skipped", object.Name()).
				WithHint("to take it into account, pass the output of `kubectl kustomize DIR`; to leave it out, " +
					"name the directory of the CRDs alone")
		case object.Kind() != CRDKind:
			diags.Errorf(object.Node.Pos, OldCRD, "the CRD %s has the kind %q", object.Name(), object.Kind()).
				WithHint("a CRD has `kind: %s`", CRDKind)
		case object.APIVersion() == crdGroup+"/v1":
			crds = append(crds, object)
		case object.APIVersion() == crdGroup+"/v1beta1":
			diags.Errorf(object.Node.Get("apiVersion").Pos, OldCRD,
				"%s is a v1beta1 CRD, a format that Kubernetes 1.22 removed", object.Name()).
				WithHint("use its v1 form: from the project's current release, from `controller-gen crd`,\n"+
					"or from a cluster that has it, with `kubectl get crd %s -o yaml`", object.Name())
		default:
			diags.Errorf(object.Node.Pos, OldCRD, "the CRD %s has the apiVersion %q", object.Name(), object.APIVersion()).
				WithHint("a CRD starts with `apiVersion: %s/v1`", crdGroup)
		}
	}
	return crds
}

func isMeantAsCRD(object Object) bool {
	group, _, _ := strings.Cut(object.APIVersion(), "/")
	if object.Node.Get("spec", "names", "plural") != nil {
		// A CRD with a typo in its kind or apiVersion must not go missing.
		return object.Kind() == CRDKind || group == crdGroup
	}
	return object.Kind() == CRDKind && (group == crdGroup || group == "")
}

// Authored returns a CRD as its author wrote it: without its status, the metadata that a server sets,
// and the annotations in which kubectl and controller-gen leave their own notes.
func Authored(crd Object) jsonval.Object {
	object := crd.JSON()
	metadata := jsonval.Object{"name": crd.Name()}
	annotations := jsonval.Get[jsonval.Object](object, "metadata", "annotations")
	delete(annotations, lastApplied)
	delete(annotations, "controller-gen.kubebuilder.io/version")
	for _, key := range []string{"labels", "annotations"} {
		if entries := jsonval.Get[jsonval.Object](object, "metadata", key); len(entries) > 0 {
			metadata[key] = entries
		}
	}
	return jsonval.Object{
		"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": metadata, "spec": object["spec"],
	}
}
