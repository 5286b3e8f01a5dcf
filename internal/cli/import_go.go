package cli

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/importer/fromgo"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
)

func (s *Session) importGoCommand(target *ImportTarget) *cobra.Command {
	var options fromgo.Options
	var skipTrial bool
	command := &cobra.Command{
		Use:   "go PACKAGE...",
		Short: "Write a spec from kubebuilder-style Go packages",
		Long: `Write a spec that generates the same Go API and the same CRDs as kubebuilder-style packages.

It finds the repository's CRDs and licence notice, and tries the migration on a copy first.
It deletes nothing. It lists the files that the generated ones replace, and copies the
hand-written code in them to *.go.keep files for you to rename.`,
		Example: `  kindsmith import go ./api/...
  kindsmith import go sigs.k8s.io/cluster-api/api/core/... -o capi/kindsmith.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, patterns []string) error {
			options.Patterns, options.Dir, options.Spec = patterns, ".", target.Spec
			return s.importGo(options, *target, skipTrial)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&options.CRDs, "crd", nil,
		"the `PATHS` of the CRDs to keep up to date, with commas between them; default: those that it finds")
	flags.StringVar(&options.Header, "header", "",
		"the `FILE` with the licence notice; default: the notice of the old files")
	flags.BoolVar(&skipTrial, "skip-trial", false, "do not try the migration on a copy of the module")
	return command
}

// importGo writes a spec from Go packages, and prints the commands that clear the way for the generated files.
func (s *Session) importGo(options fromgo.Options, target ImportTarget, skipTrial bool) error {
	if err := specwrite.CheckFree(target.Spec, target.Force); err != nil {
		return err
	}
	announce, done := s.progress()
	options.Progress = announce
	result, err := fromgo.Import(options)
	if err == nil && !skipTrial && !s.fails(result.Diagnostics) {
		announce("trying the migration on a copy")
		if err = tryMigration(result, target.Spec); err != nil {
			err = fmt.Errorf("the migration fails on a copy of the module, so nothing was written: %w\n"+
				"Change that and import again, or pass --skip-trial to finish by hand", err)
		}
	}
	if done(); err != nil {
		return err
	}
	if err := s.report(result.Diagnostics); err != nil {
		s.summaryf("%s; nothing was written", countBySeverity(result.Diagnostics))
		return err
	}
	if err := result.Save(target.Force); err != nil {
		return err
	}
	s.summaryf("wrote %s: %s, %d found equal to controller-gen's", target.Spec, count(result.Resources, "CRD"),
		result.Equal)
	for _, path := range slices.Sorted(maps.Keys(result.Copied)) {
		s.summaryf("%s is in another module: its types and constants go to %s, without their methods", path,
			result.Copied[path])
	}
	for _, path := range result.Skipped {
		s.summaryf("%s stays as it is: no kind uses it", path)
	}
	s.reportLeft(result.Left)
	for _, dir := range result.Clients {
		s.summaryf("the client in %s keeps working, and client-gen still writes it; `output.client` would replace it", dir)
	}
	_, err = io.WriteString(s.prose(), result.Script(generateCommand(target.Spec)))
	return err
}

// reportLeft names the copies of the CRDs that stay as they are. Files of one directory that share a reason get
// one line.
func (s *Session) reportLeft(reasons map[string]string) {
	paths := slices.Sorted(maps.Keys(reasons))
	for len(paths) > 0 {
		name, count := paths[0], 1
		for count < len(paths) && filepath.Dir(paths[count]) == filepath.Dir(name) &&
			reasons[paths[count]] == reasons[name] {
			count++
		}
		if count > 1 {
			name = fmt.Sprintf("%d files of %s", count, filepath.Dir(name))
		}
		s.summaryf("kindsmith will not keep the CRDs in %s up to date: %s", name, reasons[paths[0]])
		paths = paths[count:]
	}
}
