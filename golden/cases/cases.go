// Package cases holds what each folder of specs generates, and lists those cases for the tests that run them.
package cases

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
)

// Case is the generated API of one spec.
type Case struct {
	// Name is that of its folder, here and in specs.
	Name       string
	NewScheme  func() *runtime.Scheme
	RESTMapper func() meta.RESTMapper
}

// All has every case that declares a kind. Each registers in a file of its own, which `make golden` writes.
var All []Case

func register(c Case) { All = append(All, c) }
