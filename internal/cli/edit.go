package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// specEdit is what differs between add and remove. Neither generates, because the user may want to edit the result.
type specEdit struct {
	plan func(*compile.Project, scaffold.Target, input.FS) (*scaffold.Edit, error)
	// verb is the command's past participle, and next tells the user what to do afterwards.
	verb, next            string
	versionHelp, kindHelp string
}

// editCommand gives a command the flags that name a spec and a part of it, and makes it edit that part.
func (s *Session) editCommand(e specEdit, command *cobra.Command) *cobra.Command {
	var target scaffold.Target
	flags := command.Flags()
	flags.StringVar(&target.Group, "group", "", "the API `GROUP`; may be left out if the spec has only one")
	flags.StringVar(&target.Version, "version", "", e.versionHelp)
	flags.StringVar(&target.Kind, "kind", "", e.kindHelp)
	specPath := flags.String("spec", DefaultSpec, "the root `FILE` of the spec")
	// These fail only for a flag that does not exist.
	_ = command.MarkFlagRequired("version")
	_ = command.MarkFlagFilename("spec", specExtensions...)
	for name, key := range map[string]string{"group": "group", "version": "version", "kind": "kinds"} {
		completeFlag(command, name, func() []string { return declaredNames(*specPath, key) })
	}
	command.Args, command.ValidArgsFunction = cobra.NoArgs, cobra.NoFileCompletions
	command.RunE = func(*cobra.Command, []string) error { return s.editSpec(*specPath, target, e) }
	return command
}

// editSpec holds the lock that generate takes, from the reading of the spec to the saving of the edit.
func (s *Session) editSpec(specPath string, target scaffold.Target, e specEdit) error {
	defer output.LockSpec(specPath)()
	loaded, err := s.loadToRead(specPath)
	if err != nil {
		return err
	}
	if loaded.API.FromCRDs {
		return fmt.Errorf("%s lists plain CRDs, and has no kinds to edit; `kindsmith import crd` writes a full spec",
			loaded.Path)
	}
	if loaded.Failed() {
		defer s.summaryf("nothing was %s: fix the spec first", e.verb)
		return s.report(loaded.Report())
	}
	edit, err := e.plan(loaded, target, input.Disk{})
	if err != nil {
		return err
	}
	if err := edit.Save(); err != nil {
		return err
	}
	for _, note := range edit.Notes() {
		s.summaryf("%s", note)
	}
	s.summaryf("%s", e.next)
	return s.report(nil)
}

// declaredNames lists what a spec's documents state under group, version or kinds, for shell completion.
// It reads no Go packages, and gives what it can of a spec that has errors.
func declaredNames(specPath, key string) []string {
	loaded, err := spec.Load(specPath, input.Disk{}, diag.Sources{}, new(diag.List))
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
