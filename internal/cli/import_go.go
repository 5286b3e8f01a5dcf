package cli

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/importer/fromgo"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
)

// ImportGo writes a spec from Go packages, and prints the commands that clear the way for the generated files.
func (s *Session) ImportGo(patterns []string, target ImportTarget) error {
	if err := specwrite.CheckFree(target.Spec, target.Force); err != nil {
		return err
	}
	announce, done := s.progress()
	result, err := fromgo.Import(fromgo.Options{
		Patterns: patterns, Dir: ".", Spec: target.Spec, Header: target.Header, Progress: announce,
		CRDs: strings.FieldsFunc(target.CRDs, func(r rune) bool { return r == ',' }),
	})
	if err == nil && !target.SkipTrial && !s.fails(result.Diagnostics) {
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
	if err := saveImport(result, target.Force); err != nil {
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
	_, err = io.WriteString(s.prose(), migrationSteps(result, target.Spec))
	return err
}

// reportLeft names the copies of the CRDs that stay as they are. Files of one directory that share a reason get one line.
func (s *Session) reportLeft(reasons map[string]string) {
	paths := slices.Sorted(maps.Keys(reasons))
	for len(paths) > 0 {
		name, count := paths[0], 1
		for count < len(paths) && filepath.Dir(paths[count]) == filepath.Dir(name) && reasons[paths[count]] == reasons[name] {
			count++
		}
		if count > 1 {
			name = fmt.Sprintf("%d files of %s", count, filepath.Dir(name))
		}
		s.summaryf("kindsmith will not keep the CRDs in %s up to date: %s", name, reasons[paths[0]])
		paths = paths[count:]
	}
}

// saveImport writes the spec last, so that it never stands without the code to keep.
func saveImport(result *fromgo.Result, force bool) error {
	var batches [][]specwrite.File
	for _, kept := range result.Keep {
		batches = append(batches, []specwrite.File{{Path: kept.Path, Content: kept.Content}})
	}
	batches = append(batches, result.Spec)
	for _, file := range slices.Concat(batches...) {
		if err := specwrite.CheckFree(file.Path, force); err != nil {
			return err
		}
	}
	for _, batch := range batches {
		if err := specwrite.Save(batch, force); err != nil {
			return err
		}
	}
	return nil
}

// migrationSteps is a shell script, for the user to read and then run.
func migrationSteps(result *fromgo.Result, spec string) string {
	var out strings.Builder
	if len(result.Delete) > 0 {
		out.WriteString("# Delete the files that generated ones replace.\n")
	}
	for _, path := range result.Delete {
		fmt.Fprintf(&out, "rm %s\n", shellWord(path))
	}
	for _, kept := range result.Keep {
		fmt.Fprintf(&out, "# Keep %s.\n", strings.Join(kept.Names, ", "))
		fmt.Fprintf(&out, "mv %s %s\n", shellWord(kept.Path), shellWord(strings.TrimSuffix(kept.Path, fromgo.KeepSuffix)))
	}
	for _, path := range result.InTheWay {
		fmt.Fprintf(&out, "# Move or delete %q: a generated file has that name.\n", path)
	}
	if len(result.Delete) > 0 {
		out.WriteString("# From now on, run this in place of controller-gen's object and crd generators, " +
			"in the Makefile too.\n")
		for _, command := range result.Commands {
			advice := "take out crd and object, for these packages"
			if command.IsCodeGenerator {
				advice = "may stay, but must no longer write deep copies or registration for these packages"
			}
			fmt.Fprintf(&out, "#   %s:%d: %s: %s\n", oneLine(command.Path), command.Line, advice, oneLine(command.Text))
		}
	}
	if spec == DefaultSpec {
		return out.String() + "kindsmith generate\n"
	}
	return out.String() + "kindsmith generate " + shellWord(spec) + "\n"
}

// oneLine keeps text inside a comment of the script.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
