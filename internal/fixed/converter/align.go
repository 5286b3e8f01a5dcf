package converter

import "slices"

// align finds the items of a list again after an edit, by their fingerprints. It returns the earlier index of each
// item, or -1 for a new one. It also returns the earlier items of which it is not clear what became of them.
func align(earlier, now []string) (positions, unclear []int) {
	a := &alignment{earlier: earlier, now: now, positions: make([]int, len(now)), found: make([]bool, len(earlier))}
	a.matchEqual()
	for i, fingerprint := range earlier {
		// One of several equal items is gone, and it may have been any of them.
		if !a.found[i] && slices.Contains(now, fingerprint) {
			unclear = append(unclear, i, slices.Index(earlier, fingerprint))
		}
	}
	// An edited item is most likely between the same two others as before.
	for _, g := range a.gaps() {
		a.matchSimilar(g, func(shared, _ int) bool { return shared > 0 })
	}
	a.matchSimilar(a.unmatched(), func(shared, of int) bool { return 2*shared > of })
	for _, g := range a.gaps() {
		if len(g.earlier) == len(g.now) {
			for i := range g.now {
				a.match(g.earlier[i], g.now[i])
			}
		} else if len(g.now) > 0 {
			unclear = append(unclear, g.earlier...)
		}
	}
	return a.positions, unclear
}

type alignment struct {
	earlier, now []string
	positions    []int
	// found marks the earlier items that have a position.
	found []bool
}

// gap has the indexes of some items that have no match yet.
type gap struct{ earlier, now []int }

func (a *alignment) match(earlier, now int) { a.positions[now], a.found[earlier] = earlier, true }

func (a *alignment) matchEqual() {
	free := map[string][]int{}
	for i, fingerprint := range a.earlier {
		if len(a.now) == len(a.earlier) && a.now[i] == fingerprint {
			a.found[i] = true
		} else {
			free[fingerprint] = append(free[fingerprint], i)
		}
	}
	for i, fingerprint := range a.now {
		switch equals := free[fingerprint]; {
		case len(a.now) == len(a.earlier) && a.earlier[i] == fingerprint:
			a.positions[i] = i
		case len(equals) > 0:
			a.match(equals[0], i)
			free[fingerprint] = equals[1:]
		default:
			a.positions[i] = -1
		}
	}
}

// gaps groups the items without a match by the matched item that they follow.
func (a *alignment) gaps() []gap {
	gaps, previous := make([]gap, len(a.earlier)+1), 0
	for i, isFound := range a.found {
		if isFound {
			previous = i + 1
		} else {
			gaps[previous].earlier = append(gaps[previous].earlier, i)
		}
	}
	previous = 0
	for i, position := range a.positions {
		if position >= 0 {
			previous = position + 1
		} else {
			gaps[previous].now = append(gaps[previous].now, i)
		}
	}
	return gaps
}

func (a *alignment) unmatched() (all gap) {
	for _, g := range a.gaps() {
		all = gap{append(all.earlier, g.earlier...), append(all.now, g.now...)}
	}
	return all
}

// matchSimilar matches two items if they share enough fields, and more than either does with any other.
func (a *alignment) matchSimilar(g gap, isEnough func(shared, of int) bool) {
	// Every item is compared with every other.
	const maxPairs = 250_000
	if len(g.earlier)*len(g.now) > maxPairs {
		return
	}
	for _, i := range g.earlier {
		j := closest(a.earlier[i], a.now, g.now)
		if j >= 0 && closest(a.now[j], a.earlier, g.earlier) == i &&
			isEnough(sharedFields(a.earlier[i], a.now[j]), max(len(a.earlier[i]), len(a.now[j]))/fieldHashSize) {
			a.match(i, j)
		}
	}
}

// closest returns the candidate that shares most fields with an item, or -1 if several do.
func closest(item string, items []string, candidates []int) int {
	best, most := -1, -1
	for _, i := range candidates {
		if shared := sharedFields(item, items[i]); shared > most {
			best, most = i, shared
		} else if shared == most {
			best = -1
		}
	}
	return best
}

func sharedFields(a, b string) (count int) {
	for i := fieldHashSize; i <= len(a); i += fieldHashSize {
		for j := fieldHashSize; j <= len(b); j += fieldHashSize {
			if a[i-fieldHashSize:i] == b[j-fieldHashSize:j] {
				count++
			}
		}
	}
	return count
}
