// Package convtable turns a group's version history into the table that package converter works from.
// The conversion package is that table printed as Go, and kindsmith's own checks convert with it directly.
package convtable

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Hook stands for the user's function of this name.
type Hook string

// Call fails with a HookError, because the function is not part of kindsmith.
func (h Hook) Call(any) (any, error) { return nil, HookError(h) }

// HookError names a hook that a conversion needs.
type HookError string

func (e HookError) Error() string { return "only Go can run the hook " + string(e) }

// Is tells admission that the hook has not refused the value.
func (HookError) Is(target error) bool { return target == errors.ErrUnsupported }

// Build returns the table of the group's kinds that convert. It has no Go types.
func Build(api *model.API, group *model.Group) *converter.Table {
	table := &converter.Table{Group: group.Name}
	fields, expander := newFieldLister(group), expand.New(api)
	for _, resource := range group.Resources {
		if resource.Converts {
			table.Kinds = append(table.Kinds, buildKind(resource, fields, expander))
		}
	}
	if fields.needsFingerprints {
		table.ItemDefaults = itemDefaults(group)
	}
	return table
}

func buildKind(resource *model.Resource, fields *fieldLister, expander *expand.Expander) *converter.Kind {
	kind := &converter.Kind{Name: resource.Kind, Joined: joinedSteps(resource)}
	if resource.ListKind != resource.Kind+"List" {
		kind.ListName = resource.ListKind
	}
	for _, link := range resource.Links {
		before, after := link.Kinds[model.Before], link.Kinds[model.After]
		if after == resource.Internal {
			kind.Internal = &converter.Version{Name: before.Version()}
			continue
		}
		kind.Links = append(kind.Links, converter.Link{
			Before: before.Version(), After: after.Version(), Structs: fields.structs(resource.Kind, link.Root),
		})
	}
	// A kind cannot change once it has followed a path, so another does that.
	routes, schemas := &converter.Kind{Name: kind.Name, Links: kind.Links}, map[string]*openapi.Schema{}
	for _, version := range resource.Versions {
		schemas[version.Version()], _ = expander.Kind(version)
		routes.Versions = append(routes.Versions, &converter.Version{Name: version.Version()})
	}
	for _, version := range resource.Versions {
		name := version.Version()
		if version.Storage {
			kind.Storage = name
		}
		kind.Versions = append(kind.Versions, &converter.Version{
			Name: name, Status: version.HasStatusSubresource(), Retired: !version.Served,
			Lists: keyedLists(schemas[name]), Defaults: lackingDefaults(routes, schemas, version),
		})
	}
	shareLists(kind)
	return kind
}

// keyedLists returns the list maps and sets of a version.
func keyedLists(schema *openapi.Schema) (lists []converter.KeyedList) {
	schema.Walk(func(path openapi.Path, node *openapi.Schema) bool {
		if node.ListType == "set" || node.ListType == "map" {
			lists = append(lists, converter.KeyedList{Path: path.String(), Keys: node.ListMapKeys})
		}
		return true
	})
	return lists
}

// shareLists moves the lists that every version has to the kind.
func shareLists(kind *converter.Kind) {
	has := func(lists []converter.KeyedList, list converter.KeyedList) bool {
		return slices.ContainsFunc(lists, func(other converter.KeyedList) bool {
			return other.Path == list.Path && slices.Equal(other.Keys, list.Keys)
		})
	}
	for _, list := range kind.Versions[0].Lists {
		if !slices.ContainsFunc(kind.Versions, func(v *converter.Version) bool { return !has(v.Lists, list) }) {
			kind.Lists = append(kind.Lists, list)
		}
	}
	for _, version := range kind.Versions {
		all := version.Lists
		version.Lists = nil
		for _, list := range all {
			if !has(kind.Lists, list) {
				version.Lists = append(version.Lists, list)
			}
		}
	}
}

