// Package specs makes random specs, and random changes to a spec, for property tests.
package specs

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

type object = map[string]any

// shape is a schema, with what the generator has to know to use it validly.
type shape struct {
	schema object
	// sample is a valid value, or nil if none is known.
	sample any
	// typed is set if CEL can see the value, and transition if it holds an immutable field.
	typed, transition bool
}

type maker struct {
	*rand.Rand
	types object
	named []shape
	// serial numbers the properties of embedded structs, which must differ from those beside them.
	serial int
}

// Random returns a valid spec that mixes every shape. The same seed gives the same spec, in a group of its own.
func Random(seed uint64) []byte {
	m := &maker{Rand: rand.New(rand.NewPCG(seed, 0)), types: object{}}
	for i := range 2 + m.IntN(4) {
		name := fmt.Sprint("Named", i)
		declared := m.shape(2)
		m.types[name], declared.schema = declared.schema, object{"type": name}
		m.named = append(m.named, declared)
	}
	kinds := object{}
	for _, name := range []string{"Alpha", "Test", "postgresql"}[m.IntN(2):][:1+m.IntN(2)] {
		kinds[name] = m.kind()
	}
	data, err := json.MarshalIndent(object{
		"kindsmith": "v1", "group": fmt.Sprintf("random%d.example.com", seed), "version": "v1", "kinds": kinds,
		"types": m.types,
	}, "", "  ")
	if err != nil {
		panic(err)
	}
	return data
}

func (m *maker) oneIn(n int) bool { return m.IntN(n) == 0 }

func pick[T any](m *maker, items ...T) T { return items[m.IntN(len(items))] }

func (m *maker) kind() object {
	spec := m.object(3)
	kind := object{
		"spec": m.asProperty(spec), "description": pick(m, descriptions...), "scope": pick(m, "Namespaced", "Cluster"),
	}
	if m.oneIn(2) {
		kind["status"], kind["subresources"] = m.object(1).schema, object{"status": object{}}
	}
	if m.oneIn(3) {
		kind["properties"] = object{pick(m, "getName", "data", "labels", "deepCopyObject"): m.asProperty(m.shape(1))}
	}
	if m.oneIn(6) {
		kind["preserveUnknownFields"] = true
	}
	return kind
}

func (m *maker) shape(depth int) shape {
	var s shape
	switch choice := m.IntN(20); {
	case choice < 3 && len(m.named) > 0:
		s = pick(m, m.named...)
	case choice < 12 || depth == 0:
		s = pick(m, leaves...)
	case choice < 16:
		s = m.collection(depth - 1)
	case choice < 19:
		s = m.object(depth - 1)
	default:
		s = m.recursive()
	}
	if s.schema = maps.Clone(s.schema); m.oneIn(3) {
		s.schema["description"] = pick(m, descriptions...)
	}
	return s
}

func (m *maker) collection(depth int) shape {
	if m.oneIn(4) {
		element := m.object(depth)
		asObject(element.schema["properties"])["id"] = object{"type": "string", "required": true, "maxLength": 20}
		return shape{
			object{"items": element.schema, "listMapKeys": []string{"id"}, "maxItems": 4}, []any{}, true,
			element.transition,
		}
	}
	element := m.shape(depth)
	if m.oneIn(6) {
		element.schema["nullable"] = true
	}
	s := shape{typed: element.typed, transition: element.transition}
	if element.transition || m.oneIn(2) {
		s.schema, s.sample = object{"type": "object", "additionalProperties": element.schema, "maxProperties": 4}, object{}
		if element.sample != nil {
			s.sample = object{"on": element.sample}
		}
		return s
	}
	s.schema, s.sample = object{"type": "array", "items": element.schema, "maxItems": 4}, []any{}
	if element.sample != nil {
		s.sample = []any{element.sample}
	}
	return s
}

func asObject(value any) object {
	typed, _ := value.(object)
	return typed
}

func (m *maker) object(depth int) shape {
	properties, sample := object{}, object{}
	s := shape{schema: object{"properties": properties}, sample: sample, typed: true}
	var optional []string
	for _, i := range m.Perm(len(names))[:1+m.IntN(5)] {
		name, child := names[i], m.shape(depth)
		// A presence rule cannot name a property that CEL cannot refer to.
		if child.transition && i >= celNames {
			continue
		}
		property := m.asProperty(child)
		if child.typed && i < celNames && m.oneIn(10) && !m.keepsUnknown(property, map[string]bool{}) {
			property["immutable"], child.transition = true, true
		}
		properties[name], s.transition = property, s.transition || child.transition
		switch {
		case property["required"] != true && property["default"] != nil:
		case property["required"] != true:
			optional = append(optional, name)
		case child.sample == nil:
			s.sample = nil
		default:
			sample[name] = child.sample
		}
	}
	m.decorate(&s, optional)
	return s
}

var openKeyword = regexp.MustCompile(`(nknownFields|nknown-fields|embeddedResource|additionalProperties):true`)

// keepsUnknown reports whether a schema, or a type that it names, has undeclared fields. It cannot be immutable then.
func (m *maker) keepsUnknown(schema any, seen map[string]bool) bool {
	text := fmt.Sprint(schema)
	for name, named := range m.types {
		if strings.Contains(text, name) && !seen[name] {
			if seen[name] = true; m.keepsUnknown(named, seen) {
				return true
			}
		}
	}
	return openKeyword.MatchString(text)
}

func (m *maker) decorate(s *shape, optional []string) {
	if len(optional) > 1 && m.oneIn(3) {
		keyword := pick(m, "exactlyOneOf", "atMostOneOf", "atLeastOneOf")
		if s.schema[keyword] = slices.Clone(optional[:2]); keyword != "atMostOneOf" {
			s.sample = nil
		}
	}
	if m.oneIn(6) {
		m.serial++
		name := fmt.Sprint("Common", m.serial)
		m.types[name] = object{
			"properties":            object{fmt.Sprint("common", m.serial): m.asOptional(pick(m, leaves...))},
			"preserveUnknownFields": m.oneIn(4),
		}
		s.schema["embeds"] = []string{name}
	}
	if m.oneIn(8) {
		s.schema["preserveUnknownFields"] = true
	}
	if m.oneIn(10) {
		s.schema["mapType"] = "atomic"
	}
	if m.oneIn(8) {
		s.schema["validations"] = []any{object{
			"rule": "'' != 'a' && \"`\" != ''", "message": pick(m, "a \"quoted\", braced {text}", "it's; fine"),
		}}
	}
}

func (m *maker) asOptional(s shape) object {
	property := maps.Clone(s.schema)
	if s.sample != nil && m.oneIn(3) {
		property["default"] = s.sample
	} else if m.oneIn(10) {
		property["nullable"] = true
	}
	return property
}

func (m *maker) asProperty(s shape) object {
	property := m.asOptional(s)
	if m.oneIn(4) {
		property["required"] = true
	}
	return property
}

func (m *maker) recursive() shape {
	m.serial++
	name := fmt.Sprint("Tree", m.serial)
	m.types[name] = object{"maxDepth": 1 + m.IntN(3), "properties": object{
		"value": m.asOptional(pick(m, leaves...)), "more": pick(m, name, "list<"+name+">", "map<"+name+">"),
	}}
	return shape{schema: object{"type": name}, sample: object{}, typed: true}
}
