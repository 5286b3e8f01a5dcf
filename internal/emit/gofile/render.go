package gofile

import (
	"bytes"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strings"
	"text/template"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Job is one file to render.
type Job struct {
	// Template is the template's file name, such as types.go.tmpl.
	Template string
	Package  model.Location
	// Name is the file's name in the package's directory. It defaults to the template's, without .tmpl.
	Name string
	// Reserved are names that no import of the file may have.
	Reserved []string
	// Data makes what the template sees, or nil if there is to be no file. Jobs run in parallel.
	Data func(*File, *diag.List) any
}

// Render executes and formats the jobs in parallel, and returns the files in the order of the jobs.
// A template writes the package clause and no imports. One that gives only white space gives no file.
func (t *Templates) Render(jobs []Job, diags *diag.List) []output.File {
	return parallel.Collect(jobs, diags, func(job Job, diags *diag.List) []output.File {
		if content := t.render(job, diags); content != nil {
			return []output.File{{Path: job.Path(), Content: content}}
		}
		return nil
	})
}

// Path is where the job's file goes, relative to the spec's directory.
func (j Job) Path() string {
	if j.Name == "" {
		return path.Join(j.Package.Dir, strings.TrimSuffix(path.Base(j.Template), Extension))
	}
	return path.Join(j.Package.Dir, j.Name)
}

func (t *Templates) render(job Job, diags *diag.List) []byte {
	file := NewFile(job.Package, job.Reserved...)
	data := job.Data(file, diags)
	if data == nil || diags.Errors() > 0 {
		return nil
	}
	var out bytes.Buffer
	set := template.Must(t.set.Clone()).Option("missingkey=error").Funcs(functions(file))
	if err := set.ExecuteTemplate(&out, job.Template, data); err != nil {
		suggestField(t.report(err, diags), data)
		return nil
	}
	if len(bytes.TrimSpace(out.Bytes())) == 0 {
		return nil
	}
	if path.Ext(job.Path()) != ".go" {
		return out.Bytes()
	}
	source, hadImports := file.withImports(out.Bytes())
	formatted, err := gofmt(source, hadImports)
	if err != nil {
		t.reportInvalidGo(job, source, err, diags)
		return nil
	}
	if len(t.own) > 0 {
		t.checkPackage(job, formatted, diags)
	}
	return formatted
}

// checkPackage reports a package clause that would keep the directory from compiling.
func (t *Templates) checkPackage(job Job, source []byte, diags *diag.List) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.PackageClauseOnly|parser.ParseComments)
	// A build constraint may keep the file out of the package.
	if err != nil || bytes.Contains(source[:file.Package-1], []byte("//go:build")) {
		return
	}
	name := file.Name.Name
	if name != job.Package.Name && (name != job.Package.Name+"_test" || !strings.HasSuffix(job.Path(), "_test.go")) {
		pos, quoted := t.blame(job.Template, "package "+name)
		diags.Errorf(pos, diag.Template, "the template puts %s in package %s, and its directory is package %s",
			job.Path(), name, job.Package.Name).
			WithHint("write `package {{.Name}}`, or `package {{.Package.Name}}` for a kind").Source = quoted
	}
}

func (t *Templates) reportInvalidGo(job Job, source []byte, err error, diags *diag.List) {
	message, line := err.Error(), ""
	if list, ok := errors.AsType[scanner.ErrorList](err); ok && len(list) > 0 {
		lines := strings.Split(string(source), "\n")
		message, line = list[0].Msg, strings.TrimSpace(lines[min(max(list[0].Pos.Line, 1), len(lines))-1])
	}
	pos, quoted := t.blame(job.Template, line)
	found := diags.Errorf(pos, diag.Template, "the template gives invalid Go: %s", message)
	found.WithHint("it wrote this line of %s: %s", job.Path(), line).Source = quoted
}
