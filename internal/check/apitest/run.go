package apitest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/guard"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Runner runs tests, and remembers what they have seen refused.
type Runner struct {
	subjects []*subject
	refusals []write
}

// subject is a CRD under test.
type subject struct {
	*model.CRD
	validator *server.Validator
	// coverage is built when it is first needed.
	coverage *coverage
}

// write is a request with the server's answer.
type write struct {
	subject *subject
	verb    string
	// old is nil for a creation.
	sent, old jsonval.Object
	server.Result
}

// NewRunner returns a Runner for the kinds of some CRDs.
func NewRunner(crds []*model.CRD) *Runner {
	r := &Runner{}
	for _, c := range crds {
		r.subjects = append(r.subjects, &subject{CRD: c, validator: server.NewValidator(c.CRD, c.Target)})
	}
	return r
}

// Run reports each test that fails, and counts them.
func (r *Runner) Run(tests []Test, diags *diag.List) (failed int) {
	type outcome struct {
		last    write
		failure *diag.Diagnostic
	}
	outcomes := parallel.Map(tests, func(test Test) outcome {
		last, failure := r.run(test)
		return outcome{last, failure}
	})
	for i, o := range outcomes {
		if o.failure != nil {
			o.failure.Message = fmt.Sprintf("%q: %s", tests[i].Name, o.failure.Message)
			diags.Add(*o.failure)
			failed++
		} else if !o.last.Accepted() {
			r.refusals = append(r.refusals, o.last)
		}
	}
	return failed
}

func failuref(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{Pos: pos, Severity: diag.Error, Code: Failed, Message: fmt.Sprintf(format, args...)}
}

// run returns the last write of a test, and the reason why the test fails, if it does.
func (r *Runner) run(test Test) (write, *diag.Diagnostic) {
	var w write
	for i, step := range test.Steps {
		from := w.Stored
		if i == 0 {
			from = test.Base
		}
		w = write{subject: w.subject, verb: step.Verb, old: w.Stored}
		var err error
		if w.sent, err = patched(from, w.patchOf(step)); err != nil {
			return w, failuref(step.Pos, "the patch cannot be applied: %v", err)
		}
		if i == 0 {
			var failure *diag.Diagnostic
			if w.subject, failure = r.subjectOf(w.sent, step.Pos); failure != nil {
				return w, failure
			}
		}
		w.Result = w.sendTo(w.subject.validator)
		if !w.Accepted() && (test.Refused == nil || i < len(test.Steps)-1) {
			return w, failuref(step.Pos, "the %s step is refused", step.Verb).WithHint("%s", w.message())
		}
	}
	return w, check(test, w)
}

func (r *Runner) subjectOf(object jsonval.Object, pos diag.Pos) (*subject, *diag.Diagnostic) {
	apiVersion, kind := jsonval.Get[string](object, "apiVersion"), jsonval.Get[string](object, "kind")
	var known []string
	for _, s := range r.subjects {
		for _, version := range s.Spec.Versions {
			name := s.Spec.Group + "/" + version.Name + " " + s.Spec.Names.Kind
			if known = append(known, name); name == apiVersion+" "+kind {
				return s, nil
			}
		}
	}
	return nil, failuref(pos, "the CRDs have no kind %q in %q", kind, apiVersion).
		WithHint("state `apiVersion` and `kind` under `base`; what is gated needs --gates").
		Suggest(apiVersion+" "+kind, known)
}

// patchOf returns a step's patch on the whole object. That of a status step may be on the status alone.
func (w write) patchOf(step Step) jsonval.Object {
	if step.Verb != "status" {
		return step.Patch
	}
	_, hasStatus := step.Patch["status"]
	hasInnerStatus := w.subject.Schemas[versionOf(w.old)].Property("status", "status") != nil
	if hasStatus && !hasInnerStatus || jsonval.Get[jsonval.Object](step.Patch, "status") != nil {
		return step.Patch
	}
	return jsonval.Object{"status": step.Patch}
}

func versionOf(object jsonval.Object) string {
	return path.Base(jsonval.Get[string](object, "apiVersion"))
}

func patched(object, patch jsonval.Object) (jsonval.Object, error) {
	text := func(o jsonval.Object) []byte {
		if o == nil {
			return []byte("{}")
		}
		return []byte(jsonval.Text(o))
	}
	data, err := jsonpatch.MergePatch(text(object), text(patch))
	if err != nil {
		return nil, err
	}
	var result jsonval.Object
	return result, utiljson.Unmarshal(data, &result)
}

func (w write) sendTo(validator *server.Validator) server.Result {
	switch w.verb {
	case "create":
		return validator.Create(w.sent)
	case "update":
		return validator.Update(w.sent, w.old)
	}
	return validator.UpdateStatus(w.sent, w.old)
}

// message is the server's, with a line for each problem, and with kindsmith's own patterns in words.
func (w write) message() string {
	var lines []string
	for _, problem := range w.Problems {
		lines = append(lines, guard.InWords(problem.Message))
	}
	return strings.Join(lines, "\n")
}

// check compares the last write of a test with what the test expects.
func check(test Test, last write) *diag.Diagnostic {
	for _, text := range test.Refused {
		if last.Accepted() {
			return failuref(text.Pos, "the %s step is accepted", last.verb).WithHint("it stores %s", jsonval.Text(last.Stored))
		}
		hasText := func(problem server.Problem) bool { return strings.Contains(problem.Message, text.Value) }
		if !slices.ContainsFunc(last.Problems, hasText) && !strings.Contains(last.message(), text.Value) {
			return failuref(text.Pos, "the %s step is refused, but not with %q", last.verb, text.Value).
				WithHint("%s", last.message())
		}
	}
	if test.Stored != nil {
		return compare(test.Stored, last.Stored, "")
	}
	return nil
}

// compare reports the first part of want that a stored value lacks. A list has to have as many items.
func compare(want *yamldoc.Node, stored any, at string) *diag.Diagnostic {
	object, isObject := stored.(jsonval.Object)
	list, isList := stored.([]any)
	switch {
	case want.Kind == yamldoc.Mapping && isObject:
		for _, pair := range want.Pairs {
			if failure := compare(pair.Value, object[pair.Key], at+"."+pair.Key); failure != nil {
				return failure
			}
		}
	case want.Kind == yamldoc.Sequence && isList && len(list) == len(want.Items):
		for i, item := range want.Items {
			if failure := compare(item, list[i], fmt.Sprintf("%s[%d]", at, i)); failure != nil {
				return failure
			}
		}
	case stored == nil && !want.IsNull():
		return failuref(want.Pos, "%s is not stored, and should be %s", at[1:], jsonval.Text(want.JSON()))
	case !jsonval.Equal(want.JSON(), stored):
		return failuref(want.Pos, "%s is stored as %s, not as %s", at[1:], jsonval.Text(stored), jsonval.Text(want.JSON()))
	}
	return nil
}
