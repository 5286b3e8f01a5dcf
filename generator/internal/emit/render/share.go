package render

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit/apipackage"
	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/output"
)

// sharedFile is a file that lists what its folder holds, so that all specs with that folder want it.
type sharedFile struct {
	// path returns where a project wants the file, or "".
	path   func(*compile.Project) string
	render func([]*compile.Project, *diag.List) []byte
}

var sharedFiles = map[string]sharedFile{
	"install.go":      {installPath, install},
	kustomizationName: {kustomizationPath, func(projects []*compile.Project, _ *diag.List) []byte { return kustomization(projects) }},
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
	file, shareable := sharedFiles[path.Base(filePath)]
	if !shareable {
		return nil, true
	}
	location := locate(s.own, filePath)
	var projects []*compile.Project
	for _, spec := range specs {
		p := s.load(spec)
		if p == nil {
			s.own.Diags.Errorf(diag.Pos{File: output.Target{Spec: s.own.Path}.Locate(filePath), Line: 1, Column: 1}, diag.NotOwned,
				"this file is shared with %s, which has errors", spec).WithHint("`kindsmith generate %s` shows them", spec)
			return nil, false
		}
		if wanted := file.path(p); wanted != "" && locate(p, wanted) == location {
			projects = append(projects, p)
		}
	}
	if len(projects) == 0 {
		return nil, true
	}
	// The first spec's header and templates apply.
	slices.SortFunc(projects, func(a, b *compile.Project) int {
		return strings.Compare(locate(a, filepath.Base(a.Path)), locate(b, filepath.Base(b.Path)))
	})
	var diags diag.List
	marks := marker{header: readHeader(projects[0], &diags)}
	for _, p := range projects {
		marks.specs = append(marks.specs, p.Path)
	}
	content := file.render(projects, &diags)
	if content != nil {
		content = marks.mark(output.File{Path: file.path(projects[0]), Content: content}, &diags)
	}
	s.own.Diags.Merge(&diags)
	return content, diags.Errors() == 0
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
	full, _ := filepath.Abs(output.Target{Spec: p.Path}.Locate(filePath)) // The project was loaded from the working folder, so that exists.
	return full
}

func installPath(p *compile.Project) string {
	if len(p.CRDs) == 0 {
		return ""
	}
	return apipackage.InstallPath(p.API)
}

func install(projects []*compile.Project, diags *diag.List) []byte {
	apis := make([]*model.API, len(projects))
	for i, p := range projects {
		apis[i] = p.API
	}
	files := apipackage.InstallFile(apis, gofile.LoadTemplates(projects[0].Dir, apis[0].Output.Templates, diags), diags)
	if len(files) == 0 {
		return nil
	}
	return files[0].Content
}
