package fromgo

import (
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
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

// dropDescriptions leaves them out of CRDs that no cluster could store with them, as the repository must do too.
// adoptCRDs then finds how much of them it keeps.
func (im *importer) dropDescriptions(loaded *compile.Project) (changed bool) {
	if !loaded.Failed() || !slices.ContainsFunc(loaded.CRDs, func(c *model.CRD) bool { return !crd.FitsInEtcd(c) }) {
		return false
	}
	set := yamldoc.NewMapping()
	setDefault(set, "path", loaded.API.Output.Sets[0].Path)
	setDefault(set, "descriptions", false)
	im.packages[0].document.Ensure("output").Set("crd", set)
	return true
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
	// Files just as controller-gen wrote them differ because they are out of date. Those that yq has touched were patched.
	if first.differences > 0 && (!first.Files[0].ByControllerGen || first.Files[0].AsYQ || first.onlyWording) {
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
