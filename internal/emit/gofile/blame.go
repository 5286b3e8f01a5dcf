package gofile

import (
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/kindsmith/kindsmith/internal/diag"
)

var (
	// errorForm is how text/template words an error: it has no fields for the place.
	errorForm = regexp.MustCompile(`(?s)^template: (.+?):(\d+):(?:(\d+):)? (?:executing ".*?" )?(.*)$`)
	actions   = regexp.MustCompile(`\{\{.*?\}\}`)
)

// report adds an error of text/template at its place in the template.
func (t *Templates) report(err error, diags *diag.List) *diag.Diagnostic {
	match := errorForm.FindStringSubmatch(err.Error())
	if match == nil {
		return diags.Errorf(diag.Pos{}, diag.Template, "%v", err)
	}
	line, _ := strconv.Atoi(match[2])
	pos, source := t.line(match[1], line)
	if offset, err := strconv.Atoi(match[3]); err == nil {
		pos.Column = offset + 1
	}
	found := diags.Errorf(pos, diag.Template, "%s", match[4])
	found.Source = source
	return found
}

// line returns the place and text of a line in a template file.
func (t *Templates) line(name string, number int) (diag.Pos, string) {
	file, isOwn := t.own[name]
	if !isOwn {
		return diag.Pos{File: name, Line: number}, ""
	}
	lines := strings.Split(file.text, "\n")
	return diag.Pos{File: file.path, Line: number}, lines[min(max(number, 1), len(lines))-1]
}

// place is where a template or block starts.
func (t *Templates) place(block *template.Template) diag.Pos {
	text := t.own[block.ParseName].text
	pos, _ := t.line(block.ParseName, 1+strings.Count(text[:min(int(block.Root.Pos), len(text))], "\n"))
	return pos
}

// blame finds, among the user's templates that went into a file, the line that most likely wrote a line of it:
// the one that has the most text in common with it.
func (t *Templates) blame(name, written string) (pos diag.Pos, source string) {
	pos = diag.Pos{File: name}
	best, seen := -1, map[string]bool{}
	var visit func(string)
	visit = func(name string) {
		block := t.set.Lookup(name)
		if seen[name] || block == nil {
			return
		}
		seen[name] = true
		eachCall(block.Root, visit)
		if !t.isOwn(block) {
			return
		}
		lines := strings.Split(t.own[block.ParseName].text, "\n")
		for number := t.place(block).Line; number <= len(lines); number++ {
			if score := sharedText(lines[number-1], written); score > best {
				best = score
				pos, source = t.line(block.ParseName, number)
			}
		}
	}
	visit(name)
	return pos, source
}

// sharedText counts the fixed text of a template's line, if all of it is in the written line.
func sharedText(line, written string) (size int) {
	for _, part := range actions.Split(line, -1) {
		if part = strings.TrimSpace(part); !strings.Contains(written, part) {
			return 0
		}
		size += len(part)
	}
	return size
}
