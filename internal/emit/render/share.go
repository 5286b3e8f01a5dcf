package render

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/resolve"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// sharedFile finds the file with a base name that specs can share.
func sharedFile(name string) (emit.SharedFile, bool) {
	for _, emitter := range emitters {
		if sharer, ok := emitter.(emit.Sharer); ok {
			files := sharer.SharedFiles()
			if i := slices.IndexFunc(files, func(file emit.SharedFile) bool { return file.Name == name }); i >= 0 {
				return files[i], true
			}
		}
	}
	return emit.SharedFile{}, false
}

// sharer renders a shared file from all of its specs, so that it does not matter which one is generated last.
type sharer struct {
	own *compile.Project
	// loaded has projects by path, and nil for one that has failed.
	loaded map[string]*compile.Project
}

func newSharer(p *compile.Project) sharer {
	return sharer{p, map[string]*compile.Project{p.Path: p}}
}

// share implements output.Target.Share.
func (s sharer) share(filePath string, specs []string) ([]byte, bool) {
	file, shareable := sharedFile(path.Base(filePath))
	if !shareable {
		return nil, true
	}
	projects, ok := s.loadAll(filePath, specs)
	if !ok {
		return nil, false
	}
	var diags diag.List
	var wanted []emit.Wanted
	var head preamble
	for _, p := range projects {
		// Only the header and the templates of the first spec apply, so only their errors count.
		var found diag.List
		in := emitterInput(p, &found)
		paths := file.Paths(in)
		i := slices.IndexFunc(paths, func(own string) bool { return locate(p, own) == locate(s.own, filePath) })
		if i < 0 {
			continue
		}
		if len(wanted) == 0 {
			head.header = readHeader(p, &diags)
			diags.Merge(&found)
		}
		wanted, head.specs = append(wanted, emit.Wanted{Input: in, Path: paths[i]}), append(head.specs, p.Path)
	}
	if len(wanted) == 0 {
		return nil, true
	}
	s.checkNames(projects, &diags)
	content := file.Render(wanted, &diags)
	if content != nil {
		content = head.addTo(output.File{Path: wanted[0].Path, Content: content}, &diags)
	}
	s.own.Diags.Merge(&diags)
	return content, diags.Errors() == 0
}

// checkNames reports a name that a kind of another spec has too. The own spec comes last, so the error is at its line.
func (s sharer) checkNames(projects []*compile.Project, diags *diag.List) {
	var resources []*model.Resource
	for _, p := range projects {
		if p != s.own {
			resources = append(resources, p.API.Resources()...)
		}
	}
	own := s.own.API.Resources()
	// One kind may be in both while it moves from one spec to the other.
	resources = slices.DeleteFunc(resources, func(other *model.Resource) bool {
		return slices.ContainsFunc(own, func(r *model.Resource) bool { return r.Name() == other.Name() })
	})
	resolve.CheckResourceNames(append(resources, own...), diags)
}

// loadAll returns the specs that share a file, sorted by path, or reports one that has errors.
func (s sharer) loadAll(filePath string, specs []string) ([]*compile.Project, bool) {
	var projects []*compile.Project
	for _, spec := range specs {
		p := s.load(spec)
		if p == nil {
			pos := diag.Pos{File: output.Target{Spec: s.own.Path}.Locate(filePath), Line: 1, Column: 1}
			s.own.Diags.Errorf(pos, diag.NotOwned, "this file is shared with %s, which has errors", spec).
				WithHint("`kindsmith generate %s` shows them", spec)
			return nil, false
		}
		projects = append(projects, p)
	}
	slices.SortFunc(projects, func(a, b *compile.Project) int {
		return strings.Compare(locate(a, filepath.Base(a.Path)), locate(b, filepath.Base(b.Path)))
	})
	return projects, true
}

func (s sharer) load(spec string) *compile.Project {
	p, known := s.loaded[spec]
	if !known {
		var err error
		if p, err = compile.Load(spec, compile.Options{}); err != nil || p.Failed() {
			p = nil
		}
		s.loaded[spec] = p
	}
	return p
}

// locate returns the absolute path of one of a project's files.
func locate(p *compile.Project, filePath string) string {
	// The project was loaded from the working directory, so that exists.
	full, _ := filepath.Abs(output.Target{Spec: p.Path}.Locate(filePath))
	return full
}
