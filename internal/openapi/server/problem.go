package server

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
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

func toProblems(code diag.Code, errs field.ErrorList) []Problem {
	var problems []Problem
	for _, err := range errs {
		problem := Problem{Code: code, Path: err.Field, Message: err.Error(), Value: err.BadValue}
		if err.Field == noPath {
			problem.Path, problem.Message = pathInText(err.Detail), err.Detail
		}
		if problem.Message == "" {
			problem.Message = err.ErrorBody()
		}
		problems = append(problems, problem)
	}
	// The validators range over Go maps, so their order is random.
	slices.SortStableFunc(problems, func(a, b Problem) int { return strings.Compare(a.Message, b.Message) })
	return problems
}

func unknownFields(paths []string) []Problem {
	var problems []Problem
	for _, path := range slices.Sorted(slices.Values(paths)) {
		message := fmt.Sprintf("unknown field %q", path)
		problems = append(problems, Problem{Code: UnknownField, Path: path, Message: message})
	}
	return problems
}
