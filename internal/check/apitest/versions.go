package apitest

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/convtable"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// movedKeyword is the keyword of a Constraint that stands for a declared move.
const movedKeyword = "moved"

// versionFor returns the version that a patch or an expectation names, or else that of the object.
func (s *subject) versionFor(part, object jsonval.Object, pos diag.Pos) (string, *diag.Diagnostic) {
	if part["apiVersion"] == nil {
		return server.VersionOf(object), nil
	}
	var served []string
	for _, kind := range s.Resource.Versions {
		if kind.Served {
			served = append(served, s.Spec.Group+"/"+kind.Version())
		}
	}
	if name := jsonval.Get[string](part, "apiVersion"); !slices.Contains(served, name) {
		return "", invalidf(pos, "%s is not served in %q", s.Resource.Kind, name).Suggest(name, served)
	}
	return server.VersionOf(part), nil
}

func cannotRead(pos diag.Pos, version string, err error) *diag.Diagnostic {
	return invalidf(pos, "cannot read the object in %s: %v", version, err).
		WithHint("stay in one version here, and test this conversion in Go")
}

// hookBehind returns an error if an expectation in a version has a field that a hook would have given its value.
func (s *subject) hookBehind(want jsonval.Object, version string, unconverted []converter.ValueError) error {
	for _, failure := range unconverted {
		for _, link := range s.Converted.Links {
			for _, side := range model.Sides {
				if link.Kinds[side].Version() != failure.To || link.Kinds[side.Other()].Version() != failure.From {
					continue
				}
				for _, field := range s.hookedFields(link, side) {
					if path := s.Follow(field.path, failure.To, version); path != nil && reaches(want, path, true) {
						return convtable.HookError(field.hook.Name)
					}
				}
			}
		}
	}
	return nil
}

type hookedField struct {
	path openapi.Path
	hook *model.Hook
}

// hookedFields lists the fields of one side of a link that get their values from hooks.
func (s *subject) hookedFields(link *model.Link, side model.Side) (fields []hookedField) {
	link.Root.Walk(side, func(f *model.PairedField, paths [2]openapi.Path) bool {
		hook := f.Computed
		if f.Value != nil {
			hook = f.Value.Innermost().Hooks[side.Other()]
		}
		if hook != nil {
			fields = append(fields, hookedField{paths[side], hook})
		}
		return s.Schemas[link.Kinds[side].Version()].At(paths[side]) != nil
	})
	return fields
}

// reaches reports whether there is a value at a path. With orNull, a null at the path or above it counts too.
func reaches(value any, path openapi.Path, orNull bool) bool {
	if value == nil || len(path) == 0 {
		return value != nil || orNull
	}
	inner := jsonval.Get[[]any](value)
	for name, member := range jsonval.Get[jsonval.Object](value) {
		if path[0] == name || path[0] == openapi.Each {
			inner = append(inner, member)
		}
	}
	return slices.ContainsFunc(inner, func(member any) bool { return reaches(member, path[1:], orNull) })
}

// eachMove visits the declared moves that a test can show: those between served versions that need no hook.
func (s *subject) eachMove(visit func(constraintKey, use)) {
	if s.Converted == nil {
		return
	}
	for _, kind := range s.Converted.Versions {
		if len(kind.Moved) == 0 {
			continue
		}
		before, after := s.Version(kind.Neighbour.Version()), s.Version(kind.Version())
		if before == nil || after == nil || !before.Served || !after.Served {
			continue
		}
		hooked := s.hookedFields(kind.Link, model.After)
		for _, move := range kind.Moved {
			from, to := move.Paths[model.Before], move.Paths[model.After]
			exists := from != nil && to != nil &&
				s.Schemas[before.Version()].At(from) != nil && s.Schemas[after.Version()].At(to) != nil
			if exists && !slices.ContainsFunc(hooked, func(f hookedField) bool { return to.HasPrefix(f.path) }) {
				u := use{subject: s, kind: before, path: from, movedIn: kind, movedTo: to}
				visit(constraintKey{move.From.Pos, movedKeyword}, u)
			}
		}
	}
}

// crossing is an object that a passing test has written in one version, and what it has seen stored in another.
type crossing struct {
	subject    *subject
	sent, want jsonval.Object
}

// shows reports whether the test wrote a moved value on one side of its move, and saw it on the other.
func (c crossing) shows(move use) bool {
	isAfter := func(object jsonval.Object) bool {
		kind := c.subject.Version(server.VersionOf(object))
		for kind != nil && kind.Version() != move.movedIn.Version() {
			kind = kind.Neighbour
		}
		return kind != nil
	}
	hasValue := func(object jsonval.Object) bool {
		path, version := move.path, move.kind.Version()
		if isAfter(object) {
			path, version = move.movedTo, move.movedIn.Version()
		}
		path = c.subject.Follow(path, version, server.VersionOf(object))
		return path != nil && reaches(object, path, false)
	}
	return c.subject.Converted == move.subject.Converted && isAfter(c.sent) != isAfter(c.want) &&
		hasValue(c.sent) && hasValue(c.want)
}

// only returns the part of a value that lies on a path.
func only(value any, path openapi.Path) any {
	object, isObject := value.(jsonval.Object)
	if len(path) == 0 || !isObject || path[0] == openapi.Each {
		return value
	}
	return jsonval.Object{path[0]: only(object[path[0]], path[1:])}
}
