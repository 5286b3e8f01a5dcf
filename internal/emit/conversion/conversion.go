// Package conversion writes each group's conversion package: its table (literal.go), a function for every two
// versions, and a test. The user adds hooks to that package (hooks.go). Package fixed/converter does the converting.
package conversion

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/convtable"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/usercode"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Emitter writes the conversion packages.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	var dirs []string
	for _, group := range api.Groups {
		dirs = append(dirs, group.Conversion.Dir)
		if group.Internal != nil {
			dirs = append(dirs, group.Internal.Dir)
		}
	}
	return dirs
}

// Files returns the conversion package of each group that has one.
// It reports the hooks that the user's files lack, and their names that clash with generated ones.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	return parallel.Collect(in.API.Groups, diags, func(group *model.Group, diags *diag.List) []output.File {
		if !group.Converts() {
			return nil
		}
		checkHooks(group, usercode.Read(in.Dir, group.Conversion, usercode.HasGeneratedName), diags)
		var jobs []gofile.Job
		for _, name := range []string{"conversion.go", "conversion_table.go", "conversion_test.go"} {
			jobs = append(jobs, gofile.Job{
				Template: name + gofile.Extension, Package: group.Conversion, Name: "zz_generated." + name,
				Data: func(file *gofile.File, _ *diag.List) any { return packageData{in.API, group, file} },
			})
		}
		first := group.Resources[slices.IndexFunc(group.Resources, func(r *model.Resource) bool { return r.Converts })]
		return in.Templates.RenderBesideUserCode(in.Dir, jobs, func(string) diag.Pos {
			return first.Pos("conversion")
		}, diags)
	})
}

// packageData is what the templates of a conversion package see.
type packageData struct {
	api   *model.API
	group *model.Group
	file  *gofile.File
}

// Name is the package's name.
func (d packageData) Name() string { return d.group.Conversion.Name }

// Group is the API group.
func (d packageData) Group() string { return d.group.Name }

// Annotation is the key of the group's conversion annotation.
func (d packageData) Annotation() string { return (&converter.Table{Group: d.group.Name}).Annotation() }

// Converter is the name under which the file knows the engine's package.
func (d packageData) Converter() string {
	return d.file.ImportPackage(d.api.FixedPackages()[fixed.Converter])
}

// RoundTrip is the name under which the file knows the package that tests a table.
func (d packageData) RoundTrip() string {
	return d.file.Import(d.api.FixedPackages()[fixed.Converter].ImportPath + "/roundtrip")
}

// Table is the Go expression of the group's table.
func (d packageData) Table() string {
	table := convtable.Build(d.api, d.group)
	for _, resource := range d.group.Resources {
		if i := slices.IndexFunc(table.Kinds, func(k *converter.Kind) bool { return k.Name == resource.Kind }); i >= 0 {
			versions := append(slices.Clip(table.Kinds[i].Versions), table.Kinds[i].Internal)
			for j, kind := range resource.AllVersions() {
				object, list := d.goTypes(kind)
				versions[j].Object, versions[j].List = expression{text: "&" + object + "{}"}, expression{text: "&" + list + "{}"}
			}
		}
	}
	return literal(d.Converter(), table)
}

func (d packageData) goTypes(kind *model.Kind) (object, list string) {
	return d.file.Named(kind.Type), d.file.Name(kind.Type.Package.Location, kind.ListName)
}

// conversionData is a function that converts a kind, or its list, from one version to another.
type conversionData struct {
	Function, Kind, From, To string
	// In and Out are Go types.
	In, Out string
}

// Conversions lists the functions for every two versions of every kind.
func (d packageData) Conversions() []conversionData {
	var all []conversionData
	for _, resource := range d.group.Resources {
		for _, from := range resource.AllVersions() {
			for _, to := range resource.AllVersions() {
				if resource.Converts && from != to {
					all = append(all, d.conversions(from, to)...)
				}
			}
		}
	}
	return all
}

func (d packageData) conversions(from, to *model.Kind) []conversionData {
	resource, direction := from.Resource, model.Direction(from.Type.Package, to.Type.Package)
	newest := resource.Versions[len(resource.Versions)-1]
	in, inList := d.goTypes(from)
	out, outList := d.goTypes(to)
	return []conversionData{
		{"Convert" + newest.Type.Name + direction, resource.Kind, from.Version(), to.Version(), in, out},
		{"Convert" + newest.ListName + direction, resource.ListKind, from.Version(), to.Version(), inList, outList},
	}
}
