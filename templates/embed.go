// Package templates holds the built-in templates, one for each generated file. Each takes data that an emitter
// has worked out, and gives the text of its file.
package templates

import "embed"

// FS has the templates, each named after its file with .tmpl added.
//
//go:embed *.tmpl
var FS embed.FS
