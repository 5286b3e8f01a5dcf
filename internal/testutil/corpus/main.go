// Command corpus tries `import crd` on real projects. Run it from the repository's root, as `make corpus` does.
//
// Each directory of the corpus is a project, with CRDs and example resources at any depth. The command imports
// and generates each one, compares the CRDs, vets the code, and passes the valid examples through the Go types.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: make corpus CORPUS=DIR")
		os.Exit(2)
	}
	if err := run(context.Background(), ".", os.Args[1], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, repository, corpus string, out io.Writer) error {
	projects, err := findProjects(corpus)
	if err != nil {
		return err
	}
	m, err := newModule(repository)
	if err != nil {
		return err
	}
	defer os.RemoveAll(m.dir) //nolint:errcheck // A temporary directory.
	for _, p := range projects {
		if err := p.importInto(filepath.Join(m.dir, p.dir)); err != nil {
			p.failf("%v", err)
		}
	}
	if err := errors.Join(m.vet(ctx, projects), m.passExamples(ctx, projects)); err != nil {
		return err
	}
	return report(projects, out)
}

// findProjects takes each directory with CRDs as a project, or the corpus itself if it has CRDs outside of them.
func findProjects(corpus string) ([]*project, error) {
	entries, err := os.ReadDir(corpus)
	if err != nil {
		return nil, err
	}
	var projects []*project
	for _, entry := range entries {
		p, err := readProject(filepath.Join(corpus, entry.Name()), len(projects))
		switch {
		case err != nil:
			return nil, err
		case p == nil:
		case !entry.IsDir():
			p, err = readProject(corpus, 0)
			return []*project{p}, err
		default:
			projects = append(projects, p)
		}
	}
	if len(projects) == 0 {
		return nil, fmt.Errorf("there are no CRDs in %s", corpus)
	}
	return projects, nil
}

// figures are the numbers of a row.
type figures struct {
	crds, equal, vetted, valid, unchanged, invalid, specLines, crdLines int
}

func (f *figures) add(g figures) {
	*f = figures{
		f.crds + g.crds, f.equal + g.equal, f.vetted + g.vetted, f.valid + g.valid,
		f.unchanged + g.unchanged, f.invalid + g.invalid, f.specLines + g.specLines, f.crdLines + g.crdLines,
	}
}

func (f *figures) row(name string) string {
	return fmt.Sprintf("%s\t%d/%d\t%d/%[3]d\t%[5]d/%d\t%d\t%d\t%d\n", name, f.equal, f.crds, f.vetted, f.unchanged,
		f.valid, f.invalid, f.specLines, f.crdLines)
}

func report(projects []*project, out io.Writer) error {
	rows := []string{"project\tCRDs equal\tcompile and vet\texamples unchanged\tinvalid examples\tspec lines\tCRD lines\n"}
	var total figures
	var notes, failures []string
	for _, p := range projects {
		rows = append(rows, p.row(filepath.Base(p.source)))
		total.add(p.figures)
		notes, failures = append(notes, p.notes...), append(failures, p.failures...)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(table, strings.Join(rows, "")+total.row("total"))
	if err = errors.Join(err, table.Flush()); err == nil && len(notes) > 0 {
		_, err = fmt.Fprintf(out, "\n%s\n", strings.Join(notes, "\n"))
	}
	if len(failures) > 0 {
		return errors.New("\n" + strings.Join(failures, "\n"))
	}
	return err
}
