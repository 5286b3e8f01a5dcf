package fromgo

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/importer/repository"
)

// adoptGenerators lists the commands and the clients for the user to look at.
func (im *importer) adoptGenerators() {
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
	if slices.ContainsFunc(im.packages, (*goPackage).hasRemainder) || !slices.ContainsFunc(im.packages, func(pkg *goPackage) bool { return pkg.inPlace }) {
		return false
	}
	return len(im.repository.Clients) > 0 || slices.ContainsFunc(im.packages, hasItsOutput) ||
		slices.ContainsFunc(im.repository.Commands, func(c repository.Command) bool { return c.IsCodeGenerator })
}
