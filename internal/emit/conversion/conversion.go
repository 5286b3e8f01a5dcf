// Package conversion takes the version history in the model, and gives each group's conversion package.
//
// Each pair of structs becomes one function in each direction (function.go). What a version cannot hold goes to the
// stash, which the object carries in an annotation. The code for that is the same for every spec, and is in package
// helpers. Users add their hooks to the generated package (hooks.go), so names must not clash (names.go).
package conversion

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// filePrefix starts the name of every generated file, which leaves all plain names to the user.
const filePrefix = "zz_generated."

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
		user := gofile.ReadUserCode(in.Dir, group.Conversion, func(name string) bool {
			return strings.HasPrefix(name, filePrefix)
		})
		checkHooks(group, user, diags)
		plan := planGroup(in.API, group, user)
		files := in.Templates.Render(plan.jobs(user), diags)
		hasUserCode := !user.IsEmpty() || in.API.Output.Templates.Value != ""
		if hasUserCode && diags.Errors() == 0 {
			if err := plan.fitNames(files, user, diags); err != nil {
				diags.Errorf(plan.pos(), diag.Template, "the conversion templates give invalid Go: %v", err)
			}
		}
		return files
	})
}

func (g *groupPlan) jobs(user *gofile.UserCode) []gofile.Job {
	job := func(name string, data func(*gofile.File) any) gofile.Job {
		return gofile.Job{
			Template: "conversion." + name + gofile.Extension, Package: g.group.Conversion, Name: filePrefix + name,
			Data: func(file *gofile.File, _ *diag.List) any {
				g.reserveNames(file, user)
				return data(file)
			},
		}
	}
	group := func(file *gofile.File) any { return g.data(file) }
	fields := func(file *gofile.File) any { return fieldsData{g.group.Conversion.Name, g.functions(file)} }
	jobs := []gofile.Job{
		job("register.go", group),
		job("objects.go", group),
		job("fields.go", fields),
		job("stash.go", group),
		job("values.go", group),
		job("lists.go", group),
		job("kinds.go", group),
		job("markers.go", group),
		job("webhook.go", group),
		job("partial.go", group),
		job("roundtrip_test.go", group),
	}
	if slices.ContainsFunc(g.group.StructPairs, hasDeclaredMove) {
		jobs = append(jobs, job("moves.go", group))
	}
	if slices.ContainsFunc(g.resources(), hasJoinedSteps) {
		jobs = append(jobs, job("joined.go", group))
	}
	return jobs
}
