package promises

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/fixed/protobuf"
	"github.com/kindsmith/kindsmith/internal/model/wire"
	"github.com/kindsmith/kindsmith/internal/scaffold/yamledit"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

// addProtobuf turns protobuf on in a spec, so that the runner sends its objects through that too.
func (w *workspace) addProtobuf(t *testing.T, name string) {
	t.Helper()
	path := filepath.Join(name, "kindsmith.yaml")
	file, err := yamledit.Parse(path, read(t, filepath.Join(w.dir, path)))
	if err != nil {
		t.Fatal(err)
	}
	file.Documents[0].Node.Ensure("output").Set("protobuf", yamldoc.FromJSON(true))
	text, err := file.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	w.write(t, path, text)
}

// TestCatalogTypesThatEncodeThemselvesCan holds the fixed list in package wire against each release of the catalog.
func TestCatalogTypesThatEncodeThemselvesCan(t *testing.T) {
	var spec strings.Builder
	spec.WriteString("kindsmith: v1\ngroup: example.com\nversion: v1\ntypes:\n")
	for i, name := range typereader.CatalogTypes() {
		fmt.Fprintf(&spec, "  T%d: %s\n", i, name)
	}
	goTypes, checked := kubernetesTypes(t), 0
	// Some of the types have no schema, which does not matter here.
	for _, declared := range projecttest.Try(t, spec.String()).API.Packages[0].Types {
		value := wire.OfType(declared)
		if value.Form != wire.Message || goTypes[value.Type.ID()] == nil {
			continue
		}
		checked++
		goType := goTypes[value.Type.ID()]
		if !reflect.PointerTo(goType).Implements(reflect.TypeFor[protobuf.Message]()) {
			t.Errorf("%s has no protobuf code", value.Type.ID())
		} else if problem := protobufProblem(goType, nil); problem != "" {
			t.Errorf("%s %s", value.Type.ID(), problem)
		}
	}
	if checked < 400 {
		t.Errorf("only %d types encode themselves", checked)
	}
}

func protobufProblem(t reflect.Type, around []reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[metav1.TypeMeta]() && len(around) > 0:
		return "holds an apiVersion and a kind"
	case slices.Contains(around, t):
		return "is recursive"
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
		return protobufProblem(t.Elem(), around)
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				continue
			}
			if problem := protobufProblem(field.Type, append(around, t)); problem != "" {
				return problem
			}
		}
	}
	return ""
}
