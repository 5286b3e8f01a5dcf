package server

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// Problem is one reason why the server rejects an object.
type Problem struct {
	Code diag.Code
	// Path is the field as the server prints it, such as spec.users[0].name. It is empty for the whole object.
	Path string
	// Message is the server's own, where it has one, and names the field.
	Message, Hint string
	// Value is the value that the server rejects.
	Value any
}

func (p Problem) String() string { return p.Message }

// noPath is how the server prints the path of the root.
const noPath = "<nil>"

func toProblems(errs field.ErrorList) []Problem {
	var problems []Problem
	for _, err := range errs {
		// The errors that keep the rules from running say enough.
		if err.Origin != writepath.OriginSkippedRules {
			problems = append(problems, toProblem(err))
		}
	}
	return problems
}

func toProblem(err *field.Error) Problem {
	problem := Problem{Code: InvalidResource, Path: err.Field, Message: err.Error(), Value: err.BadValue}
	if err.Field == noPath {
		problem.Path, problem.Message = pathInText(err.Detail), cmp.Or(err.Detail, err.ErrorBody())
	}
	switch err.Origin {
	case writepath.OriginRule:
		problem.Code = BrokenRule
	case writepath.OriginUnknownField:
		return Problem{Code: UnknownField, Path: err.Field, Message: fmt.Sprintf("unknown field %q", err.Field)}
	case writepath.OriginRequest:
		return Problem{Code: InvalidResource, Path: problem.Path, Message: err.Detail}
	case writepath.OriginOldObject:
		return Problem{Code: OldResource, Path: problem.Path, Message: err.Detail}
	}
	return problem
}
