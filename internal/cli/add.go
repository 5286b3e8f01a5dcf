package cli

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// Add puts a kind or a version into a spec. It does not generate, because what it adds is there to be edited.
func (s *Session) Add(specPath string, target Target) error {
	return s.editSpec(specPath, target, scaffold.Add, "added", "Edit it, then run `kindsmith generate`.")
}

// Remove takes a version, or a kind of one version, out of a spec.
func (s *Session) Remove(specPath string, target Target) error {
	return s.editSpec(specPath, target, scaffold.Remove, "removed", "Run `kindsmith generate`.")
}

// editSpec holds the lock of generate from the reading of a spec to the saving of its edit.
func (s *Session) editSpec(
	specPath string, target Target, plan func(*compile.Project, Target, spec.Files) (*scaffold.Edit, error), verb, next string,
) error {
	defer output.LockSpec(specPath)()
	loaded, err := s.loadToRead(specPath)
	if err != nil {
		return err
	}
	if loaded.Failed() {
		defer s.summaryf("nothing was %s: fix the spec first", verb)
		return s.report(loaded.Report())
	}
	edit, err := plan(loaded, target, spec.Disk{})
	if err != nil {
		return err
	}
	if err := edit.Save(); err != nil {
		return err
	}
	for _, note := range edit.Notes() {
		s.summaryf("%s", note)
	}
	s.summaryf("%s", next)
	return s.report(nil)
}

// Declared lists what a spec's documents state under group, version or kinds, for shell completion.
// It reads no Go packages, and gives what it can of a spec that has errors.
func Declared(specPath, key string) []string {
	loaded, err := spec.Load(specPath, spec.Disk{}, diag.Sources{}, new(diag.List))
	if err != nil {
		return nil
	}
	var names []string
	for _, document := range loaded.Documents {
		names = append(names, document.Node.Get(key).Keys()...)
		if name := document.Text(key); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
