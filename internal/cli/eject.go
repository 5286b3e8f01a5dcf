package cli

import (
	"fmt"

	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold/eject"
)

// Eject writes a spec's files as the user's own, with a kustomize patch for what markers cannot say, and lists that.
// With dryRun, it writes nothing.
func (s *Session) Eject(specPath string, dryRun bool) error {
	p, err := s.load(specPath)
	if err != nil {
		return err
	}
	var target output.Target
	var handover string
	if files := render.Files(p, render.Options{Eject: true}); !p.Failed() {
		target = render.Target(p, files)
		handover = eject.AddPatches(p, &target)
	}
	if err := s.write(p, target, dryRun); err != nil {
		return err
	}
	_, err = fmt.Fprint(s.prose(), handover)
	return err
}
