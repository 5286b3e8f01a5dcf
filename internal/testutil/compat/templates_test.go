package compat

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"text/template/parse"

	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

var packageClause = regexp.MustCompile(`package \{\{.*\n`)

// notPromised matches the templates whose data the docs do not show.
var notPromised = regexp.MustCompile(`^(conversion|client|install\.handler|zz_generated\.(conditions|crds))\.`)

// TestTemplates uses a release's templates as overrides. Each is marked, to show that it is not just ignored.
func TestTemplates(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		// This spec uses each of the others.
		c, _ := readCase(t, filepath.Join(dir, "specs", "conversions.txtar"))
		c.input[specFile] = append([]byte("output: {templates: own, docs: docs}\n"), c.input[specFile]...)

		templates, blocks := files{}, files{}
		for name, text := range readArchive(t, filepath.Join(dir, "templates.txtar")) {
			if notPromised.MatchString(name) {
				continue
			}
			maps.Copy(blocks, markedBlocks(t, name, text))
			if strings.HasSuffix(name, ".go.tmpl") {
				templates[name] = packageClause.ReplaceAll(text, []byte("$0"+mark(name)))
			} else {
				templates[name] = append([]byte(mark(name)), text...)
			}
		}
		for kind, overrides := range map[string]files{"templates": templates, "blocks": blocks} {
			t.Run("all "+kind, func(t *testing.T) { testOverrides(t, c, overrides) })
			if testing.Short() {
				continue
			}
			for name, text := range overrides {
				t.Run(name, func(t *testing.T) { testOverrides(t, c, files{name: text}) })
			}
		}
	})
}

// mark is a comment that names the override that wrote it.
func mark(name string) string { return "\n// Written by the override " + name + ".\n" }

// markedBlocks returns a file for each block that a template defines.
func markedBlocks(t *testing.T, name string, text []byte) files {
	t.Helper()
	tree, defined := parse.New(name), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	_, err := tree.Parse(string(text), "", "", defined)
	must(t, err)
	delete(defined, name)
	blocks := files{}
	for block, body := range defined {
		file := "block-" + block + ".tmpl"
		// The parser has dropped the space between a brace of Go and an action that starts with "{{-".
		source := strings.ReplaceAll(body.Root.String(), "{{{", `{{"{"}}{{`)
		blocks[file] = fmt.Appendf(nil, "{{define %q}}%s%s{{end}}", block, source, mark(file))
	}
	return blocks
}

func testOverrides(t *testing.T, c specCase, overrides files) {
	t.Helper()
	t.Parallel()
	c.input = maps.Clone(c.input)
	maps.Copy(c.input, withPrefix("own/", overrides))
	generated := c.generate(t)
	_, err := projecttest.CheckPackages(withPrefix(c.importPath()+"/", generated))
	must(t, err)

	var written []byte
	for name, content := range generated {
		if c.input[name] == nil {
			written = append(written, content...)
		}
	}
	for name := range overrides {
		if !bytes.Contains(written, []byte(strings.TrimSpace(mark(name)))) {
			t.Errorf("%s was not used", name)
		}
	}
}
