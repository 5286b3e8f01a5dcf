// Package conversion writes a group's conversion package. It checks `moved` and `computed` (rules.go), pairs the
// fields of neighbouring versions (pair.go), and turns each pair of structs into a function each way (function.go).
// What a version cannot hold goes to the stash, whose generated code is in the templates.
package conversion

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit"
	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/output"
)

// filePrefix starts the name of every generated file, which leaves all plain names to the user.
const filePrefix = "zz_generated."

// maxVersions bounds the versions of a kind, each pair of which gets functions.
const maxVersions = 32

// Check reports wrong `moved` and `computed` paths, also those of kinds that get no conversion code.
func Check(api *model.API, diags *diag.List) {
	for _, resource := range api.Resources() {
		switch {
		case resource.Converts && len(resource.Versions) > maxVersions:
			diags.Errorf(resource.Pos(""), diag.Limit, "%s is past the limit of %d versions that convert to each other", resource.Kind, maxVersions).
				WithHint("remove the versions that no cluster stores any more")
		case !resource.Broken() && slices.ContainsFunc(resource.Versions, hasRules):
			newPlanner(diags).planResource(resource)
		}
	}
}

// Emitter writes the conversion packages.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	var dirs []string
	for _, group := range api.Groups {
		dirs = append(dirs, group.Conversion.Dir)
	}
	return dirs
}

// Files returns the conversion package of each group that has one, for an API that has passed Check.
// It reports the hooks that the user's files under specDir lack.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	api, set, specDir := in.API, in.Templates, in.Dir
	var jobs []gofile.Job
	for _, group := range api.Groups {
		if group.Converts() {
			plan := planGroup(group, diags)
			checkHooks(plan.hooks, group.Conversion, specDir, diags)
			jobs = append(jobs, plan.jobs()...)
		}
	}
	return set.Render(jobs, diags)
}

func (g *groupPlan) jobs() []gofile.Job {
	job := func(name string, data func(*gofile.File) any) gofile.Job {
		return gofile.Job{
			Template: "conversion." + name + gofile.Extension, Package: g.group.Conversion, Name: filePrefix + name,
			Data: func(file *gofile.File, _ *diag.List) any {
				reserve(file)
				return data(file)
			},
		}
	}
	group := func(file *gofile.File) any { return g.data(file) }
	return []gofile.Job{
		job("register.go", group),
		job("objects.go", group),
		job("fields.go", func(file *gofile.File) any { return fieldsData{g.group.Conversion.Name, g.functions(file)} }),
		job("stash.go", group),
		job("values.go", group),
		job("lists.go", group),
		job("roundtrip_test.go", group),
	}
}

// reserve keeps imports from taking the names that the templates declare.
func reserve(file *gofile.File) {
	code := file.Code()
	for name := range strings.FieldsSeq(`at place stash annotation save restore compute ensure register result converter
		convert roundtrip filler trips trip random samples fingerprint essence join computed encode`) {
		code.Local(name)
	}
}
