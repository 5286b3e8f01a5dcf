package fromgo

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/channel"
	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// followCRDs is for a repository that builds its CRDs with a tool of its own, which reads more from the Go source than
// controller-gen does, or changes the result. The files then say what the API is. followCRDs changes the spec to give
// the CRDs of the first copy, and under a gate those of a second channel if one of the other copies is that. It takes
// the changes back if they do not help, and returns the sets that the spec now follows.
func (im *importer) followCRDs(first crdSet, others []*repository.Copy) []crdSet {
	built, channels := im.draft.Project.CRDs, []crdSet{first}
	isChannel := func(other *repository.Copy) bool {
		return filepath.Dir(other.Path) == filepath.Dir(first.Path) && !other.OneFile && !isCopyOf(other, first.Copy)
	}
	if i := slices.IndexFunc(others, isChannel); i >= 0 && !first.onlyOldUnions {
		channels = append(channels, im.nearest(others[i], built))
		slices.SortStableFunc(channels, func(a, b crdSet) int { return channel.Compare(a.CRDs(), b.CRDs()) })
	}
	base, gated := channels[0], channels[len(channels)-1]
	f := &follower{
		Merger: channel.NewMerger(filepath.Base(gated.Path)),
		types:  map[*model.Type]*goType{}, done: map[*yamldoc.Node]bool{},
	}
	for _, t := range im.types {
		if t.inSpec() {
			f.types[t.model] = t
		}
	}
	follow := func() {
		if len(channels) > 1 {
			channels[1].gate = f.Gate
			setDefault(im.packages[0].document.Ensure("gates"), f.Gate, "The CRDs in "+im.fromSpec(gated.Path)+".")
		}
		for _, ours := range built {
			if theirs := gated.CRD(ours.Name); theirs != nil {
				f.resource(im.versionsOf(ours.CRD), crd.ForSet(ours, &first.options).CRD, f.Merge(base.CRD(ours.Name), theirs))
			}
		}
	}
	isNearer := func(_, after *compile.Project) bool {
		return im.nearest(base.Copy, after.WithGates(nil).CRDs).differences < base.differences
	}
	if !im.draft.Try(follow, isNearer) {
		return []crdSet{first}
	}
	if !first.onlyOldUnions {
		im.diags.Warnf(diag.Pos{File: im.displayPath(base.Path)}, codeCRD,
			"these CRDs are not controller-gen's alone, so the spec follows them where they differ from the Go types").
			WithHint("if they were only out of date, bring them up to date and import again")
	}
	return channels
}

// followPlurals gives a kind the plural that it has in the repository, if no CRD there has the one from its markers.
// A new plural would be a new resource.
func (im *importer) followPlurals() {
	var all []*openapi.CRD
	for _, copied := range im.repository.Copies {
		all = append(all, copied.CRDs()...)
	}
	im.draft.Try(func() {
		for _, ours := range im.draft.Project.CRDs {
			i := slices.IndexFunc(all, func(c *openapi.CRD) bool {
				return c.Spec.Group == ours.Spec.Group && c.Spec.Names.Kind == ours.Spec.Names.Kind
			})
			if i < 0 || slices.ContainsFunc(all, func(c *openapi.CRD) bool { return c.Name == ours.Name }) {
				continue
			}
			for _, kind := range im.versionsOf(ours.CRD) {
				kind.node.Set("plural", yamldoc.FromJSON(all[i].Spec.Names.Plural))
			}
		}
	}, func(_, _ *compile.Project) bool { return true })
}

// follower changes the nodes of a spec. Its methods take a part of the CRD that the spec gives now, as ours, and the
// same part of the repository's CRD, as theirs.
type follower struct {
	*channel.Merger
	types map[*model.Type]*goType
	// done has the nodes that have been changed: a type may have many uses.
	done map[*yamldoc.Node]bool
}

func (f *follower) resource(versions []*goType, ours, theirs *openapi.CRD) {
	storage := storageVersion(versions).node
	if names := theirs.Spec.Names.ShortNames; !slices.Equal(ours.Spec.Names.ShortNames, names) {
		storage.Set("shortNames", yamldoc.FromJSON(jsonval.List(names)))
	}
	if names := theirs.Spec.Names.Categories; !slices.Equal(ours.Spec.Names.Categories, names) {
		storage.Set("categories", yamldoc.FromJSON(jsonval.List(names)))
	}
	for _, kind := range versions {
		if name := kind.pkg.version; theirs.Schemas[name] != nil {
			specwrite.SetAll(kind.node, followable(channel.VersionChanges(ours, theirs, name)))
			f.value(kind.node, kind.model.Schema, ours.Schemas[name], theirs.Schemas[name])
		}
	}
}

