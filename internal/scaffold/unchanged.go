package scaffold

import (
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// firstChange names something of the edited spec that is not as it was, or returns "".
func firstChange(was, now *compile.Project) string {
	for _, crd := range now.CRDs {
		i := slices.IndexFunc(was.CRDs, func(old *model.CRD) bool { return old.Name == crd.Name })
		if i < 0 {
			return "the name of " + crd.Name
		}
		old := *was.CRDs[i].CRD
		isGone := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return crd.Schemas[v.Name] == nil }
		old.Spec.Versions = slices.DeleteFunc(slices.Clone(old.Spec.Versions), isGone)
		if len(old.Differences(crd.CRD)) > 0 {
			return "the CRD " + crd.Name
		}
	}
	old := goShapes(was.API)
	shapes := goShapes(now.API)
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		if shape, known := old[name]; known && shape != shapes[name] {
			return "the Go field " + name
		}
	}
	return ""
}

// goShapes describes each field of the generated Go types.
func goShapes(api *model.API) map[string]string {
	shapes := map[string]string{}
	for _, pkg := range api.Packages {
		for _, typ := range pkg.Types {
			for _, field := range typ.Schema.Fields {
				name := pkg.Dir + "." + typ.Name + "." + field.GoName
				shapes[name] = fmt.Sprint(field.Schema.Pointer, field.JSONOptions, field.Schema.GoShape())
			}
		}
	}
	return shapes
}
