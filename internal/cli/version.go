package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// release is set by `make dist`. Other builds have the version that the go command records.
var release string

func (s *Session) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version of kindsmith and of its Kubernetes code",
		Example:           "  kindsmith version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(s.Stdout, "kindsmith", version())
			return err
		},
	}
}

// version also names the Kubernetes release whose validation code is linked in.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	details := []string{runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	for _, module := range info.Deps {
		if module.Path == "k8s.io/apiextensions-apiserver" {
			details = append([]string{"Kubernetes " + strings.Replace(module.Version, "v0.", "1.", 1)}, details...)
		}
	}
	own := cmp.Or(release, strings.Trim(info.Main.Version, "()"), "devel")
	return own + " (" + strings.Join(details, ", ") + ")"
}
