package fromgo

import (
	"cmp"
	"path/filepath"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/compile/crd"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/importer/repository"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/naming"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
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
		f.resource(im.versionsOf(ours), crd.ForSet(ours, &first.set).CRD, named(channels[0], ours), named(channels[len(channels)-1], ours))
	}
	followed, err := im.load()
	if err == nil && !followed.Failed() {
		if after := im.nearest(channels[0].Copy, followed.WithGates(nil).CRDs); after.differences < im.nearest(channels[0].Copy, loaded.CRDs).differences {
			if !first.onlyWording {
				im.diags.Warnf(diag.Pos{File: im.displayPath(channels[0].Path)}, codeCRD,
					"controller-gen has not written these CRDs, so the spec follows them where they differ from the Go types").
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

func (f *follower) resource(versions []*goType, ours, plain, gated *openapi.CRD) {
	for _, kind := range versions {
		name := kind.pkg.version
		find := func(crd *openapi.CRD) (*openapi.Schema, any) {
			if crd == nil || crd.Schemas[name] == nil {
				return nil, nil
			}
			i := slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == name })
			return crd.Schemas[name], crd.Spec.Versions[i].Served
		}
		var s schemas
		var served [3]any
		s.ours, served[0] = find(ours)
		s.plain, served[1] = find(plain)
		s.gated, served[2] = find(gated)
		if s.gated == nil {
			continue
		}
		if s.plain == nil {
			setDefault(kind.node, "gate", f.gate)
			served[1] = served[2]
		}
		f.key(kind.node, "served", served[0], served[1], served[2])
		f.value(kind.node, kind.model.Schema, s)
	}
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
