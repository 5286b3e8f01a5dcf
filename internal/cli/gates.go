package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
)

// Gates are the gates that Validate, Test and Breaking turn on. Until it is set, they follow the spec's sets of CRDs.
type Gates struct {
	// list has a comma after each name.
	list string
}

// Set implements pflag.Value. It adds names that are separated by commas.
func (g *Gates) Set(names string) error {
	g.list += strings.ReplaceAll(names, " ", "") + ","
	return nil
}

// Type implements pflag.Value.
func (*Gates) Type() string { return "names" }

func (g *Gates) String() string { return strings.TrimSuffix(g.list, ",") }

// names is nil until the gates are set.
func (g *Gates) names() []string {
	if g.list == "" {
		return nil
	}
	return strings.Split(g.String(), ",")
}

// gated returns a project without errors under the session's gates, or else under those of its first set of CRDs.
func (s *Session) gated(p *compile.Project) (*compile.Project, error) {
	if s.Gates.names() == nil {
		return p.Default(), nil
	}
	declared := p.API.GateNames()
	for _, name := range s.Gates.names() {
		if name != "" && !slices.Contains(declared, name) {
			return nil, fmt.Errorf("%s declares no gate %q; its gates are: %s", p.Path, name, cmp.Or(strings.Join(declared, ", "), "none"))
		}
	}
	return p.WithGates(s.Gates.names()), nil
}

// loadGated is loadToRead and then gated. The result may have failed.
func (s *Session) loadGated(specPath string) (*compile.Project, error) {
	p, err := s.loadToRead(specPath)
	if err != nil || p.Failed() {
		return p, err
	}
	return s.gated(p)
}
