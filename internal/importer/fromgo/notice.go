package fromgo

import (
	"go/ast"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// setHeader points the spec at a file with the licence notices of the files whose code it takes over, or writes one.
func (im *importer) setHeader() {
	// A generator's notice counts only if no other file has one.
	var written, generated []string
	for _, pkg := range im.packages {
		for _, file := range pkg.files {
			isReplaced := slices.ContainsFunc(file.declarations, func(d *declaration) bool { return d.replaced })
			switch notice := noticeOf(file); {
			case notice == "" || strings.HasSuffix(file.path, "_test.go") || pkg.inPlace && !file.deleted && !isReplaced:
			case strings.Contains(file.base(), "generated"):
				generated = append(generated, notice)
			default:
				written = append(written, notice)
			}
		}
	}
	if written == nil {
		written = generated
	}
	path := im.headerPath
	if notice := repository.JoinNotices(written); path == "" && notice != "" {
		if path = im.repository.Notice(notice); path == "" {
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

// claim matches the words that tell a notice from prose about an API that deals with licences.
var claim = regexp.MustCompile(`(?i)(copyright|©)\W+(c\W+)?\d{4}|SPDX-|licensed (under|to)|rights reserved`)

// noticeOf returns the licence notices of a file, or "". They stand above the package's comment, or are comments of
// their own that are unmistakable.
func noticeOf(file *goFile) string {
	var notices []string
	for _, group := range file.Comments {
		var lines []string
		for _, comment := range group.List {
			if !isMachineHeader(&ast.CommentGroup{List: []*ast.Comment{comment}}) && !strings.HasPrefix(comment.Text, "//go:") {
				lines = append(lines, comment.Text)
			}
		}
		text := strings.Join(lines, "\n")
		isAbove := group.End() < file.Package && group != file.Doc
		isOwn := group == file.Doc || file.fset.Position(group.Pos()).Column == 1
		if isAbove && repository.IsNotice(text) || isOwn && claim.MatchString(text) {
			notices = append(notices, text)
		}
	}
	return strings.Join(notices, "\n\n")
}
