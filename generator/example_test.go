package generator_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/kindsmith/kindsmith/generator"
)

func ExampleGenerate() {
	result, err := generator.Generate("../specs/mysql/kindsmith.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range result.Files {
		fmt.Println(file.Path)
	}
	// Output:
	// api/database/v1/doc.go
	// api/database/v1/groupversion_info.go
	// api/database/v1/register.go
	// api/database/v1/register_test.go
	// api/database/v1/types.go
	// api/database/v1/zz_generated.deepcopy.go
	// api/database/v1/zz_generated.defaults.go
	// api/install/install.go
	// config/crd/bases/database.example.com_mysqls.yaml
}

func ExampleGenerate_errors() {
	result, err := generator.Generate("../specs/errors/yaml-syntax.tab/kindsmith.yaml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Failed(), len(result.Files))
	for _, d := range result.Diagnostics {
		fmt.Println(strings.TrimPrefix(d.String(), "../specs/errors/"))
	}
	// Output:
	// true 0
	// yaml-syntax.tab/kindsmith.yaml:5:1: error: invalid YAML: the line is indented with a tab [yaml-syntax]
}
