package e2e

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// jobField describes a field of the single-version Job of specs/apply, and how the versions of the other show it.
type jobField struct {
	// names has its name in a version, where that differs. "-" says that the version lacks it.
	names map[string]string
	// One of the following is set. An object has fields, a list map or a map has entries with them.
	values []any
	fields map[string]jobField
	set    bool
	list   bool
	keyed  bool
}

var (
	jobVersions = []string{"v1", "v2", "v3"}
	sinceV2     = map[string]string{"v1": "-"}
	sinceV3     = map[string]string{"v1": "-", "v2": "-"}
	words       = []any{"", "a", "b"}
	numbers     = []any{int64(0), int64(3), int64(5)}
	flags       = []any{false, true}
	oldModes    = map[any]any{"ReadOnly": "ro", "ReadWrite": "rw"}
)

// jobShape returns the fields of a Job. Unless canonical is set, it has values that Go would write in another way.
func jobShape(canonical bool) jobField {
	durations, quantities := []any{"4h0m0s", "1m30s"}, []any{"1Gi", "500m"}
	if !canonical {
		durations, quantities = append(durations, "4h", "90s"), append(quantities, "1024Mi", int64(2))
	}
	return jobField{fields: map[string]jobField{
		"spec": {fields: map[string]jobField{
			"image":    {values: words, names: map[string]string{"v3": "container.image"}},
			"replicas": {values: numbers, names: map[string]string{"v1": "size"}},
			"timeout":  {values: durations},
			"mode":     {values: []any{"ReadOnly", "ReadWrite"}},
			"debug":    {values: flags, names: map[string]string{"v2": "-", "v3": "-"}},
			"note":     {values: words, names: sinceV2},
			"retries":  {values: numbers, names: sinceV2},
			"env":      {names: sinceV2, fields: map[string]jobField{"A": {values: words}, "B.c/d": {values: words}}},
			"tags":     {names: sinceV2, set: true},
			"steps": {list: true, names: map[string]string{"v3": "tasks"}, fields: map[string]jobField{
				"command": {values: []any{[]any{"a"}, []any{"a", "b"}}, names: map[string]string{"v1": "cmd"}},
				"weight":  {values: numbers, names: sinceV2},
				"wait":    {values: durations, names: sinceV3},
			}},
			"pools":  {keyed: true, fields: map[string]jobField{"nodes": {values: numbers}, "zone": {values: words, names: sinceV2}}},
			"limits": {names: sinceV3, fields: map[string]jobField{"memory": {values: quantities}, "burst": {values: flags}}},
			"volumes": {list: true, names: sinceV3, fields: map[string]jobField{
				"capacity": {values: quantities}, "class": {values: words},
			}},
		}},
		"status": {fields: map[string]jobField{
			"phase": {values: words}, "replicas": {values: numbers}, "attempts": {values: numbers, names: sinceV2},
		}},
	}}
}

// view returns a value of the single version as another version shows it.
func (f jobField) view(value any, version string) any {
	entry := jobField{fields: f.fields}
	switch {
	case f.fields == nil && version == "v1":
		if text, isText := value.(string); isText && oldModes[text] != nil {
			return oldModes[text]
		}
		return value
	case f.fields == nil:
		return value
	case f.list:
		items := []any{}
		for _, item := range value.([]any) {
			items = append(items, entry.view(item, version))
		}
		return items
	}
	shown := map[string]any{}
	for name, inner := range value.(map[string]any) {
		field := f.fields[name]
		if f.keyed {
			field = entry
		}
		switch outer, moved, isMoved := strings.Cut(field.names[version], "."); {
		case outer == "":
			shown[name] = field.view(inner, version)
		case isMoved:
			shown[outer] = map[string]any{moved: inner}
		case outer != "-":
			shown[outer] = field.view(inner, version)
		}
	}
	return shown
}

// change returns a value, or nil, with random changes to what a version shows of it. Each field is kept with some odds.
func (f jobField) change(r *rand.Rand, value any, version string, keep float64) any {
	entry := jobField{fields: f.fields}
	old, _ := value.(map[string]any)
	switch {
	case f.values != nil:
		return f.values[r.IntN(len(f.values))]
	case f.set:
		return someKeys(r)
	case f.list:
		items := []any{}
		for _, key := range someKeys(r) {
			item := map[string]any{"name": key}
			was, _ := value.([]any)
			if i := slices.IndexFunc(was, func(item any) bool { return item.(map[string]any)["name"] == key }); i >= 0 {
				item = was[i].(map[string]any)
			}
			items = append(items, entry.change(r, item, version, keep))
		}
		return items
	case f.keyed:
		entries := map[string]any{}
		for _, key := range someKeys(r) {
			entries[key.(string)] = entry.change(r, old[key.(string)], version, keep)
		}
		return entries
	}
	changed := map[string]any{}
	maps.Copy(changed, old)
	for _, name := range slices.Sorted(maps.Keys(f.fields)) {
		switch field := f.fields[name]; {
		case field.names[version] == "-" || r.Float64() < keep:
		case r.IntN(4) == 0:
			delete(changed, name)
		default:
			changed[name] = field.change(r, old[name], version, keep)
		}
	}
	return changed
}

func someKeys(r *rand.Rand) []any {
	keys := []any{"x", "y", "z"}
	r.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys[:1+r.IntN(len(keys))]
}
