// Package diag takes the findings of every step, each with a position and a code, and gives them sorted and
// printed as text, JSON or GitHub annotations.
package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Pos is a position in a file. Line and Column count from 1; zero means unknown.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Compare orders positions by file, line and column.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Or returns p, or fallback where p is unknown.
func (p Pos) Or(fallback Pos) Pos {
	if p.File == "" {
		return fallback
	}
	return p
}

// Severity says whether a diagnostic fails the run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one finding.
type Diagnostic struct {
	Pos      Pos
	Severity Severity
	Code     Code
	Message  string
	// Hint says how to fix it, and may have several lines.
	Hint string
	// CRDHint takes the place of a Hint that names keys of a spec, for a user who has plain CRDs.
	CRDHint string
	// Subject is set where the position does not tell it, as for something that was removed.
	Subject Subject
	// Source is the text of the line at Pos, where it is known.
	Source string
	// Fix is the override that the hint names, for a program to apply. It is nil for most diagnostics.
	Fix *Fix

	// inheritedBy is the version that inherits the line at Pos, and for which it is wrong.
	inheritedBy string
}

// Fix is a `go:` override: Value under Key, on the schema whose key is at Pos.
type Fix struct {
	Pos   Pos
	Key   []string
	Value string
}

// WithHint sets the hint.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// WithCRDHint sets the hint for plain CRDs.
func (d *Diagnostic) WithCRDHint(format string, args ...any) *Diagnostic {
	d.CRDHint = fmt.Sprintf(format, args...)
	return d
}

// Suggest sets a "did you mean" hint if one of the candidates is close to word.
func (d *Diagnostic) Suggest(word string, candidates []string) *Diagnostic {
	if match := Closest(word, candidates); match != "" {
		d.Hint = fmt.Sprintf("did you mean %q?", match)
	}
	return d
}

// List collects diagnostics. The zero value is ready to use; it is not safe for concurrent use.
type List struct {
	items  []*Diagnostic
	errors int
}

// Errorf adds an error.
func (l *List) Errorf(pos Pos, code Code, format string, args ...any) *Diagnostic {
	return l.Add(Diagnostic{Pos: pos, Severity: Error, Code: code, Message: fmt.Sprintf(format, args...)})
}

// Warnf adds a warning.
func (l *List) Warnf(pos Pos, code Code, format string, args ...any) *Diagnostic {
	return l.Add(Diagnostic{Pos: pos, Severity: Warning, Code: code, Message: fmt.Sprintf(format, args...)})
}

// Add adds a diagnostic and returns the stored copy, so that a hint can follow.
func (l *List) Add(d Diagnostic) *Diagnostic {
	if d.Severity == Error {
		l.errors++
	}
	l.items = append(l.items, &d)
	return &d
}

// Merge adds everything in other.
func (l *List) Merge(other *List) {
	l.items = append(l.items, other.items...)
	l.errors += other.errors
}

// Inherited runs work for a version. The errors that it finds outside the version's own lines will name the version.
func (l *List) Inherited(version string, isOwn func(Pos) bool, work func()) {
	before := len(l.items)
	work()
	for _, d := range l.items[before:] {
		if d.Severity == Error && !isOwn(d.Pos) {
			d.inheritedBy = version
		}
	}
}

// Errors counts the errors added so far.
func (l *List) Errors() int { return l.errors }

// Sorted returns the diagnostics in source order. A line that several versions inherit is reported once.
func (l *List) Sorted() []Diagnostic {
	sorted := make([]Diagnostic, len(l.items))
	for i, d := range l.items {
		sorted[i] = *d
	}
	order := func(a, b Diagnostic) int {
		return cmp.Or(
			a.Pos.Compare(b.Pos), cmp.Compare(a.Code, b.Code),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Severity, b.Severity),
		)
	}
	slices.SortFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(order(a, b), cmp.Compare(a.inheritedBy, b.inheritedBy), cmp.Compare(a.Hint, b.Hint))
	})
	sorted = slices.CompactFunc(sorted, func(a, b Diagnostic) bool { return order(a, b) == 0 })
	for i, d := range sorted {
		if d.inheritedBy != "" {
			sorted[i].Message, sorted[i].inheritedBy = "in "+d.inheritedBy+", which inherits this: "+d.Message, ""
		}
	}
	return sorted
}
