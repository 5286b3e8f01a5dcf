package typereader

import (
	"embed"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
)

// CatalogRelease is the minor release of k8s.io/api that the catalog was built from.
const CatalogRelease = "v0.37"

// The files are plain text, so they cost nothing until one is read.
//
//go:embed catalog/*.jsonl
var catalog embed.FS

// Aliases are the packages that a spec can name without an `imports` entry.
var Aliases = func() map[string]string {
	aliases := map[string]string{
		"metav1":          "k8s.io/apimachinery/pkg/apis/meta/v1",
		"resource":        "k8s.io/apimachinery/pkg/api/resource",
		"intstr":          "k8s.io/apimachinery/pkg/util/intstr",
		"runtime":         "k8s.io/apimachinery/pkg/runtime",
		"types":           "k8s.io/apimachinery/pkg/types",
		"apiextensionsv1": "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
	}
	for group := range strings.FieldsSeq(`admission/v1 admissionregistration/v1 apidiscovery/v2 apps/v1 authentication/v1
		authorization/v1 autoscaling/v1 autoscaling/v2 batch/v1 certificates/v1 coordination/v1 core/v1 discovery/v1 events/v1
		flowcontrol/v1 networking/v1 node/v1 policy/v1 rbac/v1 resource/v1 scheduling/v1 storage/v1 storagemigration/v1`) {
		aliases[strings.ReplaceAll(group, "/", "")] = "k8s.io/api/" + group
	}
	return aliases
}()

// indirect are the packages without an alias whose types are part of those above.
var indirect = []string{"k8s.io/api/scheduling/v1alpha3"}

func catalogFile(importPath string) string {
	if alias := kubebuilder.AliasOf(importPath); Aliases[alias] == importPath || slices.Contains(indirect, importPath) {
		return alias + ".jsonl"
	}
	return ""
}

// InCatalog reports whether a package's types come with kindsmith, and not from the user's module.
func InCatalog(importPath string) bool { return catalogFile(importPath) != "" }

// fromCatalog returns nil for a package that the catalog lacks.
func fromCatalog(importPath string) *Package {
	data, err := catalog.ReadFile("catalog/" + catalogFile(importPath))
	if err != nil {
		return nil
	}
	pkg, _ := decodePackage(data)
	return pkg
}

// CatalogTypes lists the catalog's types that have a schema, sorted, as a spec writes them: corev1.PodSpec.
func CatalogTypes() []string {
	var names []string
	for alias, importPath := range Aliases {
		pkg := fromCatalog(importPath)
		for _, name := range pkg.Names() {
			if token.IsExported(name) && pkg.Decl(name).Problem == "" {
				names = append(names, alias+"."+name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// BuildCatalog describes the catalog's packages as the module at dir has them, and returns each file by name.
func BuildCatalog(dir string) (map[string][]byte, error) {
	paths := append(slices.Sorted(maps.Values(Aliases)), indirect...)
	loader := NewLoader(dir)
	if _, err := loader.Load(paths...); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, importPath := range paths {
		head, decls, _, err := loader.describePackage(importPath)
		if err == nil {
			files[catalogFile(importPath)], err = encodePackage(head, decls)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", importPath, err)
		}
	}
	return files, nil
}
