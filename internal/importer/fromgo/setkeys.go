package fromgo

import (
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// storedVersion returns the Go type of the version that states what belongs to a whole CRD, or nil.
func (im *importer) storedVersion(crd *openapi.CRD) *goType {
	for _, versions := range im.resources() {
		if versions[0].pkg.group == crd.Spec.Group && versions[0].specName() == crd.Spec.Names.Kind {
			return versions[max(slices.IndexFunc(versions, func(kind *goType) bool { return kind.node.Get("storage") != nil }), 0)]
		}
	}
	return nil
}

// adoptKindKeys gives each kind the labels and annotations that only some CRDs of a copy have.
// It skips the kinds that are done.
func (im *importer) adoptKindKeys(first adoption, done []*openapi.CRD) {
	const approval = apiextensionsv1.KubeAPIApprovedAnnotation
	for _, crd := range first.CRDs() {
		if slices.ContainsFunc(done, func(other *openapi.CRD) bool { return other.Name == crd.Name }) {
			continue
		}
		kind := im.storedVersion(crd)
		for key, entries := range metadataOf(crd) {
			for _, name := range slices.Sorted(maps.Keys(entries)) {
				isCommon := !slices.ContainsFunc(first.CRDs(), func(other *openapi.CRD) bool { return metadataOf(other)[key][name] != entries[name] })
				if kind != nil && (!isCommon || name == approval) && !repository.IsTemplated(entries[name]) {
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

// splitByForm makes several sets of a directory whose files are not named alike.
func splitByForm(a adoption) []adoption {
	var parts []adoption
	for _, file := range a.Files {
		i := slices.IndexFunc(parts, func(part adoption) bool {
			return repository.FileNamePattern(part.Files[0]) == repository.FileNamePattern(file)
		})
		if i < 0 {
			i, parts = len(parts), append(parts, a)
			parts[i].Copy = &repository.Copy{Path: a.Path, OneFile: a.OneFile}
		}
		parts[i].Files = append(parts[i].Files, file)
	}
	return parts
}

// setNode writes a set, or says why none can give the copy. hasAll asks for every kind, also those that it lacks now.
func (im *importer) setNode(a adoption, loaded *compile.Project, hasAll bool) (node *yamldoc.Node, reason string) {
	node, file := yamldoc.NewMapping(), a.Files[0]
	setDefault(node, "path", im.fromSpec(a.Path))
	if pattern := repository.FileNamePattern(file); !a.OneFile && pattern != "{group}_{plural}.yaml" {
		setDefault(node, "fileName", pattern)
	}
	var gates []string
	if a.gate != "" {
		gates = []string{a.gate}
		setDefault(node, "gates", jsonval.List(gates))
	}
	built := loaded.WithGates(gates).CRDs
	if kinds := kindsOf(a, built); kinds != nil && (!hasAll || len(kinds) == len(built)) {
		setDefault(node, "kinds", kinds)
	}
	switch {
	case a.set.NoDescriptions:
		setDefault(node, "descriptions", false)
	case a.set.MaxDescriptionLength > 0:
		setDefault(node, "maxDescriptionLength", int64(a.set.MaxDescriptionLength))
	}
	if a.set.NoEmbeddedMetadata {
		setDefault(node, "embeddedMetadata", false)
	}
	if file.Header != "" {
		setDefault(node, "header", file.Header)
	}
	if file.AsYQ {
		setDefault(node, "style", "yq")
	}
	if reason = im.setDeployment(node, a, built); len(node.Pairs) == 1 {
		node = node.Get("path")
	}
	return node, reason
}

// kindsOf lists the kinds of a copy, or returns nil if it has all of them in the usual order.
func kindsOf(a adoption, built []*model.CRD) []any {
	crds := a.CRDs()
	if len(crds) == len(built) && (!a.OneFile || slices.EqualFunc(crds, built, func(old *openapi.CRD, c *model.CRD) bool { return old.Name == c.Name })) {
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
