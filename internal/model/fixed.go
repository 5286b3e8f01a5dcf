package model

import (
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/internal/fixed"
)

// FixedPackages says where each package of package fixed goes that the spec needs, by its name there.
func (a *API) FixedPackages() map[string]Location {
	packages := a.clientPackages()
	if slices.ContainsFunc(a.Groups, (*Group).Converts) {
		packages[fixed.Converter] = a.Output.BesideInstall(fixed.Converter)
	}
	if slices.ContainsFunc(a.Packages, (*Package).HasMerges) {
		packages[fixed.Merge] = a.Output.BesideInstall(fixed.Merge)
	}
	if a.Output.Fake.Dir != "" {
		packages[fixed.FakeClient] = a.Output.Fake.Below(fixed.FakeClient)
		packages[fixed.FakeServer] = a.Output.Fake.Below(fixed.FakeServer)
	}
	if a.NeedsValidation() {
		packages[fixed.WritePath] = a.Output.Validation.Below(fixed.WritePath)
	}
	if a.Output.Protobuf {
		packages[fixed.Protobuf] = a.Output.BesideInstall(fixed.Protobuf)
	}
	if a.Output.APIServer.Dir != "" {
		packages[fixed.Aggregated] = a.Output.APIServer.Below(fixed.Aggregated)
	}
	return packages
}

// BesideInstall returns the place of a package that shares its parent directory with the install package.
func (o Output) BesideInstall(name string) Location {
	return Location{
		Name: name, Alias: name,
		Dir: path.Join(path.Dir(o.Install.Dir), name), ImportPath: path.Join(path.Dir(o.Install.ImportPath), name),
	}
}
