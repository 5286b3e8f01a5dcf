package converter

import (
	"maps"
	"slices"
	"strings"
)

// An API changes while its objects are stored. A version can be put between two others, and an older version can gain
// a field whose value is still in the annotation.

// rewriteSplitSteps hands the entries of a step between two versions that are no longer neighbours to the steps that
// now lead from the one to the other. Each goes to the first step that would save it.
func (c *conversion) rewriteSplitSteps() {
	for _, name := range slices.Sorted(maps.Keys(c.saved)) {
		source, target, _ := strings.Cut(name, ">")
		from, to := c.kind.version(source), c.kind.version(target)
		if from == nil || to == nil || from == to || c.kind.step(name) != nil {
			continue
		}
		route := c.kind.route(from, to)
		for key, value := range c.saved[name] {
			field := strings.TrimRight(key, suffixes)
			path := parsePath(field)
			for i, s := range route {
				there := s.locate(Struct(c.kind.Name), path)
				isLast := there.saved > 0 || i == len(route)-1
				// A note or a fingerprint may concern any of the steps.
				if isLast || field != key {
					c.saved.put(s.name, path.String()+key[len(field):], value)
				}
				if path = there.path; isLast {
					break
				}
			}
		}
		delete(c.saved, name)
	}
}

// takeUnhidden takes out the saved values that the step's source now has a field for, and so would not restore.
func (c *conversion) takeUnhidden(s *step, kept map[string]any) map[string]any {
	var unhidden map[string]any
	back := c.kind.step(s.back)
	for key, value := range kept {
		path := parsePath(key)
		if len(path) == 0 || strings.TrimRight(key, suffixes+"*") != key || back.locate(Struct(c.kind.Name), path).saved > 0 {
			continue
		}
		if unhidden == nil {
			unhidden = map[string]any{}
			c.addFingerprints(c.object)
		}
		if c.keepsPositions(s.target, path, kept) {
			unhidden[key] = value
		}
	}
	return unhidden
}

// keepsPositions reports whether each list without keys on a path is as it was.
func (c *conversion) keepsPositions(version *Version, path Path, kept map[string]any) bool {
	for i, segment := range path {
		fingerprint, _ := kept[path[:i].String()+listKey].(string)
		if segment != Each && segment[0] == '[' && indexOf(segment) >= 0 && version.list(path[:i]) == nil &&
			!c.fingerprints[fingerprint] {
			return false
		}
	}
	return true
}

// restoreUnhidden puts those values into the converted object, unless someone has set their fields since.
func (c *conversion) restoreUnhidden(version *Version, unhidden map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(unhidden)) {
		path, value := parsePath(key), unhidden[key]
		current := version.lookup(c.object, path)
		restored := withAbsentFields(current, value)
		pair, _ := value.(map[string]any)
		if actual, computed := fieldOf(pair, actualKey), fieldOf(pair, computedKey); actual != absent && computed != absent {
			if restored = current; equal(current, computed) {
				restored = actual
			}
		}
		if !equal(current, restored) {
			version.replace(c.object, path, restored)
			c.unhid = c.unhid || equal(version.lookup(c.object, path), restored)
		}
	}
}

// withAbsentFields returns a value with the parts of another that it lacks.
func withAbsentFields(value, other any) any {
	fields, isObject := value.(map[string]any)
	others, _ := other.(map[string]any)
	if value == absent {
		return other
	} else if !isObject {
		return value
	}
	merged := maps.Clone(fields)
	for name, inner := range others {
		merged[name] = withAbsentFields(fieldOf(fields, name), inner)
	}
	return merged
}
