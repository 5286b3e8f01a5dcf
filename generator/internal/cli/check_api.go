package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kindsmith/kindsmith/generator/internal/check/breaking"
	"github.com/kindsmith/kindsmith/generator/internal/check/lint"
	"github.com/kindsmith/kindsmith/generator/internal/check/resources"
	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/manifest"
)

// apiChecks is the result of the checks that look at the API, and not at the generated files.
type apiChecks struct {
	// diags are kept apart from the project's until its files are rendered, which any error there would prevent.
	diags diag.List
	ran   []diag.Area
	// passed says what was checked, for a summary without findings.
	passed []string
}

// checkAPI validates the spec's resources and, given a baseline, looks for breaking changes and lints.
func (s *Session) checkAPI(p *compile.Project, against string) (*apiChecks, error) {
	r := &apiChecks{}
	if p.Failed() {
		return r, nil
	}
	checked := *p
	checked.Diags = &r.diags
	if err := r.validateResources(&checked); err != nil || against == "" {
		return r, err
	}
	baseline, err := s.baseline(&checked, against)
	if err != nil {
		return nil, err
	}
	if !baseline.Empty() {
		breaking.Compare(baseline, &checked, nil)
		r.ran, r.passed = append(r.ran, diag.AreaBreaking), append(r.passed, "no breaking changes since "+against)
	}
	lint.Run(&checked)
	r.ran, r.passed = append(r.ran, diag.AreaLint), append(r.passed, "no lint findings")
	return r, nil
}

// validateResources validates the files and directories of check.resources.
func (r *apiChecks) validateResources(p *compile.Project) error {
	listed := p.API.Check.Resources
	var paths []string
	for _, entry := range listed {
		path := filepath.FromSlash(entry.Value)
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Dir, path)
		}
		_, err := os.Stat(path)
		if cause, failed := errors.AsType[*fs.PathError](err); failed {
			p.Diags.Errorf(entry.Pos, diag.Include, "cannot read %q: %v", entry.Value, cause.Err).
				WithHint("name files and directories, relative to the spec")
			continue
		}
		paths = append(paths, path)
	}
	if len(paths) == 0 {
		return nil
	}
	objects, err := manifest.Reader{Sources: p.Sources, Diags: p.Diags}.Read(paths...)
	if err != nil {
		return err
	}
	outcome := resources.Validate(p.Default().CRDs, resources.Batch{Objects: objects}, p.Diags)
	if len(outcome.Stored) == 0 && p.Diags.Errors() == 0 {
		p.Diags.Warnf(listed[0].Pos, resources.NotValidated, "check.resources has no object of the spec's groups").
			WithHint("check the paths, and the group in each `apiVersion`")
	}
	r.passed = append(r.passed, count(len(outcome.Stored), "resource")+" valid")
	return nil
}
