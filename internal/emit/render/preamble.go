package render

import (
	"errors"
	"go/scanner"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// preamble is what a generated file starts with: the notice, and in a Go file the licence header under it.
type preamble struct {
	// specs are those that the file was generated from. The file's path is relative to the first spec.
	specs  []string
	header string
	eject  bool
}

func (p preamble) addTo(file output.File, diags *diag.List) []byte {
	content := file.Content
	if strings.EqualFold(path.Ext(file.Path), ".go") && p.header != "" {
		content = slices.Concat([]byte(p.header+"\n\n"), content)
	}
	if p.eject || file.Permanent {
		return content
	}
	addNotice := file.AddNotice
	if addNotice == nil {
		addNotice = emit.NoticeFor(file.Path)
	}
	marked, err := addNotice(output.Notice(file.Path, p.specs[0], p.specs[1:]...), content)
	if err != nil {
		diags.Errorf(diag.Pos{File: p.specs[0]}, diag.Template, "%s cannot be marked as generated: %v", file.Path, err).
			WithHint("name the template *.yaml.tmpl: JSON is valid YAML")
	}
	return marked
}

// readHeader returns the file that output.header names, as a Go comment.
func readHeader(p *compile.Project, diags *diag.List) string {
	name := p.API.Output.Header
	if name.Value == "" {
		return ""
	}
	data, err := input.Disk{}.ReadFile(filepath.Join(p.Dir, filepath.FromSlash(name.Value)))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	text := yamldoc.Decode(data)
	if err == nil && (len(data) > yamldoc.MaxFileSize || strings.ContainsRune(text, 0)) {
		err = errors.New("it is not a short text")
	}
	if err != nil {
		diags.Errorf(name.Pos, diag.Include, "cannot read the header %q: %v", name.Value, err).
			WithHint("the path is relative to the spec")
		return ""
	}
	return asComment(yearPlaceholder.ReplaceAllString(text, ""))
}

var (
	// controller-gen fills this in from the clock, which would make every file drift on New Year's Day.
	yearPlaceholder = regexp.MustCompile(` YEAR\b`)
	trailingSpace   = regexp.MustCompile(`(?m)[ \t]+$`)
	blankLines      = regexp.MustCompile(`\n{3,}`)
)

// asComment keeps text that is only Go comments, as kubebuilder's boilerplate is, and makes comments of any other.
func asComment(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\ufeff", "")
	text = strings.Trim(trailingSpace.ReplaceAllString(text, ""), "\n")
	if onlyComments(text) {
		// As gofmt would have it.
		return blankLines.ReplaceAllString(strings.TrimSpace(text), "\n\n")
	}
	return strings.TrimSuffix(gofile.Comment(text), "\n")
}

func onlyComments(text string) bool {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	_, first, _ := s.Scan()
	return first == token.EOF && s.ErrorCount == 0
}
