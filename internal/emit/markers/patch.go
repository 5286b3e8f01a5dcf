package markers

import (
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Gap is one place where controller-gen's CRD differs from kindsmith's.
type Gap struct {
	// Pointer is the JSON pointer into the CRD. Path and Keyword say the same for people.
	Pointer, Path, Keyword string
	// Value is what belongs there, or nil for something to remove.
	Value any
	// Version is the index of the version that the gap is in, or -1.
	Version int
}

// Gaps lists what no marker says of a CRD.
func (p *Plan) Gaps(definition *model.CRD) []Gap {
	resource := definition.Resource
	var gaps []Gap
	add := func(pointer, keyword string, value any) {
		gaps = append(gaps, Gap{Pointer: pointer, Path: "the CRD", Keyword: keyword, Value: value, Version: -1})
	}
	// controller-gen makes a CRD of each Go name, and one of them takes the file.
	name := resource.Versions[0].Type.Name
	isSplit := slices.ContainsFunc(resource.Versions, func(kind *model.Kind) bool { return kind.Type.Name != name })
	if name != resource.Kind || isSplit {
		add("/spec/names/kind", "kind", resource.Kind)
	}
	if name+"List" != resource.ListKind || isSplit {
		add("/spec/names/listKind", "listKind", resource.ListKind)
	}
	conversion := definition.Spec.Conversion
	if conversion != nil && conversion.Strategy == apiextensionsv1.WebhookConverter {
		add("/spec/conversion", "conversion", jsonval.Get[any](definition.JSON(), "spec", "conversion"))
	}
	if isSplit {
		add("/spec/versions", "versions", jsonval.Get[any](definition.JSON(), "spec", "versions"))
		return gaps
	}
	want, got := definition.Normalize(), p.predict(definition).Normalize()
	for i, version := range want.Spec.Versions {
		at := location{fmt.Sprintf("/spec/versions/%d/schema/openAPIV3Schema", i), version.Name + " "}
		for _, gap := range schemaGaps(at, got.Schemas[version.Name].JSON(), want.Schemas[version.Name].JSON()) {
			gap.Version = i
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// predict returns a CRD with the schemas that controller-gen builds from the markers.
func (p *Plan) predict(definition *model.CRD) *openapi.CRD {
	predicted := &openapi.CRD{Schemas: map[string]*openapi.Schema{}}
	for _, kind := range definition.Resource.Versions {
		root := &openapi.Schema{Type: "object"}
		if b := p.types[kind.Type].built; b != nil {
			// A tree that is no schema stays unknown, so that the patch states all of it.
			if decoded, err := openapi.DecodeSchema(p.tree(b)); err == nil {
				root = decoded
			}
		}
		// At the root, the rules of embedded structs come first.
		if own := len(kind.Type.Schema.Rules); own < len(root.Rules) {
			root.Rules = slices.Concat(root.Rules[own:], root.Rules[:own])
		}
		predicted.Schemas[kind.Version()] = root
	}
	return predicted
}

// location is a schema's place in a CRD, as a JSON pointer and for people.
type location struct{ pointer, path string }

func (l location) gap(keyword string, value any) Gap {
	path := l.path
	if path[len(path)-1] == ' ' {
		path += "."
	}
	return Gap{Pointer: jsonval.Pointer(l.pointer, keyword), Path: path, Keyword: keyword, Value: value}
}

func schemaGaps(at location, got, want jsonval.Object) (gaps []Gap) {
	for _, keyword := range keysOfBoth(got, want) {
		inGot, hasGot := got[keyword].(jsonval.Object)
		inWant, hasWant := want[keyword].(jsonval.Object)
		switch both := hasGot && hasWant; {
		case both && (keyword == "items" || keyword == "additionalProperties"):
			gaps = append(gaps, schemaGaps(location{at.pointer + "/" + keyword, at.path + "[*]"}, inGot, inWant)...)
		case both && keyword == "properties":
			gaps = append(gaps, propertyGaps(at, inGot, inWant)...)
		case !jsonval.Equal(got[keyword], want[keyword]):
			gaps = append(gaps, at.gap(keyword, want[keyword]))
		}
	}
	return gaps
}

// manyDescriptions is the number past which a subtree without descriptions is replaced whole, not one at a time.
const manyDescriptions = 20

func propertyGaps(at location, got, want jsonval.Object) (gaps []Gap) {
	if allDescribed(got) && descriptions(got) > manyDescriptions && descriptions(want) == 0 {
		return []Gap{at.gap("properties", want)}
	}
	for _, name := range keysOfBoth(got, want) {
		inside := location{jsonval.Pointer(at.pointer+"/properties", name), at.path + "." + name}
		if got[name] == nil || want[name] == nil {
			gaps = append(gaps, Gap{Pointer: inside.pointer, Path: inside.path, Keyword: "its schema", Value: want[name]})
		} else {
			inGot, inWant := jsonval.Get[jsonval.Object](got[name]), jsonval.Get[jsonval.Object](want[name])
			gaps = append(gaps, schemaGaps(inside, inGot, inWant)...)
		}
	}
	return gaps
}

// allDescribed holds for the properties of a documented type, and not for those of an object that merely leads to one.
func allDescribed(properties jsonval.Object) bool {
	for name, property := range properties {
		if jsonval.Get[string](property, "description") == "" && name != "metadata" {
			return false
		}
	}
	return true
}

// descriptions counts the descriptions in a tree.
func descriptions(value any) (count int) {
	for key, inner := range jsonval.Get[jsonval.Object](value) {
		if _, isText := inner.(string); isText && key == "description" {
			count++
		}
		count += descriptions(inner)
	}
	return count
}

func keysOfBoth(a, b jsonval.Object) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(jsonval.Keys(a), jsonval.Keys(b)))))
}

// Patch returns the JSON patch (RFC 6902) that closes a CRD's gaps. It changes nothing in a CRD that has none,
// so it also applies to the one that kindsmith wrote.
func Patch(definition *model.CRD, gaps []Gap) (operations []any) {
	var names []string
	for _, kind := range definition.Resource.Versions {
		names = append(names, kind.Version())
	}
	slices.Sort(names)
	tested := -1
	for _, gap := range gaps {
		if gap.Version > tested {
			// A version that is added later may move this one.
			tested = gap.Version
			path := fmt.Sprintf("/spec/versions/%d/name", tested)
			operations = append(operations, jsonval.Object{"op": "test", "path": path, "value": names[tested]})
		}
		if gap.Value != nil {
			operations = append(operations, jsonval.Object{"op": "add", "path": gap.Pointer, "value": gap.Value})
			continue
		}
		// Removing what is absent is an error, and replacing by add is not.
		operations = append(operations, jsonval.Object{"op": "add", "path": gap.Pointer, "value": ""},
			jsonval.Object{"op": "remove", "path": gap.Pointer})
	}
	return operations
}
