package apitest

import (
	"fmt"
	"maps"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/check/resources"
	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// Runner runs tests, and remembers what the passing ones have seen.
type Runner struct {
	project *compile.Project
	// subjects are for the tests that name no gates, and gated has those for the others, by the names of the gates.
	subjects  []*subject
	gated     map[string][]*subject
	refusals  []write
	crossings []crossing
}

// subject is a CRD under test.
type subject struct {
	*resources.Kind
	// coverage is built when it is first needed.
	coverage *coverage
}

// write is a request with the server's answer.
type write struct {
	subject *subject
	verb    resources.Verb
	// old is nil for a creation.
	sent, old jsonval.Object
	server.Result
}

func (w write) version() string { return server.VersionOf(w.sent) }

// NewRunner returns a Runner for a project as it was loaded. crds are those for the tests that name no gates.
func NewRunner(p *compile.Project, crds []*model.CRD) *Runner {
	r := &Runner{project: p, gated: map[string][]*subject{}}
	r.subjects = r.subjectsOf(crds)
	return r
}

func (r *Runner) subjectsOf(crds []*model.CRD) (subjects []*subject) {
	for _, kind := range resources.Kinds(r.project.API, crds) {
		subjects = append(subjects, &subject{Kind: kind})
	}
	return subjects
}

// compileGates makes the subjects for the gates that a test names, unless that gives errors.
func (r *Runner) compileGates(test Test, diags *diag.List) {
	if _, isKnown := r.gated[test.gatesKey()]; isKnown || test.Gates == nil {
		return
	}
	p := *r.project
	p.Diags = new(diag.List)
	var names []string
	for _, gate := range test.Gates.Items {
		if names = append(names, gate.String()); !slices.Contains(p.API.GateNames(), gate.String()) {
			p.Diags.Errorf(gate.Pos, Invalid, "the spec declares no gate %q", gate.String()).
				Suggest(gate.String(), p.API.GateNames())
		}
	}
	r.gated[test.gatesKey()] = nil
	if gated := p.WithGates(names); !p.Failed() {
		r.gated[test.gatesKey()] = r.subjectsOf(gated.ServedCRDs())
	}
	diags.Merge(p.Diags)
}

// Run reports each test that fails, and counts them.
func (r *Runner) Run(tests []Test, diags *diag.List) (failed int) {
	for _, test := range tests {
		r.compileGates(test, diags)
	}
	type outcome struct {
		writes  []write
		failure *diag.Diagnostic
	}
	outcomes := parallel.Map(tests, func(test Test) outcome {
		writes, failure := r.run(test)
		return outcome{writes, failure}
	})
	for i, o := range outcomes {
		if o.failure != nil {
			o.failure.Message = fmt.Sprintf("%q: %s", tests[i].Name, o.failure.Message)
			diags.Add(*o.failure)
			failed++
		} else {
			r.remember(tests[i], o.writes)
		}
	}
	return failed
}

func (r *Runner) remember(test Test, writes []write) {
	last := writes[len(writes)-1]
	if !last.Accepted() {
		r.refusals = append(r.refusals, last)
	}
	if test.Stored != nil && last.subject.Converted != nil {
		want := jsonval.Object{"apiVersion": last.sent["apiVersion"]}
		maps.Copy(want, jsonval.Get[jsonval.Object](test.Stored.JSON()))
		for _, w := range writes {
			r.crossings = append(r.crossings, crossing{w.subject, w.sent, want})
		}
	}
}

func failuref(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	return &diag.Diagnostic{Pos: pos, Severity: diag.Error, Code: Failed, Message: fmt.Sprintf(format, args...)}
}

func invalidf(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	failure := failuref(pos, format, args...)
	failure.Code = Invalid
	return failure
}

// run returns the writes of a test, or else the reason why the test fails.
func (r *Runner) run(test Test) ([]write, *diag.Diagnostic) {
	var writes []write
	var last write
	for i, step := range test.Steps {
		w, failure := r.request(test, step, last)
		if failure != nil {
			return nil, failure
		}
		if w.Result = w.subject.Write(w.verb, w.sent, w.old); w.Accepted() {
			failure = checkIgnored(test, w, step.Pos)
		} else if test.Refused == nil || i < len(test.Steps)-1 {
			failure = failuref(step.Pos, "the %s step is refused", step.Verb).WithHint("%s", w.message())
		}
		if failure != nil {
			return nil, failure
		}
		writes, last = append(writes, w), w
	}
	switch {
	case test.Refused != nil:
		return writes, checkRefusal(test, last)
	case test.Stored != nil:
		return writes, checkStored(test, last)
	}
	return writes, nil
}

// request returns what a step sends after the write before it.
func (r *Runner) request(test Test, step Step, previous write) (w write, failure *diag.Diagnostic) {
	w = write{subject: previous.subject, verb: step.Verb}
	from, patch := test.Base, previous.patchOf(step)
	if step.Verb != resources.Create {
		version, failure := w.subject.versionFor(patch, previous.Stored, step.Pos)
		if failure != nil {
			return w, failure
		}
		old, unconverted, err := w.subject.Read(previous.Stored, version)
		if len(unconverted) > 0 {
			err = unconverted[0]
		}
		if err != nil {
			return w, cannotRead(step.Pos, version, err)
		}
		w.old, from = old, old
	}
	var err error
	if w.sent, err = patched(from, patch); err != nil {
		return w, failuref(step.Pos, "the patch cannot be applied: %v", err)
	}
	if step.Verb == resources.Create {
		if w.subject, failure = r.subjectOf(test, w.sent, step.Pos); failure != nil {
			return w, failure
		}
	}
	return w, w.subject.checkNulls(patch, from, w.version(), step.Pos)
}

func (r *Runner) subjectOf(test Test, object jsonval.Object, pos diag.Pos) (*subject, *diag.Diagnostic) {
	subjects := r.subjects
	if test.Gates != nil {
		if subjects = r.gated[test.gatesKey()]; subjects == nil {
			return nil, invalidf(test.Gates.Pos, "there are no CRDs with these gates")
		}
	}
	apiVersion, kind := jsonval.Get[string](object, "apiVersion"), jsonval.Get[string](object, "kind")
	var known []string
	for _, s := range subjects {
		for _, version := range s.Spec.Versions {
			name := s.Spec.Group + "/" + version.Name + " " + s.Spec.Names.Kind
			if known = append(known, name); name == apiVersion+" "+kind {
				return s, nil
			}
		}
	}
	return nil, failuref(pos, "the CRDs have no kind %q in %q", kind, apiVersion).
		WithHint("state `apiVersion` and `kind` under `base`; what is gated needs `gates`").
		Suggest(apiVersion+" "+kind, known)
}

// patchOf returns the next step's patch on the whole object. That of a status step may be on the status alone.
func (w write) patchOf(step Step) jsonval.Object {
	if step.Verb != resources.UpdateStatus {
		return step.Patch
	}
	_, hasStatus := step.Patch["status"]
	hasInnerStatus := w.subject.Schemas[w.version()].Property("status", "status") != nil
	if hasStatus && !hasInnerStatus || jsonval.Get[jsonval.Object](step.Patch, "status") != nil {
		return step.Patch
	}
	return jsonval.Object{"status": step.Patch}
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
