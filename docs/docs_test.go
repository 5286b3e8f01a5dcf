// Package docs has the tests of the links between the project's pages.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("..")

	fencedBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// pages lists the Markdown files of the repository, without those that are test data or build output.
func pages(t *testing.T) []string {
	t.Helper()
	skipped := []string{".git", "bin", "cases", "dist", "out", "testdata"}
	var names []string
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(skipped, entry.Name()):
			return fs.SkipDir
		case path.Ext(name) == ".md":
			names = append(names, name)
		}
		return nil
	})
	if err != nil || !slices.Contains(names, "docs/tutorial.md") {
		t.Fatalf("found the pages %v: %v", names, err)
	}
	return names
}

// prose returns the text of a page without its code blocks.
func prose(t *testing.T, page string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedBlock.ReplaceAllString(string(text), "")
}

// target is where a link leads. The file's path starts at the root of the repository.
type target struct{ file, anchor string }

// targets lists where the relative links of a page lead.
func targets(t *testing.T, page string) []target {
	t.Helper()
	var found []target
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, page), ""), -1) {
		switch file, anchor, _ := strings.Cut(match[1], "#"); {
		case file == "":
			found = append(found, target{page, anchor})
		case !strings.Contains(file, "://"):
			found = append(found, target{path.Join(path.Dir(page), file), anchor})
		}
	}
	return found
}

// anchors lists the anchors that GitHub gives the headings of a page.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	var found []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		found = append(found, strings.ReplaceAll(words, " ", "-"))
	}
	return found
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, to := range targets(t, page) {
			if _, err := fs.Stat(repository, to.file); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, to.file)
			} else if to.anchor != "" && !slices.Contains(anchors(t, to.file), to.anchor) {
				t.Errorf("%s links to %s#%s, and that page has no such heading", page, to.file, to.anchor)
			}
		}
	}
}

func TestREADMEListsEveryPage(t *testing.T) {
	listed := targets(t, "README.md")
	for _, page := range pages(t) {
		if strings.HasPrefix(page, "docs/") && !slices.Contains(listed, target{file: page}) {
			t.Errorf("README.md does not link to %s", page)
		}
	}
}
