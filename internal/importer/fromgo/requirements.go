package fromgo

import (
	"fmt"
	"strings"
)

// checkRequirements refuses to copy packages that use Kubernetes modules which go.mod does not list. The go command
// would not load those for `generate`, and the catalog that serves in their place may be of another release.
func (im *importer) checkRequirements(patterns []string) error {
	for _, pkg := range im.packages {
		for _, t := range pkg.specTypes() {
			for _, id := range references(t.Schema) {
				version, _ := im.module.Version(id.Package)
				if !pkg.inPlace && version == "" && strings.HasPrefix(id.Package, "k8s.io/") {
					return fmt.Errorf("%s uses %s, whose module go.mod does not list\n%s", pkg.Path, id.Package,
						im.requirementsHint(patterns))
				}
			}
		}
	}
	return nil
}

// requirementsHint names the command that adds what the packages need, and upgrades none of them.
func (im *importer) requirementsHint(patterns []string) string {
	const advice = "This adds what the packages need to go.mod and go.sum: "
	var pinned []string
	for _, pattern := range patterns {
		if version, _ := im.module.Version(pattern); version != "" {
			pinned = append(pinned, pattern+"@"+version)
		}
	}
	if pinned == nil {
		return advice + "go mod tidy"
	}
	return advice + "go get " + strings.Join(pinned, " ")
}
