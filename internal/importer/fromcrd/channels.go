package fromcrd

import (
	"maps"
	"path"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/importer/channel"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Channel is a directory of CRDs, such as the standard or the experimental ones of a project.
type Channel struct {
	Name string
	CRDs []manifest.Object
}

// HasTwoForms reports whether two channels have a CRD in common, and in different forms.
func HasTwoForms(a, b Channel) bool {
	return slices.ContainsFunc(a.CRDs, func(first manifest.Object) bool {
		return slices.ContainsFunc(b.CRDs, func(second manifest.Object) bool {
			return first.Name() == second.Name() &&
				!jsonval.Equal(manifest.Authored(first)["spec"], manifest.Authored(second)["spec"])
		})
	})
}

// readChannels reads two forms of one API. They become two sets of CRDs, and the second set has a gate on.
func (im *importer) readChannels() {
	var names []string
	for _, given := range im.Channels {
		names, im.sets = append(names, given.Name), append(im.sets, readDefinitions(given.CRDs, im.diags))
	}
	if channel.Compare(crdsOf(im.sets[0]), crdsOf(im.sets[1])) > 0 {
		slices.Reverse(names)
		slices.Reverse(im.sets)
	}
	if names[0] == names[1] {
		names = []string{"standard", "experimental"}
	}
	bases := map[string]*openapi.CRD{}
	for _, d := range im.sets[0] {
		bases[d.crd.Name] = d.crd
		if !slices.ContainsFunc(im.sets[1], func(gated *definition) bool { return gated.crd.Name == d.crd.Name }) {
			im.diags.Errorf(d.node.Pos, Different, "%s has %s and %s does not, so it is no channel that adds to it",
				names[0], d.crd.Name, names[1]).WithHint("import one directory")
		}
	}
	if im.diags.Errors() > 0 {
		return
	}
	merger, gatedPath := channel.NewMerger(names[1]), path.Join("config/crd", names[1])
	sets := []jsonval.Object{{"path": path.Join("config/crd", names[0])}, {"path": gatedPath, "gates": []any{merger.Gate}}}
	for _, gated := range im.sets[1] {
		both := merger.Merge(bases[gated.crd.Name], gated.crd)
		im.definitions = append(im.definitions, &definition{node: gated.node, crd: both})
	}
	im.moveToSets(sets, "labels", func(crd *openapi.CRD) *map[string]string { return &crd.Labels })
	im.moveToSets(sets, "annotations", func(crd *openapi.CRD) *map[string]string { return &crd.Annotations })
	im.shapes.gatings = merger.Gatings
	im.settings = jsonval.Object{
		"gates":  jsonval.Object{merger.Gate: "What only " + gatedPath + " has."},
		"output": jsonval.Object{"crd": jsonval.List(sets)},
	}
}

func crdsOf(definitions []*definition) []*openapi.CRD {
	var crds []*openapi.CRD
	for _, d := range definitions {
		crds = append(crds, d.crd)
	}
	return crds
}

// moveToSets finds the labels or annotations that tell the CRDs of one channel from those of the other. It takes them
// out of the merged CRDs, and writes them under a key of the channel's set.
func (im *importer) moveToSets(sets []jsonval.Object, key string, of func(*openapi.CRD) *map[string]string) {
	var common [2]map[string]string
	for i, definitions := range im.sets {
		common[i] = maps.Clone(*of(definitions[0].crd))
		for _, d := range definitions {
			maps.DeleteFunc(common[i], func(name, value string) bool { return (*of(d.crd))[name] != value })
		}
	}
	for i := range common {
		for name, value := range common[i] {
			// A group of Kubernetes needs its approval whatever the set.
			if common[1-i][name] == value || name == apiextensionsv1.KubeAPIApprovedAnnotation {
				continue
			}
			sets[i][key] = specwrite.Merged(jsonval.Get[jsonval.Object](sets[i], key), jsonval.Object{name: value})
			for _, d := range im.definitions {
				*of(d.crd) = maps.Clone(*of(d.crd))
				delete(*of(d.crd), name)
			}
		}
	}
}
