package fromgo

import (
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/compile/crd"
	"github.com/kindsmith/kindsmith/generator/internal/importer/repository"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// adoption is a copy of the CRDs that the spec will write, as one set.
type adoption struct {
	*repository.Copy
	// set has the options that bring the spec's CRDs nearest to the copy's, and differences what is left.
	set         model.CRDSet
	differences int
	// onlyWording is set if those are rules for unions, which an older controller-gen words in another way.
	onlyWording bool
	gate        string
}

// frozen matches the directories whose CRDs are probably meant to stay as they are.
var frozen = regexp.MustCompile(`(?i)(^|/)(tests?|testdata|testing|fixtures?|e2e|examples?|docs?|site|releases?|v?\d+\.\d+[^/]*)(/|\.ya?ml$)`)

func crdNamed(crds []*model.CRD, name string) *model.CRD {
	if i := slices.IndexFunc(crds, func(c *model.CRD) bool { return c.Name == name }); i >= 0 {
		return crds[i]
	}
	return nil
}

// candidates returns the copies of the spec's CRDs that kindsmith could write, the likeliest source of the others first.
// It notes the rest as left.
func (im *importer) candidates(built []*model.CRD) []*repository.Copy {
	var found []*repository.Copy
	isForeign := func(crd *openapi.CRD) bool { return crdNamed(built, crd.Name) == nil }
	for _, all := range im.repository.Copies {
		own, relative := &repository.Copy{Path: all.Path, OneFile: all.OneFile}, im.fromSpec(all.Path)
		for _, file := range all.Files {
			switch {
			case !slices.ContainsFunc(file.CRDs, func(crd *openapi.CRD) bool { return !isForeign(crd) }):
			case file.Obstacle != "":
				im.leave(file.Path, file.Obstacle)
			case slices.ContainsFunc(file.CRDs, isForeign):
				im.leave(all.Path, "it has other CRDs too")
			case im.crdPaths != nil && !slices.Contains(im.crdPaths, all.Path):
				im.leave(all.Path, "--crd does not name it")
			case im.crdPaths == nil && frozen.MatchString(relative+"/"):
				im.leave(all.Path, "its path says that it is for tests or of a release; name it with --crd if not")
			default:
				own.Files = append(own.Files, file)
			}
		}
		if own.Files != nil {
			found = append(found, own)
		}
	}
	rank := func(c *repository.Copy) []int {
		flag := func(set bool) int { return len(strconv.FormatBool(set)) }
		path := filepath.ToSlash(im.fromSpec(c.Path))
		return []int{
			slices.Index(im.crdPaths, c.Path), flag(c.Files[0].Chart == nil), flag(!strings.Contains(path, "chart") && !strings.Contains(path, "helm")),
			flag(!c.OneFile), flag(c.Files[0].ByControllerGen), -len(c.CRDs()), flag(strings.Contains(path, "base")), len(path),
		}
	}
	slices.SortStableFunc(found, func(a, b *repository.Copy) int { return slices.Compare(rank(a), rank(b)) })
	return found
}

func (im *importer) leave(path, reason string) {
	if name := im.displayPath(path); im.result.Left[name] == "" {
		im.result.Left[name] = reason
	}
}

// fromSpec returns a path as the spec writes it.
func (im *importer) fromSpec(path string) string {
	relative, _ := filepath.Rel(im.specDir, path) // Both are absolute.
	return filepath.ToSlash(relative)
}

// nearest finds the options of controller-gen that a copy was built with.
func (im *importer) nearest(copied *repository.Copy, built []*model.CRD) adoption {
	longest := 0
	for _, crd := range copied.CRDs() {
		for _, schema := range crd.Schemas {
			schema.Walk(func(_ openapi.Path, s *openapi.Schema) bool {
				longest = max(longest, len(s.Description))
				return true
			})
		}
	}
	best := adoption{Copy: copied, differences: math.MaxInt}
	for _, limit := range slices.Concat([]int{0}, im.repository.DescriptionLimits(), []int{longest}) {
		for _, bare := range []bool{false, true} {
			set := model.CRDSet{NoDescriptions: longest == 0 && len(copied.CRDs()[0].Schemas) > 0, MaxDescriptionLength: limit, NoEmbeddedMetadata: bare}
			count, onlyWording := 0, true
			for _, old := range copied.CRDs() {
				if ours := crdNamed(built, old.Name); ours != nil {
					for _, difference := range schemaDifferences(old, crd.ForSet(ours, &set).CRD) {
						count++
						onlyWording = onlyWording && strings.HasSuffix(difference.Path, "].rule") && strings.Contains(jsonval.Text(difference.A), ".filter(x,x==true)")
					}
				}
			}
			if count < best.differences {
				best.set, best.differences, best.onlyWording = set, count, onlyWording
			}
			if count == 0 {
				return best
			}
		}
	}
	return best
}

// schemaDifferences leaves out what a set can change: metadata and the conversion block.
func schemaDifferences(old, ours *openapi.CRD) []openapi.Difference {
	same := *old
	same.ObjectMeta, same.Spec.Conversion = ours.ObjectMeta, ours.Spec.Conversion
	return same.Differences(ours)
}

// adoptCRDs writes `output.crd` for the copies of the CRDs that the repository has.
func (im *importer) adoptCRDs(loaded *compile.Project) (*compile.Project, error) {
	copies := im.candidates(loaded.CRDs)
	if len(copies) == 0 {
		return loaded, nil
	}
	first := im.nearest(copies[0], loaded.CRDs)
	adopted := []adoption{first}
	var err error
	if first.differences > 0 && (!first.Files[0].ByControllerGen || first.onlyWording) {
		if adopted, loaded, err = im.followCRDs(first, copies[1:], loaded); err != nil {
			return nil, err
		}
	}
	for _, copied := range copies {
		if slices.ContainsFunc(adopted, func(a adoption) bool { return a.Copy == copied }) {
			continue
		}
		// A copy that is as stale as the first one comes up to date with it.
		next := im.nearest(copied, loaded.Default().CRDs)
		if next.differences > 0 && !isCopyOf(copied, first.Copy) && !slices.Contains(im.crdPaths, copied.Path) {
			im.leave(copied.Path, "its CRDs differ from those of the Go types; name it with --crd to replace them")
			continue
		}
		adopted = append(adopted, next)
	}
	im.adoptKindKeys(adopted[0], nil)
	if len(adopted) > 1 && adopted[1].gate != "" {
		im.adoptKindKeys(adopted[1], adopted[0].CRDs())
	}
	if loaded, err = im.load(); err != nil || loaded.Failed() {
		return loaded, err
	}
	sets := &yamldoc.Node{Kind: yamldoc.Sequence}
	for i, a := range adopted {
		for _, part := range splitByForm(a) {
			node, reason := im.setNode(part, loaded, i == 0 && len(part.Files) == len(a.Files))
			if reason != "" {
				im.leave(a.Path, reason)
				continue
			}
			sets.Items, im.adopted = append(sets.Items, node), append(im.adopted, part)
		}
	}
	if output := im.packages[0].document.Ensure("output"); len(sets.Items) > 1 {
		output.Set("crd", sets)
	} else if output.Delete("crd"); len(sets.Items) == 1 && sets.Items[0].String() != model.DefaultCRDDirectory {
		output.Set("crd", sets.Items[0])
	}
	dropEmpty(im.packages[0].document, "output")
	return im.load()
}

func isCopyOf(copied, source *repository.Copy) bool {
	return !slices.ContainsFunc(copied.CRDs(), func(crd *openapi.CRD) bool {
		return !slices.ContainsFunc(source.CRDs(), func(other *openapi.CRD) bool {
			return other.Name == crd.Name && len(schemaDifferences(crd, other)) == 0
		})
	})
}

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
