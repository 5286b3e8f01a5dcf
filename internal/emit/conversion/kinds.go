package conversion

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// kindData is the entry of a kind in the table zzKinds. Its lists of strings are Go literals.
type kindData struct {
	Name     string
	Versions []kindVersionData
	Changes  []changesData
	Joined   []string
	Hooked   bool
}

// kindVersionData is a version in that table.
type kindVersionData struct {
	versionData
	// Neighbour is the next version on the way to the first one.
	Neighbour       string
	Steps           []stepData
	Lists, Defaults []string
}

// changesData has the fields that a step does not leave as they are.
type changesData struct {
	Step    string
	Changes []string
}

// Kinds returns what the generated code must know of the versions to work on their JSON.
func (d groupData) Kinds() []kindData {
	var kinds []kindData
	expander := expand.New(d.plan.api)
	for _, resource := range d.plan.resources() {
		table := kindTable{schemas: map[*model.Kind]*openapi.Schema{}, changes: map[step][]change{}}
		versions := resource.AllVersions()
		for _, kind := range versions {
			table.schemas[kind], _ = expander.Kind(kind)
			for _, s := range stepsFrom(kind) {
				table.changes[s] = changesOf(s, table.schemas[kind])
			}
		}
		data := kindData{Name: resource.Kind, Hooked: callsHook(resource), Joined: joinedSteps(resource)}
		for _, kind := range versions {
			entry := kindVersionData{versionData: version(d.file, kind)}
			if kind != versions[0] {
				entry.Neighbour = route(kind, versions[0], nil)[0].target().Version()
			}
			if kind != resource.Internal {
				entry.Lists, entry.Defaults = table.lists(kind), table.defaults(kind)
			}
			for _, s := range stepsFrom(kind) {
				entry.Steps = append(entry.Steps, d.step(s))
				if changes := table.changes[s]; len(changes) > 0 {
					data.Changes = append(data.Changes, changesData{s.name(), literals(changes)})
				}
			}
			data.Versions = append(data.Versions, entry)
		}
		kinds = append(kinds, data)
	}
	return kinds
}

// kindTable has the schemas of a kind's versions, and how they differ.
type kindTable struct {
	schemas map[*model.Kind]*openapi.Schema
	changes map[step][]change
}

// lists returns the list maps and sets of a version.
func (t kindTable) lists(kind *model.Kind) []string {
	var lists []string
	t.schemas[kind].Walk(func(path openapi.Path, node *openapi.Schema) bool {
		switch node.ListType {
		case "set":
			lists = append(lists, fmt.Sprintf("{%s, nil}", pathLiteral(path)))
		case "map":
			lists = append(lists, fmt.Sprintf("{%s, %#v}", pathLiteral(path), node.ListMapKeys))
		}
		return true
	})
	return lists
}

// defaults returns those that a version has and another lacks, and all within them.
func (t kindTable) defaults(kind *model.Kind) []string {
	var defaults []string
	var listed []openapi.Path
	t.schemas[kind].Walk(func(path openapi.Path, node *openapi.Schema) bool {
		if node.Default == nil || len(path) == 0 || path[len(path)-1] == openapi.Each {
			return true
		}
		if slices.ContainsFunc(listed, path.Under) || t.isLacking(kind, nil, path) {
			listed = append(listed, path)
			defaults = append(defaults, fmt.Sprintf("{%s, %s}", pathLiteral(path), gofile.Quote(jsonval.Text(node.Default))))
		}
		return true
	})
	return defaults
}

// isLacking reports whether some version beyond kind, seen from previous, lacks a default.
func (t kindTable) isLacking(kind, previous *model.Kind, path openapi.Path) bool {
	return slices.ContainsFunc(stepsFrom(kind), func(s step) bool {
		if s.target() == previous || s.target() == kind.Resource.Internal {
			return false
		}
		there := follow(t.changes[s], path)
		if there == nil {
			return true
		}
		node := t.schemas[s.target()].At(there)
		return node == nil || node.Default == nil || t.isLacking(s.target(), kind, there)
	})
}
