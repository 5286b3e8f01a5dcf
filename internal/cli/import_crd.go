package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/fromcrd"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

func (s *Session) importCRDCommand(target *ImportTarget) *cobra.Command {
	var adopt bool
	command := &cobra.Command{
		Use:   "crd PATH...",
		Short: "Write a spec from CRDs",
		Long: `Write a spec from the CRDs in files, directories and standard input (-). Other objects are skipped.

The spec is written only if it generates CRDs equal to the input.`,
		Example: `  kindsmith import crd config/crd/bases
  kubectl get crd mysqls.database.example.com -o yaml | kindsmith import crd -
  helm template --include-crds ./chart | kindsmith import crd - -o api/kindsmith.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return s.ImportCRD(args, *target, adopt) },
	}
	command.Flags().BoolVar(&adopt, "adopt-kubernetes-types", false,
		"also use Kubernetes types where the CRDs have another release of them, and list what that changes")
	return command
}

// ImportCRD writes a spec from the CRDs in files, directories and "-".
// With adopt, Kubernetes types also take the place of their forms from other releases.
func (s *Session) ImportCRD(paths []string, target ImportTarget, adopt bool) error {
	if err := specwrite.CheckFree(target.Spec, target.Force); err != nil {
		return err
	}
	reader := manifest.Reader{Stdin: s.Stdin, Sources: diag.Sources{}, Diags: new(diag.List), Mention: manifest.CRDKind}
	objects, err := reader.Read(paths...)
	if err != nil {
		return err
	}
	crds := manifest.CRDs(objects, reader.Diags)
	var result *fromcrd.Result
	switch {
	case reader.Diags.Errors() > 0:
	case len(crds) == 0:
		for _, path := range paths {
			manifest.ReportNoCRDs(path, reader.Diags).Hint += "\nfor Go packages, use `kindsmith import go`"
		}
	default:
		announce, done := s.progress()
		options := fromcrd.Options{
			SpecPath: target.Spec, Adopt: adopt, Channels: channelsOf(paths, crds), Sources: reader.Sources, Progress: announce,
		}
		if adopt && options.Channels != nil {
			return errors.New("--adopt-kubernetes-types changes the CRDs, and takes one channel at a time")
		}
		result, err = fromcrd.Import(crds, options, reader.Diags)
		if done(); err != nil {
			return err
		}
	}
	diagnostics := reader.Sources.Quote(reader.Diags.Sorted())
	if err := s.report(diagnostics); err != nil {
		s.summaryf("%s; nothing was written", countBySeverity(diagnostics))
		return err
	}
	if err := specwrite.Save(result.Files, target.Force); err != nil {
		return err
	}
	s.summarizeCRDImport(result, target.Spec)
	s.summaryf("next:\n  %s", strings.Join(stepsAfterCRDImport(result, crds, target.Spec), "\n  "))
	return nil
}

// channelsOf sorts the CRDs by directory, if there are two directories with different forms of one CRD.
func channelsOf(paths []string, crds []manifest.Object) []fromcrd.Channel {
	var channels []fromcrd.Channel
	for _, dir := range paths {
		full, _ := filepath.Abs(dir) // It has been read.
		channel := fromcrd.Channel{Name: filepath.Base(full)}
		for _, object := range crds {
			if object.InDir && pathname.Contains(dir, object.Node.Pos.File) {
				channel.CRDs = append(channel.CRDs, object)
			}
		}
		channels = append(channels, channel)
	}
	if len(channels) != 2 || len(channels[0].CRDs)+len(channels[1].CRDs) != len(crds) ||
		!fromcrd.HasTwoForms(channels[0], channels[1]) {
		return nil
	}
	return channels
}

func (s *Session) summarizeCRDImport(result *fromcrd.Result, specPath string) {
	written := specPath
	if included := len(result.Files) - 1; included > 0 {
		written += " and " + count(included, "included file")
	}
	comparison := "equal to the input"
	if result.Adopted > 0 {
		comparison += " but for " + count(result.Adopted, "adopted type")
	}
	s.summaryf("wrote %s (%s): it generates %s, %s",
		written, count(specwrite.Lines(result.Files...), "line"), count(result.CRDs, "CRD"), comparison)
	if len(result.Waived) > 0 {
		var counts []string
		for _, code := range slices.Sorted(maps.Keys(result.Waived)) {
			counts = append(counts, fmt.Sprintf("%s (%d)", code, result.Waived[code]))
		}
		s.summaryf("waived the warnings that the CRDs bring with them: %s; remove a line under `waive` to see them",
			strings.Join(counts, ", "))
	}
}

// stepsAfterCRDImport lists what stands between a new spec and code that compiles.
func stepsAfterCRDImport(result *fromcrd.Result, crds []manifest.Object, specPath string) []string {
	var steps []string
	if result.Module == nil {
		steps = append(steps, "go mod init MODULE")
	}
	// The newest release may need a newer Go, and would change the Kubernetes types that were just recognised.
	api, _ := result.Module.Version("k8s.io/api")
	if machinery, _ := result.Module.Version("k8s.io/apimachinery"); api == "" && machinery == "" {
		steps = append(steps, "go get k8s.io/api@"+typereader.CatalogRelease)
	}
	dir := filepath.Join(filepath.Dir(specPath), filepath.FromSlash(model.DefaultCRDDirectory))
	if anyReadFrom(dir, crds) {
		steps = append(steps, "delete the imported files in "+dir+", which generate writes anew")
	}
	return append(steps, strings.Join(generateCommand(specPath), " "), "go mod tidy")
}

// anyReadFrom reports whether one of the objects comes from a file in dir.
func anyReadFrom(dir string, objects []manifest.Object) bool {
	want, err := os.Stat(dir)
	return err == nil && slices.ContainsFunc(objects, func(object manifest.Object) bool {
		got, err := os.Stat(filepath.Dir(object.Node.Pos.File))
		return err == nil && os.SameFile(got, want)
	})
}
