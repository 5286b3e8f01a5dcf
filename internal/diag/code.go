package diag

import (
	"maps"
	"slices"
)

// Code names a kind of diagnostic. Codes are public: one never changes its meaning.
type Code string

// Area says which check reports a code, and so which one may call a waiver for it unused.
type Area string

// The areas.
const (
	// AreaError holds the codes that cannot be waived.
	AreaError Area = "error"
	// AreaWarning holds the warnings that every command finds, as it loads the spec.
	AreaWarning   Area = "warning"
	AreaSamples   Area = "samples"
	AreaResources Area = "resources"
	AreaImport    Area = "import"
	AreaLint      Area = "lint"
	AreaBreaking  Area = "breaking"
)

// Waivable reports whether a spec can waive the area's codes. An import has no spec yet.
func (a Area) Waivable() bool { return a != AreaError && a != AreaImport }

// Explanation is what `kindsmith explain` says about a code.
type Explanation struct {
	Code Code
	Area Area
	// Summary is one line. Detail says why it matters and how to fix it.
	Summary, Detail string
}

var explanations = map[Code]Explanation{}

// Define declares a code, which cannot exist without its explanation. Call it from a package-level declaration.
func Define(area Area, name, summary, detail string) Code {
	code := Code(name)
	if _, taken := explanations[code]; taken {
		panic("diagnostic code defined twice: " + name)
	}
	explanations[code] = Explanation{Code: code, Area: area, Summary: summary, Detail: detail}
	return code
}

// Explain returns a code's explanation.
func Explain(code Code) (Explanation, bool) {
	explanation, ok := explanations[code]
	return explanation, ok
}

// Codes lists the name of every code, sorted.
func Codes() []string {
	var names []string
	for _, code := range slices.Sorted(maps.Keys(explanations)) {
		names = append(names, string(code))
	}
	return names
}
