package resources

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// identity names an object, apart from its namespace.
type identity struct{ group, kind, name string }

func identityOf(object manifest.Object) identity {
	return identity{groupOf(object), object.Kind(), object.Name()}
}

func namespaceOf(object manifest.Object) string {
	return object.Node.Get("metadata", "namespace").String()
}

func indexOld(objects []manifest.Object) map[identity][]manifest.Object {
	index := map[identity][]manifest.Object{}
	for _, object := range objects {
		if id := identityOf(object); id.name != "" {
			index[id] = append(index[id], object)
		}
	}
	return index
}

// oldCandidates returns the old objects that an object could replace. Files often leave the namespace to
// kubectl -n, so an absent one matches any where there is no exact match.
func (v *batchValidator) oldCandidates(object manifest.Object, namespaced bool) []manifest.Object {
	named, namespace := v.old[identityOf(object)], namespaceOf(object)
	if !namespaced {
		return named
	}
	exact := slices.DeleteFunc(slices.Clone(named), func(old manifest.Object) bool {
		return namespaceOf(old) != namespace
	})
	if len(exact) > 0 {
		return exact
	}
	return slices.DeleteFunc(slices.Clone(named), func(old manifest.Object) bool {
		return namespace != "" && namespaceOf(old) != ""
	})
}

// shareNamespace gives the namespace that one of two matched objects states to the other.
func shareNamespace(a, b jsonval.Object) {
	first, second := jsonval.Get[jsonval.Object](a, "metadata"), jsonval.Get[jsonval.Object](b, "metadata")
	namespace := cmp.Or(jsonval.Get[string](first, "namespace"), jsonval.Get[string](second, "namespace"))
	for _, metadata := range []jsonval.Object{first, second} {
		if metadata["namespace"] == nil || metadata["namespace"] == "" {
			metadata["namespace"] = namespace
		}
	}
}

// update writes an object over an old one, which may be in another version.
func update(kind *Kind, object, old jsonval.Object) server.Result {
	version := server.VersionOf(object)
	if kind.Converted == nil || kind.Version(version) == nil {
		return kind.Write(Update, object, old)
	}
	converted, unconverted, err := kind.Read(old, version)
	if len(unconverted) > 0 {
		err = unconverted[0]
	}
	if err != nil {
		return server.Result{Problems: []server.Problem{{
			Code: server.OldResource, Path: "apiVersion",
			Message: fmt.Sprintf("cannot read the old object in %s: %v", version, err),
			Hint: fmt.Sprintf("pass what `kubectl get %s.%s.%s -o yaml` prints",
				kind.Resource.Plural, version, kind.Resource.Group),
		}}}
	}
	return kind.Write(Update, object, converted)
}
