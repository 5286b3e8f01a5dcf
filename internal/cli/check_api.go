package cli

import (
	"errors"

	"github.com/kindsmith/kindsmith/internal/check/apitest"
	"github.com/kindsmith/kindsmith/internal/check/breaking"
	"github.com/kindsmith/kindsmith/internal/check/lint"
	"github.com/kindsmith/kindsmith/internal/check/resources"
	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
)

// apiChecks is the result of the checks that look at the API, and not at the generated files.
type apiChecks struct {
	// diags are kept apart from the project's until its files are rendered, which any error there would prevent.
	diags diag.List
	ran   []diag.Area
	// passed says what was checked, for a summary without findings.
	passed []string
}

// checkAPI validates the spec's resources, runs its tests and, given a baseline, looks for breaking changes and lints.
func (s *Session) checkAPI(p *compile.Project, against string) (*apiChecks, error) {
	r := &apiChecks{}
	if !p.CanBeChecked() {
		return r, nil
	}
	if p.API.FromCRDs {
		r.passed = append(r.passed, count(len(p.CRDs), "CRD")+" valid on Kubernetes "+p.ServedCRDs()[0].Target.String())
	}
	checked := *p
	checked.Diags = &r.diags
	// The objects of a CRD that is refused would only give more errors.
	if !p.Failed() {
		if err := errors.Join(r.validateResources(&checked), r.runTests(&checked)); err != nil {
			return nil, err
		}
	}
	if against == "" {
		return r, nil
	}
	baseline, err := s.baseline(&checked, against)
	if err != nil {
		return nil, err
	}
	knowWarnings(p, baseline)
	if !baseline.Empty() {
		breaking.Compare(baseline, &checked, nil)
		r.ran, r.passed = append(r.ran, diag.AreaBreaking), append(r.passed, "no breaking changes since "+against)
	}
	lint.Run(&checked)
	r.ran, r.passed = append(r.ran, diag.AreaLint), append(r.passed, "no lint findings")
	if baseline.Compile != nil {
		r.passed[len(r.passed)-1] = "no new warnings"
	}
	return r, nil
}

// validateResources validates the files and directories of check.resources.
func (r *apiChecks) validateResources(p *compile.Project) error {
	listed := p.API.Check.Resources
	paths := existingPaths(p, listed, p.Diags)
	if len(paths) == 0 {
		return nil
	}
	objects, err := manifest.Reader{Sources: p.Sources, Diags: p.Diags}.Read(paths...)
	if err != nil {
		return err
	}
	kinds := resources.Kinds(p.API, p.Default().ServedCRDs())
	outcome := resources.Validate(kinds, resources.Batch{Objects: objects}, p.Diags)
	if len(outcome.Stored) == 0 && p.Diags.Errors() == 0 {
		p.Diags.Errorf(listed[0].Pos, resources.NotValidated, "check.resources has no object of the API's groups").
			WithHint("check the paths, and the group in each `apiVersion`")
	}
	r.passed = append(r.passed, count(len(outcome.Stored), "resource")+" valid")
	return nil
}

// runTests runs the files and directories of check.tests.
func (r *apiChecks) runTests(p *compile.Project) error {
	listed := p.API.Check.Tests
	paths := existingPaths(p, listed, p.Diags)
	if len(paths) == 0 {
		return nil
	}
	errorsBefore := p.Diags.Errors()
	tests, err := apitest.Read(manifest.Reader{Sources: p.Sources, Diags: p.Diags}, paths)
	if err != nil || p.Diags.Errors() > errorsBefore {
		return err
	}
	if len(tests) == 0 {
		p.Diags.Errorf(listed[0].Pos, apitest.Invalid, "check.tests has no tests").
			WithHint("`kindsmith test --suggest` writes some")
	}
	apitest.NewRunner(p, p.Default().ServedCRDs()).Run(tests, p.Diags)
	r.passed = append(r.passed, count(len(tests), "test")+" passed")
	return nil
}

// existingPaths returns the files and directories that the spec lists, and reports those that are not there.
func existingPaths(p *compile.Project, listed []model.Located[string], diags *diag.List) []string {
	var paths []string
	for _, entry := range listed {
		if path, exists := p.Existing(entry, diags); exists {
			paths = append(paths, path)
		}
	}
	return paths
}
