package fromgo

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/importer/repository"
)

// listGenerators lists the commands and the clients for the user to look at.
func (im *importer) listGenerators() {
	for _, command := range im.repository.Commands {
		command.Path = im.displayPath(command.Path)
		im.result.Commands = append(im.result.Commands, command)
	}
	for _, dir := range im.repository.Clients {
		im.result.Clients = append(im.result.Clients, im.displayPath(dir))
	}
}

// usesCodeGenerator reports whether the repository runs code-generator, whose script deletes files by their names.
func (im *importer) usesCodeGenerator() bool {
	hasItsOutput := func(pkg *goPackage) bool {
		return pkg.inPlace && (pkg.isDefaulted() || pkg.Functions["RegisterConversions"] != nil)
	}
	if im.isEjected() || !im.replacesPackages() {
		return false
	}
	return len(im.repository.Clients) > 0 || slices.ContainsFunc(im.packages, hasItsOutput) ||
		slices.ContainsFunc(im.repository.Commands, func(c repository.Command) bool { return c.IsCodeGenerator })
}
