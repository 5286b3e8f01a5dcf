package helpers

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// zzKind says how the versions of a kind relate.
type zzKind struct {
	versions map[string]zzVersion
	// changes has, for a step such as "v2>v1", the fields that it does not leave as they are, outermost first.
	changes map[string][]zzChange
	// hooked is set if a function of the user's takes part.
	hooked bool
	// adopt rewrites what was stashed for versions that are gone. It is nil if none is.
	adopt func(zzKind, *zzStash)
}

// zzVersion is one version of a kind.
type zzVersion struct {
	// apiVersion is empty for the internal version.
	apiVersion string
	object     func() zzObject
	// neighbour is the next version on the way to the first one.
	neighbour string
	lists     []zzList
	// defaults are those that another version lacks, outermost first.
	defaults []zzDefault
}

// zzChange is a field that the next version has elsewhere, with another type, or, without to, not at all.
type zzChange struct {
	from, to zzPath
	retyped  bool
}

// zzList is a list map or, without keys, a set.
type zzList struct {
	path zzPath
	keys []string
}

// zzDefault is the default of a field, as JSON.
type zzDefault struct {
	path  zzPath
	value string
}

// zzObject is a kind's Go type in any version.
type zzObject interface {
	GetObjectKind() schema.ObjectKind
	GetObjectMeta() metav1.Object
}

func zzNew[T any]() zzObject { return any(new(T)).(zzObject) }

func zzTypeMeta(object zzObject) *metav1.TypeMeta { return object.GetObjectKind().(*metav1.TypeMeta) }

func zzObjectMeta(object zzObject) *metav1.ObjectMeta {
	return object.GetObjectMeta().(*metav1.ObjectMeta)
}

// zzConvert converts an object between any two versions.
func zzConvert[Out any](name, from, to string, in zzObject, out *Out) error {
	kind := zzKinds[name]
	data, _ := kind.read(zzObjectMeta(in))
	delete(data.Lost, zzWrittenStep(to))
	result := kind.convert(data, in, from, to)
	zzObjectMeta(in).DeepCopyInto(zzObjectMeta(result))
	if err := kind.write(data, zzObjectMeta(result)); err != nil {
		return fmt.Errorf("converting %s %q from %s to %s: %w", name, zzObjectMeta(in).Name, from, to, err)
	}
	if apiVersion := kind.versions[to].apiVersion; apiVersion != "" {
		*zzTypeMeta(result) = zzRetype(*zzTypeMeta(in), *zzTypeMeta(any(out).(zzObject)), apiVersion, name)
	}
	*out = *any(result).(*Out)
	return nil
}

// convert goes from neighbour to neighbour. The result shares its metadata with the object.
func (k zzKind) convert(data *zzStash, object zzObject, from, to string) zzObject {
	for _, next := range k.route(from, to) {
		object = zzStep(data, object, next)
	}
	return object
}

// route lists the versions on the way from one to another, without the first.
func (k zzKind) route(from, to string) []string {
	var down []string
	for ; to != ""; to = k.versions[to].neighbour {
		down = append(down, to)
	}
	var up []string
	for from != "" && !slices.Contains(down, from) {
		from = k.versions[from].neighbour
		up = append(up, from)
	}
	down = down[:max(slices.Index(down, from), 0)]
	slices.Reverse(down)
	return append(up, down...)
}

// follow returns where another version has the value at a path, or nil, and whether it has another type there.
func (k zzKind) follow(path zzPath, from, to string) (_ zzPath, retyped bool) {
	for _, next := range k.route(from, to) {
		if change := zzInnermost(k.changes[from+">"+next], path); change != nil {
			if change.to == nil || change.retyped && len(path) > len(change.from) {
				return nil, false
			}
			path, retyped = change.move(path), retyped || change.retyped
		}
		from = next
	}
	return path, retyped
}

// zzInnermost returns the change that decides where a path goes, or nil.
func zzInnermost(changes []zzChange, path zzPath) (found *zzChange) {
	for i, change := range changes {
		if path.startsWith(change.from) && (found == nil || len(change.from) > len(found.from)) {
			found = &changes[i]
		}
	}
	return found
}

// move returns the new path of a value in the field. It stays in the same entries of lists and maps.
func (c zzChange) move(path zzPath) zzPath {
	moved := slices.Clone(c.to)
	for i, segment := range c.from {
		if at := slices.Index(moved, zzEach); segment == zzEach && at >= 0 {
			moved[at] = path[i]
		}
	}
	return append(moved, path[len(c.from):]...)
}
