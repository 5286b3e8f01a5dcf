package fromgo

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// A repository may build its CRDs with a tool of its own, which reads more from the Go source than controller-gen does,
// or changes the result. Then the files say what the API is, and the spec follows them.

// followCRDs changes the spec until it gives the CRDs of a copy, and under a gate those of a second channel, if one
// of the others is that. It takes the changes back if they do not help.
func (im *importer) followCRDs(first adoption, others []*repository.Copy, loaded *compile.Project) ([]adoption, *compile.Project, error) {
	channels := []adoption{first}
	for _, other := range others {
		if filepath.Dir(other.Path) == filepath.Dir(first.Path) && !other.OneFile && !isCopyOf(other, first.Copy) && len(channels) == 1 && !first.onlyWording {
			channels = append(channels, im.nearest(other, loaded.CRDs))
			slices.SortStableFunc(channels, func(a, b adoption) int { return size(a) - size(b) })
			channels[1].gate = naming.Exported(filepath.Base(channels[1].Path))
		}
	}
	saved := map[*goType]*yamldoc.Node{}
	f := &follower{types: map[*model.Type]*goType{}, done: map[*yamldoc.Node]bool{}, gate: channels[len(channels)-1].gate, set: first.set}
	for _, t := range im.types {
		if t.inSpec() {
			saved[t], f.types[t.model] = t.node.Clone(), t
		}
	}
	root := im.packages[0].document
	if f.gate != "" {
		root.Ensure("gates").Set(f.gate, yamldoc.FromJSON("The CRDs in "+im.fromSpec(channels[1].Path)+"."))
	}
	for _, ours := range loaded.CRDs {
		f.resource(im.versionsOf(ours), im.storedVersion(ours.CRD), crd.ForSet(ours, &first.set).CRD, named(channels[0], ours), named(channels[len(channels)-1], ours))
	}
	followed, err := im.load()
	if err == nil && !followed.Failed() {
		if after := im.nearest(channels[0].Copy, followed.WithGates(nil).CRDs); after.differences < im.nearest(channels[0].Copy, loaded.CRDs).differences {
			if !first.onlyWording {
				im.diags.Warnf(diag.Pos{File: im.displayPath(channels[0].Path)}, codeCRD,
					"these CRDs are not controller-gen's alone, so the spec follows them where they differ from the Go types").
					WithHint("if they were only out of date, bring them up to date and import again")
			}
			return channels, followed, nil
		}
	}
	for t, node := range saved {
		*t.node = *node
	}
	root.Delete("gates")
	loaded, err = im.load()
	return []adoption{first}, loaded, err
}

func size(a adoption) (bytes int) {
	for _, crd := range a.CRDs() {
		bytes += crd.Size()
	}
	return bytes
}

func named(a adoption, ours *model.CRD) *openapi.CRD {
	if i := slices.IndexFunc(a.CRDs(), func(crd *openapi.CRD) bool { return crd.Name == ours.Name }); i >= 0 {
		return a.CRDs()[i]
	}
	return nil
}

func (im *importer) versionsOf(ours *model.CRD) []*goType {
	resources := im.resources()
	return resources[slices.IndexFunc(resources, func(versions []*goType) bool {
		return versions[0].pkg.group == ours.Resource.Group && versions[0].specName() == ours.Resource.Kind
	})]
}

// follower changes the nodes of a spec.
type follower struct {
	types map[*model.Type]*goType
	// done has the nodes that have been changed: a type may have many uses.
	done map[*yamldoc.Node]bool
	gate string
	set  model.CRDSet
}

// schemas has one value in the spec's CRD, and in the plain and the gated channel. The last two may be nil.
type schemas struct{ ours, plain, gated *openapi.Schema }

func (s schemas) at(step string) schemas {
	child := func(parent *openapi.Schema) *openapi.Schema {
		if parent == nil {
			return nil
		}
		return parent.At(openapi.Path{step})
	}
	return schemas{child(s.ours), child(s.plain), child(s.gated)}
}

// versionKeys has the spec's key for each setting of a CRD's version.
var versionKeys = [][2]string{
	{"served", "served"}, {"deprecated", "deprecated"}, {"deprecationWarning", "deprecationWarning"},
	{"subresources", "subresources"}, {"printerColumns", "additionalPrinterColumns"}, {"selectableFields", "selectableFields"},
}

