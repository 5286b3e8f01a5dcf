package render

import (
	"bytes"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/output"
)

// A file that carries this spec's notice and is no longer wanted is either stale or a copy that the user made.
// Its name tells which: kindsmith has fixed names for Go files, and names the others after what they hold.

// templateLine starts the line by which a Go file from a user's template names that template.
const templateLine = "From the template "

var (
	fixedName = regexp.MustCompile(`^(zz_generated\.[a-z_]+\.(go|json)|` +
		`(types|doc|register|register_test|groupversion_info|install)\.go)$`)
	// namingLine matches the lines of YAML, JSON and Markdown that say what a file is about.
	// In a JSON Schema, those are the only values that apiVersion and kind may have.
	namingLine = regexp.MustCompile(`(?m)^(#{1,2} .*|` +
		`[ -]{0,6}"?(name|kind|group|plural|singular|apiVersion|version|title)"?: .*|` +
		` {6}"enum": \[\s+".*)$`)
	fromTemplate = regexp.MustCompile(templateLine + `\w+/(.+)\.tmpl`)
	word         = regexp.MustCompile(`[a-z0-9]+`)
	// usualWords are in the names of generated files, whatever those hold.
	usualWords = strings.Fields("yaml yml json md readme index kustomization crd crds gen generated " +
		"all bundle install minimal full")
)

// couldHaveWritten reports whether kindsmith would give a file with this content this name.
func couldHaveWritten(wanted []output.File, name string, content []byte) bool {
	if template := fromTemplate.FindSubmatch(content); template != nil {
		kind, isOwn := strings.CutSuffix(name, string(template[1]))
		return isOwn && (kind == "" || bytes.Contains(bytes.ToLower(content), []byte(strings.TrimSuffix(kind, "_"))))
	}
	if filepath.Ext(name) == ".go" || fixedName.MatchString(name) {
		return fixedName.MatchString(name)
	}
	// Outside Go, users' templates may write any name into a package's directory.
	extensions := []string{".yaml", ".yml", ".json", ".md", ".bak", ".orig", ".old"}
	if !slices.Contains(extensions, filepath.Ext(name)) && strings.Count(name, ".") == 1 {
		return true
	}
	known := word.FindAllString(strings.ToLower(strings.Join(namingLine.FindAllString(string(content), -1), " ")), -1)
	for _, file := range wanted {
		if filepath.Ext(file.Path) == filepath.Ext(name) {
			known = append(known, word.FindAllString(strings.ToLower(path.Base(file.Path)), -1)...)
		}
	}
	return !slices.ContainsFunc(word.FindAllString(strings.ToLower(name), -1), func(part string) bool {
		return !slices.Contains(known, part) && !slices.Contains(usualWords, part)
	})
}
