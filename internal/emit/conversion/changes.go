package conversion

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// change is a field that the next version has elsewhere, with another type or, without to, not at all.
type change struct {
	from, to openapi.Path
	retyped  bool
}

// changesOf lists the changes of a step, outermost first. The schema of its source ends recursion.
func changesOf(s step, schema *openapi.Schema) []change {
	var changes []change
	s.Root.Walk(s.from, func(f *model.PairedField, paths [2]openapi.Path) bool {
		from, to := paths[s.from], paths[s.from.Other()]
		if schema.At(from) == nil {
			return false
		}
		value := f.Value
		for value != nil && (value.Method == model.ByItems || value.Method == model.ByEntries) {
			value = value.Element
		}
		retyped := value != nil && value.ChangesType()
		if to == nil || retyped || f.IsMoved() {
			changes = append(changes, change{from, to, retyped})
		}
		return !retyped
	})
	return changes
}

// follow returns where a step takes the value at a path, or nil if it is lost or changes its type.
func follow(changes []change, path openapi.Path) openapi.Path {
	for _, c := range slices.Backward(changes) {
		if !path.HasPrefix(c.from) {
			continue
		}
		if c.to == nil || c.retyped {
			return nil
		}
		return c.to.Child(path[len(c.from):]...)
	}
	return path
}

// literals formats changes as Go values of the type zzChange.
func literals(changes []change) []string {
	texts := make([]string, len(changes))
	for i, c := range changes {
		texts[i] = "{from: " + pathLiteral(c.from)
		if c.to != nil {
			texts[i] += ", to: " + pathLiteral(c.to)
		}
		if c.retyped {
			texts[i] += ", retyped: true"
		}
		texts[i] += "}"
	}
	return texts
}

func pathLiteral(path openapi.Path) string { return "zzParsePath(" + gofile.Quote(path.String()) + ")" }

func hasJoinedSteps(resource *model.Resource) bool {
	return slices.ContainsFunc(resource.Versions, func(kind *model.Kind) bool { return len(kind.Joined) > 0 })
}

// joinedSteps formats the steps through removed versions as Go values of the type zzJoinedStep.
// In each direction the last step comes first: its entries hold those of the others, and its fingerprints are right.
func joinedSteps(resource *model.Resource) []string {
	var texts []string
	for _, kind := range resource.Versions {
		for _, from := range model.Sides {
			if kind.Link == nil {
				continue
			}
			old := slices.Clone(kind.Joined)
			if from == model.After {
				slices.Reverse(old)
			}
			var back, forOneDirection []string
			for _, joined := range old {
				name := joined.Versions[from] + ">" + joined.Versions[from.Other()]
				forOneDirection = append(forOneDirection, fmt.Sprintf("{%q, %q, [][]zzChange{%s}}",
					name, step{kind.Link, from}.name(), strings.Join(back, ", ")))
				back = slices.Insert(back, 0, "{"+strings.Join(literals(movesOf(joined, from.Other())), ", ")+"}")
			}
			slices.Reverse(forOneDirection)
			texts = append(texts, forOneDirection...)
		}
	}
	return texts
}

func movesOf(joined model.JoinedStep, from model.Side) []change {
	var changes []change
	for _, move := range joined.Moved {
		changes = append(changes, change{from: move.Paths[from], to: move.Paths[from.Other()]})
	}
	return changes
}