// resource follows one CRD. stored is the version that states what belongs to all.
func (f *follower) resource(versions []*goType, stored *goType, ours, plain, gated *openapi.CRD) {
	if gated == nil {
		return
	}
	built, without, with := ours.JSON(), cmp.Or(plain, gated).JSON(), gated.JSON()
	for _, key := range []string{"shortNames", "categories"} {
		listed := func(crd jsonval.Object) any { return jsonval.Get[any](crd, "spec", "names", key) }
		f.key(stored.node, key, listed(built), listed(without), listed(without))
	}
	for _, kind := range versions {
		name := kind.pkg.version
		s := schemas{ours: ours.Schemas[name], gated: gated.Schemas[name]}
		if s.gated == nil {
			continue
		}
		if plain != nil {
			s.plain = plain.Schemas[name]
		}
		plainVersion := versionIn(without, name)
		if s.plain == nil {
			setDefault(kind.node, "gate", f.gate)
			plainVersion = versionIn(with, name)
		}
		for _, key := range versionKeys {
			f.key(kind.node, key[0], versionIn(built, name)[key[1]], plainVersion[key[1]], versionIn(with, name)[key[1]])
		}
		f.value(kind.node, kind.model.Schema, s)
	}
}

// versionIn returns an entry of a CRD's versions, or nil.
func versionIn(crd jsonval.Object, name string) jsonval.Object {
	for _, version := range jsonval.Get[[]any](crd, "spec", "versions") {
		if jsonval.Get[string](version, "name") == name {
			return jsonval.Get[jsonval.Object](version)
		}
	}
	return nil
}

// value follows the keywords of one value, and then goes into it.
func (f *follower) value(node *yamldoc.Node, declared *model.Schema, s schemas) {
	if s.ours == nil || s.gated == nil || declared == nil {
		return
	}
	if !f.done[node] {
		f.done[node] = true
		f.keywords(node, f.types[declared.Type], s)
	}
	if element := declared.Element(); element != nil {
		key := "additionalProperties"
		if s.ours.Items != nil {
			key = "items"
		}
		inner := cmp.Or(node.Get(key), yamldoc.NewMapping())
		if f.value(inner, element, s.at(openapi.Each)); len(inner.Pairs) > 0 {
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
		f.fields(node, declared, s)
	}
}

func (f *follower) fields(node *yamldoc.Node, object *model.Schema, s schemas) {
	for _, field := range object.Fields {
		if field.Inline() {
			if t := f.types[field.Schema.Type]; t != nil {
				f.fields(t.node, t.model.Schema.Underlying(), s)
			}
			continue
		}
		i := slices.IndexFunc(fieldsOf(node), func(pair yamldoc.Pair) bool { return pair.Key == field.Name })
		if i < 0 {
			continue
		}
		own, inner := fieldsOf(node)[i].Value, s.at(field.Name)
		if s.plain != nil && inner.plain == nil && inner.gated != nil {
			setDefault(own, "gate", f.gate)
		}
		f.value(own, field.Schema, inner)
	}
}

// keywords changes a node, and its named type, which may be nil.
func (f *follower) keywords(node *yamldoc.Node, named *goType, s schemas) {
	plain := cmp.Or(s.plain, s.gated)
	names := slices.Concat(keywordNames(s.ours), keywordNames(plain), keywordNames(s.gated))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		values := []any{s.ours.Keyword(name), plain.Keyword(name), s.gated.Keyword(name)}
		switch name {
		case "properties", "items", "additionalProperties", "required", "type":
			continue
		case openapi.Validations:
			// A use adds its rules to those of its type.
			inherited := jsonval.Get[[]any](values[0])
			inherited = inherited[min(len(inherited), len(node.Get("validations").Elements())):]
			isAdded := func(rules any) bool {
				list := jsonval.Get[[]any](rules)
				return len(list) >= len(inherited) && slices.EqualFunc(list[len(list)-len(inherited):], inherited, jsonval.Equal)
			}
			if named != nil && named.role == namedType && node.Get("validations") == nil && (!isAdded(values[1]) || !isAdded(values[2])) {
				f.key(named.node, "validations", values[0], values[1], values[2])
				continue
			}
			for i, rules := range values {
				values[i] = slices.DeleteFunc(slices.Clone(jsonval.Get[[]any](rules)), func(rule any) bool {
					return slices.ContainsFunc(inherited, func(other any) bool { return jsonval.Equal(rule, other) })
				})
			}
		}
		f.key(node, spec.ShortName(name), values[0], values[1], values[2])
	}
}

func keywordNames(s *openapi.Schema) []string {
	var names []string
	for name := range s.Keywords() {
		names = append(names, name)
	}
	return names
}

// key gives a key of a node the value of the plain channel, and under the gate that of the other.
func (f *follower) key(node *yamldoc.Node, name string, ours, plain, gated any) {
	if !jsonval.Equal(ours, plain) {
		node.Set(name, yamldoc.FromJSON(plain))
	}
	if !jsonval.Equal(plain, gated) {
		node.Ensure("with", f.gate).Set(name, yamldoc.FromJSON(gated))
	}
}
