package fromgo

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// setHeader points the spec at a file with the licence notice that most of the old files have, or writes one.
func (im *importer) setHeader() {
	counts, texts := map[string]int{}, map[string]string{}
	for _, pkg := range im.packages {
		for _, file := range pkg.files {
			if notice := noticeOf(file); notice != "" && pkg.inPlace && !strings.Contains(file.base(), "generated") {
				wording := repository.Wording(notice)
				// Of several years, the first says when the work began.
				counts[wording], texts[wording] = counts[wording]+1, min(notice, cmp.Or(texts[wording], notice))
			}
		}
	}
	path := im.headerPath
	if path == "" && len(counts) > 0 {
		byCount := func(a, b string) int { return counts[a] - counts[b] }
		notice := texts[slices.MaxFunc(slices.Sorted(maps.Keys(counts)), byCount)]
		if path = im.repository.Notice(notice); path == "" && im.packages[0].document.Get("output", "header") == nil {
			path = filepath.Join(im.specDir, "hack", "boilerplate.go.txt")
			for _, err := os.Lstat(path); err == nil; _, err = os.Lstat(path) {
				path = filepath.Join(filepath.Dir(path), "api_"+filepath.Base(path))
			}
			im.header = &output.File{Path: path, Content: []byte(notice + "\n")}
			return
		}
	}
	if path != "" {
		im.packages[0].document.Ensure("output").Set("header", yamldoc.FromJSON(im.fromSpec(path)))
	}
}

var licenceWords = regexp.MustCompile(`(?i)copyright|licen[sc]e`)

// noticeOf returns the licence notice above a file's package clause, or "".
func noticeOf(file *goFile) string {
	for _, group := range file.Comments {
		text := string(file.text[file.offset(group.Pos()):file.offset(group.End())])
		if group.End() < file.Package && licenceWords.MatchString(text) {
			return strings.ReplaceAll(text, "\r\n", "\n")
		}
	}
	return ""
}