// lackingDefaults returns the defaults that a version has and another lacks, and all those within them.
func lackingDefaults(routes *converter.Kind, schemas map[string]*openapi.Schema, kind *model.Kind) []converter.Default {
	version := kind.Version()
	isLacking := func(path openapi.Path) bool {
		for other, schema := range schemas {
			there := routes.Follow(converter.Path(path), version, other)
			if node := schema.At(names(there)); there == nil || node == nil || node.Default == nil {
				return true
			}
		}
		return false
	}
	var defaults []converter.Default
	var listed []openapi.Path
	schemas[version].Walk(func(path openapi.Path, node *openapi.Schema) bool {
		isField := len(path) > 0 && path[len(path)-1] != openapi.Each
		if isField && node.Default != nil && (slices.ContainsFunc(listed, path.Under) || isLacking(path)) {
			listed = append(listed, path)
			entry := converter.Default{Path: path.String(), JSON: jsonval.Text(node.Default)}
			if parent := kind.Type.Schema.At(path[:len(path)-1]); parent != nil {
				field := parent.Property(path[len(path)-1])
				if field != nil && !field.OmitsZero() && zeroJSON(field.Schema) != nil {
					entry.Zero = jsonval.Text(zeroJSON(field.Schema))
				}
			}
			defaults = append(defaults, entry)
		}
		return true
	})
	return defaults
}

// names returns a path of the table with plain names, where the table has quoted some.
func names(path converter.Path) openapi.Path {
	plain := slices.Clone(openapi.Path(path))
	for i, segment := range path {
		if parsed, err := openapi.ParsePath(segment); err == nil && segment[0] == '[' {
			plain[i] = parsed[0]
		}
	}
	return plain
}

// joinedSteps lists the steps through removed versions.
// In each direction the last step comes first: its entries hold those of the others, and its fingerprints are right.
func joinedSteps(resource *model.Resource) (all []converter.JoinedStep) {
	for _, kind := range resource.Versions {
		if kind.Link == nil {
			continue
		}
		for _, from := range model.Sides {
			old, now := slices.Clone(kind.Joined), kind.Link.Kinds
			if from == model.After {
				slices.Reverse(old)
			}
			var steps []converter.JoinedStep
			var back [][][2]string
			for _, joined := range old {
				steps = slices.Insert(steps, 0, converter.JoinedStep{
					Name: joined.Versions[from] + ">" + joined.Versions[from.Other()],
					Now:  now[from].Version() + ">" + now[from.Other()].Version(), Moves: back,
				})
				var moves [][2]string
				for _, move := range joined.Moved {
					moves = append(moves, [2]string{move.Paths[from.Other()].String(), move.Paths[from].String()})
				}
				back = append([][][2]string{moves}, back...)
			}
			all = append(all, steps...)
		}
	}
	return all
}

// itemDefaults lists the defaults of fields inside lists, under each name that a field has in some version.
func itemDefaults(group *model.Group) map[string][]string {
	values := map[string][]string{}
	add := func(name string, texts ...string) (added bool) {
		for _, text := range texts {
			if i, isKnown := slices.BinarySearch(values[name], text); !isKnown {
				values[name], added = slices.Insert(values[name], i, text), true
			}
		}
		return added
	}
	inLists := map[*model.Schema]bool{}
	for _, resource := range group.Resources {
		for _, kind := range resource.Versions {
			kind.Type.Schema.Reach(map[*model.Schema]bool{}, func(s *model.Schema) {
				if resource.Converts && s.Shape == model.List {
					s.Elem.Reach(inLists, func(*model.Schema) {})
				}
			})
		}
	}
	for s := range inLists {
		for _, field := range s.Fields {
			if value := field.Schema.GoDefault(); value != nil {
				add(field.Name, jsonval.Text(value))
			}
		}
	}
	if len(values) == 0 {
		return nil
	}
	for added := true; added; {
		added = false
		for _, pair := range group.StructPairs {
			for _, f := range pair.Fields() {
				added = f.Counterpart != nil && add(f.Counterpart.Name, values[f.Name]...) || added
			}
		}
	}
	return values
}

// ConvertValue returns what a declared move makes of a value of one side. It reports false for any other conversion.
func ConvertValue(v *model.ValuePair, from model.Side, value any) (any, bool) {
	if method := v.Innermost().Method; method != model.ByValues && method != model.ByUnit {
		return nil, false
	}
	versions := [2]string{"before", "after"}
	field := converter.Field{Before: "value", After: "value", Value: new(fieldLister).value(v)}
	table := &converter.Table{Kinds: []*converter.Kind{{
		Name: "Value", Versions: []*converter.Version{{Name: versions[model.Before]}, {Name: versions[model.After]}},
		Links: []converter.Link{{
			Before: versions[model.Before], After: versions[model.After],
			Structs: map[string][]converter.Field{"Value": {field}},
		}},
	}}}
	converted, err := table.ConvertUnstructured(jsonval.Object{"value": runtime.DeepCopyJSONValue(value)},
		schema.GroupVersionKind{Version: versions[from], Kind: "Value"}, versions[from.Other()])
	return converted["value"], err == nil
}
