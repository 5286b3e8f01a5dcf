// Package generator turns a kindsmith spec into the files of its Go packages and CRDs. It writes nothing.
package generator

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
)

// Result is what a spec gives.
type Result struct {
	// Files are sorted by path. There are none if the spec has an error.
	Files []File
	// Diagnostics are sorted by place.
	Diagnostics []Diagnostic
}

// Failed reports whether the spec has an error.
func (r *Result) Failed() bool {
	return slices.ContainsFunc(r.Diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
}

// File is one generated file.
type File struct {
	// Path uses slashes and is relative to the spec's directory.
	Path    string
	Content []byte
}

// Severity says whether a diagnostic stops generation.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one finding about a spec.
type Diagnostic struct {
	File string
	// Line and Column count from 1, and are 0 where they are unknown.
	Line, Column int
	Severity     Severity
	// Code names the kind of finding, as `kindsmith explain` knows it. Hint may be empty.
	Code, Message, Hint string
}

// String returns "file:line:column: severity: message [code]".
func (d Diagnostic) String() string {
	pos := diag.Pos{File: d.File, Line: d.Line, Column: d.Column}
	return fmt.Sprintf("%s: %s: %s [%s]", pos, d.Severity, d.Message, d.Code)
}

// Generate reads the spec at a path and renders its files. What is wrong with the spec is in the
// result's diagnostics; an error means that it could not be read.
func Generate(specPath string) (*Result, error) {
	p, err := compile.Load(specPath, compile.Options{})
	if err != nil {
		return nil, err
	}
	result := &Result{}
	for _, file := range render.Files(p, render.Options{}) {
		result.Files = append(result.Files, File{Path: file.Path, Content: file.Content})
	}
	for _, d := range p.Report() {
		result.Diagnostics = append(result.Diagnostics, Diagnostic{
			File: d.Pos.File, Line: d.Pos.Line, Column: d.Pos.Column,
			Severity: Severity(d.Severity), Code: string(d.Code), Message: d.Message, Hint: d.Hint,
		})
	}
	return result, nil
}
