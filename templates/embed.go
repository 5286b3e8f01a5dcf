// Package templates holds the built-in templates, one for each generated file. They only lay out:
// what goes into a file is worked out in Go.
package templates

import "embed"

// FS has the templates, each named after its file with .tmpl added.
//
//go:embed *.tmpl
var FS embed.FS
