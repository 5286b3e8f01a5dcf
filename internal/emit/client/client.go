// Package client takes the model, and gives a clientset, listers, informers and apply configurations, with the Go API
// and the directories of k8s.io/code-generator's.
package client

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/usercode"
)

// Emitter writes the client packages.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	if api.Output.Client == nil {
		return nil
	}
	return []string{api.Output.Client.Dir}
}

// Files returns a file for each package, or nothing if output.client is not set.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	settings := in.API.Output.Client
	if settings == nil {
		return nil
	}
	set := newSet(in, diags)
	set.checkNames(diags)
	if len(set.Groups) == 0 || diags.Errors() > 0 {
		return nil
	}
	if settings.ApplyConfiguration {
		set.addApplyJobs()
	}
	if settings.Clientset {
		set.add("clientset", set.Clientset, nil)
		set.add("scheme", set.Scheme, nil)
		set.add("fake", set.locate("clientset/versioned/fake", ""), nil)
	}
	if settings.Informers {
		set.add("factory", set.locate("informers/externalversions", ""), nil)
		set.add("internalinterfaces", set.Interfaces, nil)
	}
	for _, group := range set.Groups {
		if settings.Informers && len(group.Watched()) > 0 {
			set.add("groupinformers", group.Informers, &Version{Group: group})
		}
		for _, version := range group.Versions {
			set.addVersionJobs(version)
		}
	}
	if in.Eject || in.Replacing {
		return in.Templates.Render(set.jobs, diags)
	}
	return in.Templates.RenderBesideUserCode(in.Dir, set.jobs, func(string) diag.Pos { return settings.Pos }, diags)
}

func (s *Set) addVersionJobs(version *Version) {
	settings := s.api.Output.Client
	if settings.Clientset {
		s.add("typed", version.Typed, version)
		s.add("typedfake", version.Fake, version)
	}
	if settings.Listers && len(version.Listed()) > 0 {
		s.add("listers", version.Listers, version)
	}
	if settings.Informers && len(version.Watched()) > 0 {
		s.add("informers", version.Informers, version)
	}
}

// fileName is that of every package's one file. A name made from a kind could end in _test or _windows.
const fileName = "zz_generated.client.go"

// locals are the variables of the templates, which no import may be named after.
var locals = strings.Fields(`b c f i l s action answer client config copied ctx entries factory group indexer indexers
	informer kind list name namespace object objects options opts resource result server subresource tweak values version`)

// Data is what a template of a client package sees.
type Data struct {
	*Set
	// Name is the package's own.
	Name string
	// Version is nil for a package of the whole set.
	Version *Version
	// Types are the apply configurations of the package.
	Types []ApplyType
	// Known lists the apply configurations of the types that belong to an API group.
	Known []Known

	file *gofile.File
	// declared has the names in the user's files of the package.
	declared map[string]bool
}

func (s *Set) add(template string, pkg model.Location, version *Version) {
	s.addWith(template, pkg, version, func(*Data) {})
}

func (s *Set) addWith(template string, pkg model.Location, version *Version, complete func(*Data)) {
	reserved := slices.Clone(locals)
	if version != nil {
		for _, kind := range version.Kinds {
			reserved = append(reserved, kind.Private, kind.PrivatePlural)
		}
	}
	s.jobs = append(s.jobs, gofile.Job{
		Template: "client." + template + ".go.tmpl", Package: pkg, Name: fileName, Reserved: reserved,
		Data: func(file *gofile.File, _ *diag.List) any {
			data := &Data{Set: s, Name: pkg.Name, Version: version, file: file, declared: map[string]bool{}}
			for name := range usercode.Read(s.dir, pkg, func(name string) bool { return name == fileName }).Declared {
				data.declared[name] = true
			}
			complete(data)
			return data
		},
	})
}

// In prints a name of one of the generated packages.
func (d *Data) In(pkg model.Location, name string) string { return d.file.Name(pkg, name) }

// Type prints a type.
func (d *Data) Type(typ *model.Type) string { return d.file.Named(typ) }

// Lacks reports whether the user's own files leave an expansion interface to be generated.
func (d *Data) Lacks(name string) bool { return !d.declared[name] }
