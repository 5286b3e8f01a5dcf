package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/model"
	k8srelease "github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
)

// load reads a spec from the disk, and tells the user about slow steps. A directory stands for its kindsmith.yaml.
func (s *Session) load(specPath string) (*compile.Project, error) {
	return s.loadWith(specPath, compile.Options{})
}

// loadToRead is load for a command that generates nothing, and so needs no Go module.
func (s *Session) loadToRead(specPath string) (*compile.Project, error) {
	return s.loadWith(specPath, compile.Options{WithoutModule: true})
}

func (s *Session) loadWith(specPath string, options compile.Options) (*compile.Project, error) {
	options.Kubernetes, options.Stdin = s.kubernetes, s.Stdin
	if s.crds != nil {
		return compile.LoadCRDs(s.crds, options)
	}
	info, err := input.Disk{}.Stat(specPath)
	if err == nil && info.IsDir() {
		specPath = filepath.Join(specPath, DefaultSpec)
		_, err = input.Disk{}.Stat(specPath)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no spec at %s: name one, "+
			"or start one with `kindsmith init` or `kindsmith import`; the checks also take CRDs, with --crd", specPath)
	}
	announce, done := s.progress()
	defer done()
	options.Progress = announce
	go render.Prepare()
	return compile.Load(specPath, options)
}

// addInputFlags lets the user of a check name plain CRDs in place of the spec, and a release to check them on.
// takesSpec says that the command's argument is the spec.
func (s *Session) addInputFlags(command *cobra.Command, takesSpec bool) {
	command.Flags().StringArrayVar(&s.crds, "crd", nil,
		"read plain CRDs instead of a spec, from this `PATH`: a file, a directory, or - for standard input (repeatable)")
	command.Flags().Func("kubernetes", "check on this `RELEASE` of Kubernetes, such as 1.30, instead of the spec's target",
		func(text string) (err error) {
			if s.kubernetes, err = k8srelease.Parse(text); err != nil {
				err = fmt.Errorf("%w: name one from %s to %s", err, k8srelease.Oldest, k8srelease.BuiltIn)
			}
			return err
		})
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		others, _ := command.Flags().GetStringArray("old") // Only validate has it.
		if against := command.Flags().Lookup("against"); against != nil {
			others = append(others, against.Value.String())
		}
		switch {
		case s.crds == nil:
		case takesSpec && len(args) > 0 || command.Flags().Changed("spec"):
			return errors.New("--crd takes the place of a spec; for several paths, repeat --crd or name their directory")
		case slices.Contains(s.crds, ""):
			return errors.New("--crd needs a file, a directory or -")
		case slices.Contains(s.crds, "-") && slices.Contains(slices.Concat(args, others), "-"):
			return errors.New("standard input can hold the CRDs or what is checked with them, not both")
		}
		return nil
	}
}

// addGatesFlag lets a command's user choose the gates that are on.
func (s *Session) addGatesFlag(command *cobra.Command) {
	command.Flags().StringSliceVar(&s.gates, "gates", nil,
		"the `names` of the gates that are on, or \"\" for none (default: as in the spec's sets of CRDs)")
}

// gated takes a project without errors, and returns it with the gates of --gates on.
// Without that flag, the gates of the first set of CRDs are on.
func (s *Session) gated(p *compile.Project) (*compile.Project, error) {
	if s.gates == nil {
		return p.Default(), nil
	}
	declared := p.API.GateNames()
	for i, name := range s.gates {
		if s.gates[i] = strings.TrimSpace(name); s.gates[i] != "" && !slices.Contains(declared, s.gates[i]) {
			return nil, fmt.Errorf("%s declares no gate %q; its gates are: %s",
				p.Path, s.gates[i], cmp.Or(strings.Join(declared, ", "), "none"))
		}
	}
	return p.WithGates(s.gates), nil
}

// loadGated is loadToRead, and also returns the CRDs with the gates of --gates on. The project may have errors.
func (s *Session) loadGated(specPath string) (*compile.Project, []*model.CRD, error) {
	p, err := s.loadToRead(specPath)
	if err != nil || p.Failed() {
		return p, nil, err
	}
	gated, err := s.gated(p)
	if err != nil {
		return nil, nil, err
	}
	return p, gated.ServedCRDs(), nil
}
