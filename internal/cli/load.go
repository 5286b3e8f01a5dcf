package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/emit/render"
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
