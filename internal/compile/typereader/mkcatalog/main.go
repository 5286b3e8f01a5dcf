// Command mkcatalog rebuilds the catalog of Kubernetes types in the directory that it is given.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: mkcatalog DIR")
	}
	files, err := typereader.BuildCatalog(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
