package fromgo

import (
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// crdSet is a copy of the CRDs that the spec will write, as one set under `output.crd`.
type crdSet struct {
	*repository.Copy
	// options bring the spec's CRDs nearest to those of the copy, and differences counts what is left.
	options     model.CRDSet
	differences int
	// onlyOldUnions is set if all the differences are rules for unions, as an older controller-gen writes them.
	onlyOldUnions bool
	gate          string
}

// frozen matches the directories whose CRDs are probably meant to stay as they are.
var frozen = regexp.MustCompile(
	`(?i)(^|/)(tests?|testdata|testing|fixtures?|e2e|examples?|docs?|site|releases?|v?\d+\.\d+[^/]*)(/|\.ya?ml$)`)

func crdNamed(crds []*model.CRD, name string) *model.CRD {
	if i := slices.IndexFunc(crds, func(c *model.CRD) bool { return c.Name == name }); i >= 0 {
		return crds[i]
	}
	return nil
}

// candidates returns the copies of the spec's CRDs that kindsmith could write, and tells the user of the
// rest. The first is most likely the source of the others.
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
	// The source is the copy that is most like controller-gen's own output, unless --crd names another first.
	rank := func(c *repository.Copy) []int {
		file, rank := c.Files[0], []int{slices.Index(im.crdPaths, c.Path)}
		for _, isDerived := range []bool{file.Chart != nil, c.OneFile, !file.ByControllerGen, file.AsYQ} {
			if rank = append(rank, 0); isDerived {
				rank[len(rank)-1] = 1
			}
		}
		return append(rank, -len(c.CRDs()), len(c.Path))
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
func (im *importer) nearest(copied *repository.Copy, built []*model.CRD) crdSet {
	longest := 0
	for _, crd := range copied.CRDs() {
		for _, schema := range crd.Schemas {
			schema.Walk(func(_ openapi.Path, s *openapi.Schema) bool {
				longest = max(longest, len(s.Description))
				return true
			})
		}
	}
	isUndescribed := longest == 0 && len(copied.CRDs()[0].Schemas) > 0
	best := crdSet{Copy: copied, differences: math.MaxInt}
	// controller-gen cuts a description at the end of a sentence, or else at its limit and adds three dots.
	for _, limit := range []int{0, longest, max(longest-len("..."), 0)} {
		for _, bare := range []bool{false, true} {
			next := crdSet{Copy: copied, onlyOldUnions: true, options: model.CRDSet{
				NoDescriptions: isUndescribed, MaxDescriptionLength: limit, NoEmbeddedMetadata: bare,
			}}
			for _, old := range copied.CRDs() {
				ours := crdNamed(built, old.Name)
				if ours == nil {
					continue
				}
				for _, difference := range schemaDifferences(old, crd.ForSet(ours, &next.options).CRD) {
					next.differences++
					next.onlyOldUnions = next.onlyOldUnions && strings.HasSuffix(difference.Path, "].rule") &&
						strings.Contains(jsonval.Text(difference.A), ".filter(x,x==true)")
				}
			}
			if next.differences == 0 {
				return next
			} else if next.differences < best.differences {
				best = next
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
// writeSets then finds how much of them it keeps.
func (im *importer) dropDescriptions() (changed bool) {
	loaded := im.draft.Project
	if !loaded.Failed() || !slices.ContainsFunc(loaded.CRDs, func(c *model.CRD) bool { return !crd.FitsInEtcd(c) }) {
		return false
	}
	set := yamldoc.NewMapping()
	setDefault(set, "path", loaded.API.Output.Sets[0].Path)
	setDefault(set, "descriptions", false)
	im.packages[0].document.Ensure("output").Set("crd", set)
	return true
}

// writeSets writes `output.crd` for the copies of the CRDs that the repository has.
func (im *importer) writeSets() {
	copies := im.candidates(im.draft.Project.CRDs)
	if len(copies) == 0 {
		return
	}
	sets := im.chooseSets(copies)
	im.copyKindMetadata(sets[0], nil)
	if len(sets) > 1 && sets[1].gate != "" {
		im.copyKindMetadata(sets[1], sets[0].Copy)
	}
	if im.draft.Load(); im.draft.Project.Failed() {
		return
	}
	list := &yamldoc.Node{Kind: yamldoc.Sequence}
	for i, set := range sets {
		for _, part := range splitByFileName(set) {
			node, reason := im.setNode(part, i == 0 && len(part.Files) == len(set.Files))
			if reason != "" {
				im.leave(set.Path, reason)
				continue
			}
			list.Items, im.sets = append(list.Items, node), append(im.sets, part)
		}
	}
	if settings := im.packages[0].document.Ensure("output"); len(list.Items) > 1 {
		settings.Set("crd", list)
	} else if settings.Delete("crd"); len(list.Items) == 1 && list.Items[0].String() != model.DefaultCRDDirectory {
		settings.Set("crd", list.Items[0])
	}
	specwrite.DropEmpty(im.packages[0].document, "output")
	im.draft.Load()
}

// chooseSets returns the first copy, and those of the others that are a second channel or agree with the first.
func (im *importer) chooseSets(copies []*repository.Copy) []crdSet {
	first := im.nearest(copies[0], im.draft.Project.CRDs)
	sets := []crdSet{first}
	// Files that look as controller-gen wrote them differ because they are out of date, unless they have more to say.
	hasMore := func(old *openapi.CRD) bool {
		ours := crd.ForSet(crdNamed(im.draft.Project.CRDs, old.Name), &first.options)
		return losses(old.Normalize(), ours.Normalize()) != nil
	}
	isPatched := !first.Files[0].ByControllerGen || first.Files[0].AsYQ || slices.ContainsFunc(first.CRDs(), hasMore)
	if first.differences > 0 && (isPatched || first.onlyOldUnions) {
		sets = im.followCRDs(first, copies[1:])
	}
	for _, copied := range copies {
		if slices.ContainsFunc(sets, func(set crdSet) bool { return set.Copy == copied }) {
			continue
		}
		// A copy that is as stale as the first one comes up to date with it.
		next := im.nearest(copied, im.draft.Project.Default().CRDs)
		if next.differences > 0 && !isCopyOf(copied, first.Copy) && !slices.Contains(im.crdPaths, copied.Path) {
			im.leave(copied.Path, "its CRDs differ from those of the Go types; name it with --crd to replace them")
			continue
		}
		sets = append(sets, next)
	}
	return sets
}

func isCopyOf(copied, source *repository.Copy) bool {
	return !slices.ContainsFunc(copied.CRDs(), func(crd *openapi.CRD) bool {
		return source.CRD(crd.Name) == nil || len(schemaDifferences(crd, source.CRD(crd.Name))) > 0
	})
}
