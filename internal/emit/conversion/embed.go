package conversion

import (
	"embed"
	"fmt"
	"go/parser"
	"go/token"
	"regexp"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
)

//go:embed helpers/stash.go helpers/lists.go helpers/values.go helpers/objects.go helpers/roundtrip.go
//go:embed helpers/kinds.go helpers/paths.go helpers/markers.go helpers/scalars.go helpers/collections.go helpers/joined.go
//go:embed helpers/webhook.go helpers/written.go helpers/defaults.go helpers/applied.go helpers/hooks.go
var helperFiles embed.FS

var (
	// qualifier matches a package's name and the start of a name that it exports.
	qualifier = regexp.MustCompile(`\b[a-z][a-z0-9]*\.[A-Z]`)
	// helpersCall is how a template prints a file of package helpers.
	helpersCall = regexp.MustCompile(`\{\{\.Helpers "(\w+\.go)"\}\}`)
)

// Helpers returns the declarations in a file of package helpers, and records their imports. Templates call it.
func (d groupData) Helpers(name string) (string, error) { return helperCode(name, d.file.Import) }

// InlineHelpers returns a template with the Go of package helpers written out in it, for a user to edit.
func InlineHelpers(template []byte) ([]byte, error) {
	text := string(template)
	for _, call := range helpersCall.FindAllStringSubmatch(text, -1) {
		code, err := helperCode(call[1], func(importPath string) string { return fmt.Sprintf("{{import %q}}", importPath) })
		if err != nil {
			return nil, err
		}
		text = strings.Replace(text, call[0], code, 1)
	}
	return []byte(text), nil
}

// helperCode returns what follows the imports in a file of package helpers, with each package named by nameOf.
func helperCode(name string, nameOf func(importPath string) string) (string, error) {
	source, err := helperFiles.ReadFile("helpers/" + name)
	if err != nil {
		return "", err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		return "", err
	}
	importPaths := map[string]string{}
	for _, spec := range file.Imports {
		importPaths[gofile.ImportName(spec)] = strings.Trim(spec.Path.Value, `"`)
	}
	code := strings.TrimSpace(string(source[file.End()-file.FileStart:]))
	return qualifier.ReplaceAllStringFunc(code, func(match string) string {
		pkg, rest, _ := strings.Cut(match, ".")
		if path, isImport := importPaths[pkg]; isImport {
			return nameOf(path) + "." + rest
		}
		return match
	}), nil
}
