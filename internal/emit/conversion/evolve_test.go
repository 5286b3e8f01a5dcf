package conversion_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// field is a node of a random API. Its id stays the same through every version, which gives the moves.
type field struct {
	id   int
	name string
	// scalar is empty for an object. wrap is "", "list", "keyed" or "map".
	scalar, wrap               string
	required, byValue, unknown bool
	fields                     []*field
}

// evolver makes an API, and changes it at random from version to version.
type evolver struct {
	*rand.Rand
	ids int
}

var scalars = []string{"string", "int32", "bool", "bytes", "quantity", "time", "any", "list<string>",
	"map<int64>", "metav1.LabelSelector"}

func (e *evolver) newField(depth int) *field {
	e.ids++
	f := &field{id: e.ids, name: fmt.Sprintf("f%d", e.ids)}
	e.changeOptions(f)
	if depth > 2 || depth > 0 && e.IntN(2) == 0 {
		f.scalar = scalars[e.IntN(len(scalars))]
		return f
	}
	if depth > 0 {
		f.wrap = []string{"", "", "", "", "list", "keyed", "map"}[e.IntN(7)]
	}
	for range 2 + e.IntN(2) {
		f.fields = append(f.fields, e.newField(depth+1))
	}
	return f
}

func (e *evolver) changeOptions(f *field) {
	f.required, f.byValue, f.unknown = e.IntN(4) == 0, e.IntN(4) == 0, e.IntN(8) == 0
}

func (f *field) clone() *field {
	clone := *f
	clone.fields = nil
	for _, child := range f.fields {
		clone.fields = append(clone.fields, child.clone())
	}
	return &clone
}

// objects lists f and the objects in it; those in lists and maps only if deep is set.
func (f *field) objects(deep bool) []*field {
	all := []*field{f}
	for _, child := range f.fields {
		if child.scalar == "" && (deep || child.wrap == "") {
			all = append(all, child.objects(deep)...)
		}
	}
	return all
}

func pick[T any](e *evolver, items []T) T { return items[e.IntN(len(items))] }

// change makes one change within one entry, or outside of all.
func (e *evolver) change(root *field) {
	scope := pick(e, slices.DeleteFunc(root.objects(true), func(f *field) bool { return f != root && f.wrap == "" }))
	if e.IntN(2) == 0 {
		scope = root
	}
	parent := pick(e, scope.objects(false))
	if len(parent.fields) == 0 || e.IntN(6) == 0 {
		parent.fields = append(parent.fields, e.newField(2))
		return
	}
	i := e.IntN(len(parent.fields))
	chosen := parent.fields[i]
	switch e.IntN(7) {
	case 0:
		parent.fields = slices.Delete(parent.fields, i, i+1)
	case 1:
		chosen.name += "r"
	case 2, 3:
		e.changeOptions(chosen)
	case 4:
		parent.fields[i] = e.newField(3)
		parent.fields[i].scalar, parent.fields[i].fields = "", []*field{chosen}
	default:
		parent.fields = slices.Delete(parent.fields, i, i+1)
		target := pick(e, scope.objects(false))
		target.fields = append(target.fields, chosen)
	}
}

func (f *field) schema() jsonval.Object {
	schema := jsonval.Object{"type": f.scalar}
	if f.scalar == "" {
		properties := jsonval.Object{}
		if f.wrap == "keyed" {
			properties["key"] = jsonval.Object{"type": "string", "required": true}
		}
		for _, child := range f.fields {
			properties[child.name] = child.fieldSchema()
		}
		schema = jsonval.Object{"type": "object", "properties": properties}
		if f.unknown && len(properties) > 0 {
			// The samples of the generated test use this name, so it is unknown in some versions only.
			schema["preserveUnknownFields"], properties["a"] = true, "string"
			if f.required {
				delete(properties, "a")
			}
		}
	}
	switch f.wrap {
	case "list":
		return jsonval.Object{"type": "array", "items": schema}
	case "keyed":
		return jsonval.Object{"type": "array", "items": schema, "listMapKeys": []any{"key"}}
	case "map":
		return jsonval.Object{"type": "object", "additionalProperties": schema}
	}
	return schema
}

func (f *field) fieldSchema() jsonval.Object {
	schema := f.schema()
	if f.required {
		schema["required"] = true
	}
	if f.byValue {
		schema["go"] = jsonval.Object{"pointer": false}
	}
	return schema
}

// makeOptional makes optional the fields that the previous version lacks, as conversion has no value for them.
func (f *field) makeOptional(previous map[int]place) {
	for _, child := range f.fields {
		_, wasThere := previous[child.id]
		child.required = child.required && (wasThere || child.scalar == "" && child.wrap == "" && len(child.fields) == 1)
		child.makeOptional(previous)
	}
}

// place is where a field is in one version.
type place struct {
	path, name string
	parent     int
}

func (f *field) places(prefix string, places map[int]place) map[int]place {
	for _, child := range f.fields {
		places[child.id] = place{prefix + child.name, child.name, f.id}
		if child.wrap != "" {
			child.places(prefix+child.name+"[*].", places)
		} else {
			child.places(prefix+child.name+".", places)
		}
	}
	return places
}

// randomVersions returns the documents of a group with three versions.
func randomVersions(seed uint64) string {
	e := &evolver{Rand: rand.New(rand.NewPCG(seed, 0))}
	spec := e.newField(0)
	var documents []string
	for _, version := range []string{"v1", "v2", "v3"} {
		kind := jsonval.Object{"storage": version == "v2", "conversion": jsonval.Object{"service": "a/b"}}
		if version != "v1" {
			old := spec.places("spec.", map[int]place{})
			spec = spec.clone()
			for range 8 {
				e.change(spec)
			}
			spec.makeOptional(old)
			moved := jsonval.Object{}
			for id, now := range spec.places("spec.", map[int]place{}) {
				if was, ok := old[id]; ok && (was.name != now.name || was.parent != now.parent) {
					moved[was.path] = now.path
				}
			}
			kind["moved"] = moved
		}
		kind["spec"] = spec.schema()
		documents = append(documents, jsonval.Text(jsonval.Object{
			"group": fmt.Sprintf("seed%d.example.com", seed), "version": version, "kinds": jsonval.Object{"Thing": kind},
		}))
	}
	return strings.Join(documents, "\n---\n")
}
