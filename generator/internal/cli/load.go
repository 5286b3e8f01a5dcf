package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/emit/render"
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
	info, err := os.Stat(specPath)
	if err == nil && info.IsDir() {
		specPath = filepath.Join(specPath, DefaultSpec)
		_, err = os.Stat(specPath)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no spec at %s: name one, "+
			"or start one with `kindsmith init` or `kindsmith import`", specPath)
	}
	announce, done := s.progress()
	defer done()
	options.Progress = announce
	go render.Prepare()
	return compile.Load(specPath, options)
}

// gated returns a project without errors under the session's gates, or else under those of its first set of CRDs.
func (s *Session) gated(p *compile.Project) (*compile.Project, error) {
	if s.Gates == nil {
		return p.Default(), nil
	}
	declared := p.API.GateNames()
	for _, name := range s.Gates {
		if name != "" && !slices.Contains(declared, name) {
			return nil, fmt.Errorf("%s declares no gate %q; its gates are: %s", p.Path, name, cmp.Or(strings.Join(declared, ", "), "none"))
		}
	}
	return p.WithGates(s.Gates), nil
}

// loadGated is loadToRead and then gated. The result may have failed.
func (s *Session) loadGated(specPath string) (*compile.Project, error) {
	p, err := s.loadToRead(specPath)
	if err != nil || p.Failed() {
		return p, err
	}
	return s.gated(p)
}
