package conversion

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// writer writes the function that converts a pair of structs in one direction.
// In it, `in` is the source, `out` is the zero target, and `at` is their position in the stash.
type writer struct {
	*gofile.Code
	from  model.Side
	names functionNames
	// facts are the tests that are known to hold at this point, and so need not be written again.
	facts []string
}

// statement is code that runs under a condition.
type statement struct {
	test  condition
	write func()
}

func (w *writer) root(f *model.PairedField) string {
	if f.Side == w.from {
		return "in"
	}
	return "out"
}

func (w *writer) field(f *model.PairedField) string { return w.root(f) + f.Selector() }

// when writes body under a condition.
func (w *writer) when(test condition, body func()) {
	switch test = test.given(w.facts); {
	case test.isAlways():
		body()
	case !test.isNever():
		w.block("if "+test.String(), test.conjuncts(), body)
	}
}

// block writes a block in which more is known, and forgets that at its end.
func (w *writer) block(header string, facts []condition, body func()) {
	known := len(w.facts)
	for _, fact := range facts {
		w.facts = append(w.facts, fact.String())
	}
	w.Block(header, body)
	w.facts = w.facts[:known]
}

// sequence writes statements in order. Adjacent ones whose conditions start alike share a block.
func (w *writer) sequence(statements []statement) {
	statements = slices.DeleteFunc(slices.Clone(statements), func(s statement) bool {
		return s.test.given(w.facts).isNever()
	})
	for len(statements) > 0 {
		shared, count := w.firstTest(statements[0]), 1
		for !shared.isConstant() && count < len(statements) &&
			w.firstTest(statements[count]).String() == shared.String() {
			count++
		}
		if group := statements[:count]; count > 1 {
			w.when(shared, func() { w.sequence(group) })
		} else {
			w.when(group[0].test, group[0].write)
		}
		statements = statements[count:]
	}
}

func (w *writer) firstTest(s statement) condition {
	if tests := s.test.given(w.facts).conjuncts(); len(tests) > 0 {
		return tests[0]
	}
	return always
}

// ensure sets a pointer of the target, unless it is known to be set.
func (w *writer) ensure(pointer string) {
	if isSet := differs(pointer, "nil").String(); !slices.Contains(w.facts, isSet) {
		w.Line("zzEnsure(&%s)", pointer)
		w.facts = append(w.facts, isSet)
	}
}

// allocate sets the pointers on the way to a field of the target.
func (w *writer) allocate(f *model.PairedField) {
	for _, pointer := range f.Pointers() {
		w.ensure("out" + pointer)
	}
}
