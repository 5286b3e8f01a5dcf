// Command kindsmith turns a YAML spec into Kubernetes API packages and CRDs.
package main

import (
	"os"

	_ "github.com/kindsmith/kindsmith/cmd/kindsmith/internal/ballast"
	"github.com/kindsmith/kindsmith/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