// followable leaves out of a patch the keys that only the Go types may decide.
func followable(patch jsonval.Object) jsonval.Object {
	patch = specwrite.Merged(patch)
	for _, key := range []string{"storage", "type", "required", "properties", "items", "additionalProperties"} {
		delete(patch, key)
	}
	return patch
}

// value follows the keywords of one value, and then goes into it.
func (f *follower) value(node *yamldoc.Node, declared *model.Schema, ours, theirs *openapi.Schema) {
	if ours == nil || theirs == nil || declared == nil {
		return
	}
	isLeftOut := theirs.PreserveUnknown && theirs.Properties == nil && ours.Properties != nil
	if isLeftOut && declared.Shape == model.Ref && node.Get("type") != nil {
		dropSchema(node, theirs)
		return
	}
	if !f.done[node] {
		f.done[node] = true
		f.keywords(node, f.types[declared.Type], ours, theirs)
	}
	if element := declared.Element(); element != nil {
		key, each := "additionalProperties", openapi.Path{openapi.Each}
		if ours.Items != nil {
			key = "items"
		}
		inner := cmp.Or(node.Get(key), yamldoc.NewMapping())
		if f.value(inner, element, ours.At(each), theirs.At(each)); len(inner.Pairs) > 0 {
			node.Set(key, inner)
		}
		return
	}
	for ; declared != nil && declared.Shape == model.Ref; declared = declared.Base {
		if t := f.types[declared.Type]; t != nil {
			node = t.node
		}
	}
	if declared != nil {
		f.fields(node, declared, ours, theirs)
	}
}

// dropSchema makes a use of a struct take any content, as +kubebuilder:validation:Schemaless does.
func dropSchema(node *yamldoc.Node, theirs *openapi.Schema) {
	if node.Get("go", "type") == nil {
		node.Ensure("go").Set("type", node.Get("type"))
	}
	node.Set("type", yamldoc.FromJSON(cmp.Or(theirs.Type, "any")))
	node.Set("preserveUnknownFields", yamldoc.FromJSON(true))
}

func (f *follower) fields(node *yamldoc.Node, object *model.Schema, ours, theirs *openapi.Schema) {
	written := specwrite.Fields(node)
	for _, field := range object.Fields {
		i := slices.IndexFunc(written, func(pair yamldoc.Pair) bool { return pair.Key == field.Name })
		if t := f.types[field.Schema.Type]; field.Inline() && t != nil {
			f.fields(t.node, t.model.Schema.Underlying(), ours, theirs)
		} else if !field.Inline() && i >= 0 {
			if f.Gatings[theirs.Property(field.Name)].Adds {
				setDefault(written[i].Value, "gate", f.Gate)
			}
			f.value(written[i].Value, field.Schema, ours.Property(field.Name), theirs.Property(field.Name))
		}
	}
}

// keywords changes a node, and perhaps the rules of its named type, which may be nil.
func (f *follower) keywords(node *yamldoc.Node, named *goType, ours, theirs *openapi.Schema) {
	changes, gating := followable(channel.KeywordChanges(ours, theirs)), f.Gatings[theirs]
	gating.Patch = followable(gating.Patch)

	// In the CRD, the rules of a use are followed by those of its type.
	inherited := jsonval.Get[[]any](ours.Keyword(openapi.Validations))
	inherited = inherited[min(len(inherited), len(node.Get("validations").Elements())):]
	dropsInherited := func(patch jsonval.Object) bool {
		value, isChanged := patch["validations"]
		rules := jsonval.Get[[]any](value)
		return isChanged && !slices.EqualFunc(rules[max(len(rules)-len(inherited), 0):], inherited, jsonval.Equal)
	}
	belongsToType := named != nil && named.role == namedType && node.Get("validations") == nil &&
		(dropsInherited(changes) || dropsInherited(gating.Patch))
	ofType := channel.Gating{Gate: f.Gate, Patch: jsonval.Object{}}
	for i, patch := range []jsonval.Object{changes, gating.Patch} {
		switch rules, isChanged := patch["validations"]; {
		case !isChanged:
		case !belongsToType:
			patch["validations"] = slices.DeleteFunc(slices.Clone(jsonval.Get[[]any](rules)), func(rule any) bool {
				return slices.ContainsFunc(inherited, func(other any) bool { return jsonval.Equal(rule, other) })
			})
		case i == 0:
			named.node.Set("validations", yamldoc.FromJSON(rules))
		default:
			ofType.Patch["validations"] = rules
		}
	}
	if belongsToType {
		ofType.Apply(named.node)
		delete(changes, "validations")
		delete(gating.Patch, "validations")
	}
	specwrite.SetAll(node, changes)
	gating.Apply(node)
}
