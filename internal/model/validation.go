package model

import (
	"path"
	"slices"
)

// NeedsValidation reports whether the validation package is written: because the spec asks for it, or because
// another output imports it.
func (a *API) NeedsValidation() bool {
	return a.Output.ValidationIsStated || a.Output.Fake.Dir != "" || a.Output.APIServer.Dir != "" ||
		slices.ContainsFunc(a.Resources(), (*Resource).HidesFields)
}

// Below returns the place of a package in a subdirectory.
func (l Location) Below(name string) Location {
	return Location{Name: name, Alias: name, Dir: path.Join(l.Dir, name), ImportPath: path.Join(l.ImportPath, name)}
}
