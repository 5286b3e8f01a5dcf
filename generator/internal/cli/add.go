package cli

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/scaffold"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
)

// Add puts a kind or a version into a spec. It does not generate, because what it adds is there to be edited.
func (s *Session) Add(specPath string, target Target) error {
	loaded, err := s.loadToRead(specPath)
	if err != nil {
		return err
	}
	if loaded.Failed() {
		defer s.summaryf("nothing was added: fix the spec first")
		return s.report(loaded.Report())
	}
	edit, err := scaffold.Add(loaded, target, spec.Disk{})
	if err != nil {
		return err
	}
	if err := edit.Save(); err != nil {
		return err
	}
	for _, note := range edit.Notes() {
		s.summaryf("%s", note)
	}
	s.summaryf("Edit it, then run `kindsmith generate`.")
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
