package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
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
	// atomic marks a list without keys, which only editRules changes.
	atomic bool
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

// jobShape returns the fields of a Job, with some values that Go would write in another way.
func jobShape() jobField {
	durations, quantities := []any{"4h0m0s", "1m30s", "4h", "90s"}, []any{"1Gi", "500m", "1024Mi", int64(2)}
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
			"pools": {keyed: true, fields: map[string]jobField{
				"nodes": {values: numbers}, "zone": {values: words, names: sinceV2},
			}},
			"rules": {list: true, atomic: true, fields: map[string]jobField{
				"match": {}, "action": {}, "log": {names: sinceV2},
			}},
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
		case field.atomic || field.names[version] == "-" || r.Float64() < keep:
		case r.IntN(4) == 0:
			delete(changed, name)
		default:
			changed[name] = field.change(r, old[name], version, keep)
		}
	}
	if len(changed) == 0 && keep > 0 {
		return f.change(r, value, version, 0)
	}
	return changed
}

func someKeys(r *rand.Rand) []any {
	keys := []any{"x", "y", "z"}
	r.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys[:1+r.IntN(len(keys))]
}

// pickWrite returns a random write through a version. before is the Job of the single version, or nil.
func (h *history) pickWrite(version string, before *unstructured.Unstructured) func(side) error {
	ctx, part, manager := h.Context(), "spec", string(rune('a'+h.IntN(3)))
	// Only a manager that stays with its version has labels: see the limits in docs/how-to/versions.md.
	labelled := h.IntN(4) == 0
	if labelled {
		manager = "labelling-" + version
	}
	var subresource []string
	if before != nil && h.IntN(6) == 0 {
		// A write to status cannot change annotations, and so cannot remove what its version lacks.
		part, subresource, manager = "status", []string{"status"}, version
	}
	verb := []string{"apply", "apply", "force", "force", "force", "update", "merge", "json", "scale"}[h.IntN(9)]
	if h.admits && h.IntN(3) == 0 {
		verb = []string{"replace", "copy annotations", "edit annotations", "edit rules", "edit rules"}[h.IntN(5)]
	}
	if before == nil && verb != "apply" && verb != "force" {
		verb = "create"
	}
	var was any
	keep := 0.5
	if !slices.Contains([]string{"create", "apply", "force", "scale"}, verb) {
		was, keep = before.Object[part], 0.7
	}
	fields := map[string]any{part: h.shape.fields[part].change(h.Rand, was, version, keep)}
	if spec, hasSpec := was.(map[string]any); verb == "edit rules" && part == "spec" && hasSpec {
		spec = maps.Clone(spec)
		spec["rules"] = h.editRules(spec["rules"], version)
		fields[part] = spec
	}
	// A scale that changes nothing makes the server lose track of who owns the field.
	replicas := 10 + len(h.log)
	h.log = append(h.log, fmt.Sprintf("%s by %s in %s: %s", verb, manager, version, h.json(fields)))

	return func(s side) (err error) {
		object, options := h.manifest(s, fields), metav1.PatchOptions{FieldManager: manager}
		if labelled {
			object.SetLabels(map[string]string{manager: "yes"})
		}
		patch := func(kind types.PatchType, text []byte, subresource ...string) {
			_, err = s.Patch(ctx, h.name, kind, text, options, subresource...)
		}
		switch verb {
		case "create":
			_, err = s.Create(ctx, object, metav1.CreateOptions{FieldManager: manager})
		case "apply", "force":
			options.Force = new(verb == "force" || h.force)
			patch(types.ApplyPatchType, h.json(object), subresource...)
		case "update", "replace", "copy annotations", "edit annotations", "edit rules":
			current := h.get(s)
			if s.apiVersion != "one.example.com/v1" {
				current.SetAnnotations(spoil(current.GetAnnotations(), verb))
			}
			current.Object[part] = object.Object[part]
			_, err = s.Update(ctx, current, metav1.UpdateOptions{FieldManager: manager}, subresource...)
		case "merge":
			text, err := jsonpatch.CreateMergePatch(h.json(map[string]any{part: h.get(s).Object[part]}), h.json(s.view(fields)))
			h.must(err)
			patch(types.MergePatchType, text, subresource...)
		case "json":
			add := map[string]any{"op": "add", "path": "/" + part, "value": object.Object[part]}
			patch(types.JSONPatchType, h.json([]any{add}), subresource...)
		case "scale":
			patch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"replicas": %d}}`, replicas), "scale")
		}
		return err
	}
}

// editRules makes one change to a list without keys: it adds, removes, edits or moves an item.
func (h *history) editRules(value any, version string) []any {
	old, _ := value.([]any)
	rules := slices.Clone(old)
	rule := map[string]any{"match": fmt.Sprint("m", len(h.log)), "action": words[h.IntN(len(words))]}
	if version != "v1" {
		rule["log"] = h.IntN(2) == 0
	}
	if len(rules) < 2 || h.IntN(3) == 0 {
		return slices.Insert(rules, h.IntN(len(rules)+1), any(rule))
	}
	switch i := h.IntN(len(rules)); h.IntN(3) {
	case 0:
		return slices.Delete(rules, i, i+1)
	case 1:
		edited := maps.Clone(rules[i].(map[string]any))
		edited["match"] = rule["match"]
		rules[i] = edited
	default:
		rules[0], rules[i] = rules[i], rules[0]
	}
	return rules
}

// spoil returns an object's annotations as a careless or a scheming client would send them.
func spoil(annotations map[string]string, verb string) map[string]string {
	const key = "many.example.com/conversion-data"
	switch verb {
	case "replace":
		return nil
	case "copy annotations":
		return map[string]string{key: `{"version":1,"lost":{"v2>v1":{"spec.note":"other","status.attempts":9},` +
			`"v1>v2":{"spec.debug":true},"v3>v2":{"spec.limits":{"burst":true}}}}`}
	case "edit annotations":
		if annotations[key] != "" {
			annotations[key] = strings.NewReplacer(":3", ":4", ":5", ":6", "true", "false", `:"a"`, `:"z"`).
				Replace(annotations[key])
		}
	}
	return annotations
}
