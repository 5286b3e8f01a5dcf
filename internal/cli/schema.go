package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold/specschema"
)

func (s *Session) schemaCommand() *cobra.Command {
	var file string
	var tests bool
	command := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a spec, for editors",
		Long: `Print the JSON Schema of a spec. It gives completion, hover text and checks as you type
in any editor that runs yaml-language-server. Save it beside the spec, again after
an upgrade, and make this the first line of each YAML document in the spec:

  # yaml-language-server: $schema=kindsmith.schema.json`,
		Example:           "  kindsmith schema -o kindsmith.schema.json",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			build := specschema.JSONSchema
			if tests {
				build = specschema.TestsJSONSchema
			}
			schema, err := build()
			if err != nil {
				return err
			}
			if file == "" {
				_, err = s.Stdout.Write(schema)
				return err
			}
			// A directory that does not exist is more likely a typing mistake than one to make.
			if _, err := os.Stat(filepath.Dir(file)); err != nil {
				return fmt.Errorf("cannot write %s: %w", file, errors.Unwrap(err))
			}
			return output.Replace(file, schema)
		},
	}
	command.Flags().StringVarP(&file, "output", "o", "", "write to `FILE` instead of standard output")
	command.Flags().BoolVar(&tests, "tests", false, "print the schema of a file of API tests instead")
	return command
}
