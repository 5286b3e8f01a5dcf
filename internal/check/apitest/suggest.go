package apitest

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/check/resources"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/sample"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// The limits of the search for one constraint.
const (
	mostUses   = 4
	mostValues = 400
)

// suggester writes the tests of one run.
type suggester struct {
	*Runner
	builders map[*model.Kind]*sample.Builder
	// documents has the tests of each kind, and kinds their order.
	documents map[*model.Kind]*yamldoc.Node
	kinds     []*model.Kind
}

// Suggest returns a file of tests that pass and cover constraints, and the constraints for which it found none.
func (r *Runner) Suggest(constraints []Constraint) (file []byte, unsolved []Constraint) {
	s := &suggester{Runner: r, builders: map[*model.Kind]*sample.Builder{}, documents: map[*model.Kind]*yamldoc.Node{}}
	var text bytes.Buffer
	for _, c := range constraints {
		if !slices.ContainsFunc(c.uses[:min(len(c.uses), mostUses)], func(u use) bool { return s.solve(c, u) }) {
			unsolved = append(unsolved, c)
			fmt.Fprintf(&text, "# Not solved: %q\n", c.describe())
		}
	}
	var documents []*yamldoc.Node
	for _, kind := range s.kinds {
		documents = append(documents, s.documents[kind])
	}
	text.Write(yamldoc.Layout{Block: []string{"tests"}}.Print(documents...))
	return text.Bytes(), unsolved
}

func (s *suggester) builder(u use) *sample.Builder {
	if s.builders[u.kind] == nil {
		// The CRD is valid, so its schema compiles. Values that are not found show as constraints that are not solved.
		schema := u.subject.Schemas[u.kind.Version()]
		s.builders[u.kind], _ = sample.NewBuilder(u.kind, schema, u.subject.Validator, new(diag.List))
	}
	return s.builders[u.kind]
}

// solve adds a test in which a constraint refuses a value at one of its uses. It prefers one with no other problem.
func (s *suggester) solve(c Constraint, u use) bool {
	if c.Keyword == movedKeyword {
		return s.solveMove(c, u)
	}
	builder := s.builder(u)
	var best *Test
	fewest := math.MaxInt
	for place := range builder.Places(u.path) {
		inside, outside := boundary(c.Keyword, u, place)
		tried := 0
		for value := range outside {
			test := testOf(u, builder.Minimal(), place, value)
			if text, problems := s.refusal(test, c, u); text != "" && problems < fewest {
				test.Name, test.Refused = c.describe(), []model.Located[string]{{Value: text}}
				best, fewest = &test, problems
			}
			if tried++; fewest == 1 || tried == mostValues || best != nil && tried > mostValues/10 {
				break
			}
		}
		if best == nil {
			continue
		}
		s.add(u.kind, *best)
		if edge := testOf(u, builder.Minimal(), place, inside); inside != nil {
			if _, failure := s.run(edge); failure == nil {
				edge.Name = c.describe() + ", and takes the last value within it"
				s.add(u.kind, edge)
			}
		}
		return true
	}
	return false
}

// solveMove adds a test that writes a value before a move, and expects what it is converted to today.
func (s *suggester) solveMove(c Constraint, u use) bool {
	builder, version := s.builder(u), u.movedIn.Version()
	for place := range builder.Places(u.path) {
		test := testOf(u, builder.Minimal(), place, place.Value)
		writes, failure := s.run(test)
		if failure != nil {
			continue
		}
		last := writes[len(writes)-1]
		converted, _, err := u.subject.Read(last.Stored, version)
		if err != nil {
			continue
		}
		want := jsonval.Get[jsonval.Object](only(converted, u.movedTo))
		want["apiVersion"] = converted["apiVersion"]
		test.Name, test.Stored = c.describe(), yamldoc.FromJSON(want)
		if checkStored(test, last) == nil && (crossing{u.subject, last.sent, want}).shows(u) {
			s.add(u.kind, test)
			return true
		}
	}
	return false
}

// testOf returns the steps that write a value at a place: as a change to it, if the rule looks at the old value.
func testOf(u use, base jsonval.Object, place sample.Place, value any) Test {
	test, from := Test{Base: base}, base
	objects := []jsonval.Object{place.With(value)}
	if u.rule != nil && strings.Contains(u.rule.Rule, "oldSelf") {
		objects = []jsonval.Object{place.Object, objects[0]}
	}
	for i, object := range objects {
		patch := spec.MergePatch(from, object)
		status, hasStatus := patch["status"].(jsonval.Object)
		if hasStatus = hasStatus && u.kind.HasStatusSubresource(); hasStatus {
			delete(patch, "status")
		}
		switch {
		case i == 0:
			test.Steps = append(test.Steps, Step{Verb: resources.Create, Patch: patch})
		case !hasStatus:
			test.Steps = append(test.Steps, Step{Verb: resources.Update, Patch: patch})
		}
		if hasStatus {
			test.Steps = append(test.Steps, Step{Verb: resources.UpdateStatus, Patch: jsonval.Object{"status": status}})
		}
		from = object
	}
	return test
}

// refusal returns a text that the last step is refused with only because of the constraint, and counts its problems.
func (s *suggester) refusal(test Test, c Constraint, u use) (text string, problems int) {
	test.Refused = []model.Located[string]{{}}
	writes, failure := s.run(test)
	if failure != nil {
		return "", 0
	}
	last := writes[len(writes)-1]
	keys, problems := last.refusingConstraints()
	if !slices.Contains(keys, constraintKey{c.Pos, c.Keyword}) {
		return "", 0
	}
	for _, problem := range last.Problems {
		_, detail, hasDetail := strings.Cut(problem.Message, beforeDetail)
		switch isRule := problem.Code == server.BrokenRule; {
		case isRule != (u.rule != nil):
		case isRule && u.rule.MessageExpression != "" && problems == 1:
			return problem.Message[strings.LastIndex(problem.Message, ": ")+1:], problems
		case isRule:
			text := cmp.Or(strings.TrimSpace(u.rule.Message), beforeRule+strings.TrimSpace(u.rule.Rule))
			if strings.Contains(problem.Message, text) {
				return text, problems
			}
		case !strings.Contains(problem.Message, u.messagePart) || !strings.HasSuffix(problem.Path, u.name):
		case u.messagePart == junctorMessagePart:
			return problem.Message, problems
		case hasDetail:
			return path.Ext("." + problem.Path)[1:] + beforeDetail + detail, problems
		default:
			return problem.Path + ": " + u.messagePart, problems
		}
	}
	return "", 0
}

func (s *suggester) add(kind *model.Kind, test Test) {
	if s.documents[kind] == nil {
		document := yamldoc.FromJSON(jsonval.Object{"base": test.Base})
		document.Set("tests", &yamldoc.Node{Kind: yamldoc.Sequence})
		s.documents[kind], s.kinds = document, append(s.kinds, kind)
	}
	node := yamldoc.FromJSON(jsonval.Object{"name": test.Name})
	for _, step := range test.Steps {
		if earlier := node.Get(string(step.Verb)); earlier != nil {
			// Two writes to the status are a list.
			node.Set(string(step.Verb), yamldoc.FromJSON([]any{earlier.JSON(), step.Patch}))
		} else {
			node.Set(string(step.Verb), yamldoc.FromJSON(step.Patch))
		}
	}
	for _, text := range test.Refused {
		node.Set("refused", yamldoc.FromJSON(strings.TrimSpace(text.Value)))
	}
	if test.Stored != nil {
		node.Set("stored", test.Stored)
	}
	tests := s.documents[kind].Get("tests")
	tests.Items = append(tests.Items, node)
}
