package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold/eject"
)

func (s *Session) ejectCommand() *cobra.Command {
	var dryRun bool
	run := func(specPath string) error { return s.eject(specPath, dryRun) }
	command := withSpecArgument(run, &cobra.Command{
		Use:   "eject [SPEC]",
		Short: "Write the files as your own, for controller-gen to take over",
		Long: `Write the files one last time, without the line that marks them as generated.
They are yours from then on, and the spec can no longer change them.

controller-gen builds the same CRDs from the markers in the Go types. What no marker
can say is listed, and written as a kustomize patch beside the CRDs.
` + "`kindsmith import go` is the way back.",
		Example: "  kindsmith eject --dry-run\n  kindsmith eject",
	})
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list the files and what no marker can say, and write nothing")
	return command
}

// eject writes a spec's files as the user's own, with a kustomize patch for what markers cannot say, and lists that.
// With dryRun, it writes nothing.
func (s *Session) eject(specPath string, dryRun bool) error {
	p, err := s.load(specPath)
	if err != nil {
		return err
	}
	if p.API.FromCRDs {
		return fmt.Errorf("%s lists plain CRDs, which are yours already", p.Path)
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
