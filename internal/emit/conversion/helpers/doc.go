// Package helpers is the Go that every generated conversion package has, whatever its spec says. Nothing imports it:
// package conversion embeds each file but this one, and a template prints what follows the file's imports.
//
// Users write files of their own in a conversion package, so each name that is declared here starts with zz,
// except sampleValues, which is there for them.
package helpers

// Annotation stands in for the constant that conversion.stash.go.tmpl declares.
const Annotation = "example.com/conversion-data"

// zzItemDefaults stands in for the variable that conversion.lists.go.tmpl declares.
var zzItemDefaults = map[string][]string{"protocol": {`"TCP"`}}

// zzKinds and zzStep stand in for those that conversion.kinds.go.tmpl declares.
var (
	zzKinds map[string]zzKind
	zzStep  func(data *zzStash, in zzObject, to string) zzObject
)
