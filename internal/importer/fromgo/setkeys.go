package fromgo

import (
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// copyKindMetadata gives each kind the labels and annotations that only some CRDs of a set have. It skips the kinds of
// done, which may be nil.
func (im *importer) copyKindMetadata(set crdSet, done *repository.Copy) {
	const approval = apiextensionsv1.KubeAPIApprovedAnnotation
	for _, crd := range set.CRDs() {
		if done != nil && done.CRD(crd.Name) != nil {
			continue
		}
		kind := storageVersion(im.versionsOf(crdNamed(im.draft.Project.CRDs, crd.Name).CRD))
		for key, entries := range metadataOf(crd) {
			for _, name := range slices.Sorted(maps.Keys(entries)) {
				differs := func(other *openapi.CRD) bool { return metadataOf(other)[key][name] != entries[name] }
				if (slices.ContainsFunc(set.CRDs(), differs) || name == approval) && !repository.IsTemplated(entries[name]) {
					kind.node.Ensure(key).Set(name, yamldoc.FromJSON(entries[name]))
					kind.unapproved = kind.unapproved && name != approval
				}
			}
		}
	}
}

func metadataOf(crd *openapi.CRD) map[string]map[string]string {
	return map[string]map[string]string{"labels": crd.Labels, "annotations": crd.Annotations}
}

// splitByFileName makes several sets of a directory whose files are not named alike.
func splitByFileName(set crdSet) []crdSet {
	var parts []crdSet
	for _, file := range set.Files {
		i := slices.IndexFunc(parts, func(part crdSet) bool {
			return repository.FileNamePattern(part.Files[0]) == repository.FileNamePattern(file)
		})
		if i < 0 {
			i, parts = len(parts), append(parts, set)
			parts[i].Copy = &repository.Copy{Path: set.Path, OneFile: set.OneFile}
		}
		parts[i].Files = append(parts[i].Files, file)
	}
	return parts
}

// setNode writes a set, or says why none can give the copy. hasAll asks for every kind, also those that it lacks now.
func (im *importer) setNode(set crdSet, hasAll bool) (node *yamldoc.Node, reason string) {
	node, file := yamldoc.NewMapping(), set.Files[0]
	setDefault(node, "path", im.fromSpec(set.Path))
	if pattern := repository.FileNamePattern(file); !set.OneFile && pattern != "{group}_{plural}.yaml" {
		setDefault(node, "fileName", pattern)
	}
	var gates []string
	if set.gate != "" {
		gates = []string{set.gate}
		setDefault(node, "gates", jsonval.List(gates))
	}
	built := im.draft.Project.WithGates(gates).CRDs
	if kinds := kindsOf(set, built); kinds != nil && (!hasAll || len(kinds) == len(built)) {
		setDefault(node, "kinds", kinds)
	}
	switch {
	case set.options.NoDescriptions:
		setDefault(node, "descriptions", false)
	case set.options.MaxDescriptionLength > 0:
		setDefault(node, "maxDescriptionLength", int64(set.options.MaxDescriptionLength))
	}
	if set.options.NoEmbeddedMetadata {
		setDefault(node, "embeddedMetadata", false)
	}
	headers := []string{file.Header}
	for _, other := range set.Files {
		if repository.IsNotice(other.Header) {
			headers = append(headers, other.Header)
		}
	}
	if header := repository.JoinNotices(headers); header != "" {
		setDefault(node, "header", header+"\n")
	}
	if file.AsYQ {
		setDefault(node, "style", "yq")
	}
	if reason = im.setDeployment(node, set, built); len(node.Pairs) == 1 {
		node = node.Get("path")
	}
	return node, reason
}

// kindsOf lists the kinds of a copy, or returns nil if it has all of them in the usual order.
func kindsOf(set crdSet, built []*model.CRD) []any {
	crds := set.CRDs()
	sameName := func(old *openapi.CRD, c *model.CRD) bool { return old.Name == c.Name }
	if len(crds) == len(built) && (!set.OneFile || slices.EqualFunc(crds, built, sameName)) {
		return nil
	}
	var kinds []any
	for _, crd := range crds {
		kinds = append(kinds, shortestName(crd, built))
	}
	return kinds
}

func shortestName(crd *openapi.CRD, built []*model.CRD) string {
	kind := crd.Spec.Names.Kind
	if slices.ContainsFunc(built, func(c *model.CRD) bool { return c.Resource.Kind == kind && c.Name != crd.Name }) {
		return kind + "." + crd.Spec.Group
	}
	return kind
}
