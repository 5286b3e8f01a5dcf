package values

import (
	"math/rand/v2"
	"regexp/syntax"
	"unicode"
)

// Matching proposes a string that a regular expression matches, of at minCount minLength characters if it can grow.
// If rng is nil, it proposes the simplest such string.
func Matching(pattern string, minLength int, rng *rand.Rand) (string, bool) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || minLength > MaxLength {
		return "", false
	}
	shortest := matchWriter{}
	shortest.write(tree)
	w := matchWriter{rng: rng, missing: minLength - len(shortest.text)}
	w.write(tree)
	return string(w.text), len(w.text) <= MaxLength
}

// matchWriter writes one of the strings that an expression matches.
type matchWriter struct {
	rng *rand.Rand
	// missing is how many characters optional repetitions have yet to add.
	missing int
	text    []rune
}

func (w *matchWriter) write(re *syntax.Regexp) {
	if len(w.text) > MaxLength {
		return
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 {
				r = unicode.ToLower(r)
			}
			w.text = append(w.text, r)
		}
	case syntax.OpCharClass:
		if len(re.Rune) > 0 {
			w.text = append(w.text, w.character(re.Rune))
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.text = append(w.text, w.character([]rune{' ', '~'}))
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			w.write(sub)
		}
	case syntax.OpAlternate:
		w.write(re.Sub[w.pick(len(re.Sub))])
	case syntax.OpStar:
		w.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.repeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		w.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		w.repeat(re.Sub[0], re.Min, re.Max)
	default:
		// Anchors and boundaries have no text.
	}
}

// repeat writes re from minCount to maxCount times; maxCount is negative where there is no limit.
func (w *matchWriter) repeat(re *syntax.Regexp, minCount, maxCount int) {
	for range minCount {
		w.write(re)
	}
	for n := minCount; n != maxCount && (w.missing > 0 || w.pick(2) == 1); n++ {
		// Counting the whole repetition here keeps nested ones from counting twice.
		length, missing := len(w.text), w.missing
		w.missing = 0
		w.write(re)
		w.missing = missing - (len(w.text) - length)
		if len(w.text) == length {
			return
		}
		if n+1 == maxCount && w.missing > 0 {
			// The last repetition that is allowed has to take up the rest.
			w.text, w.missing = w.text[:length], missing-(len(w.text)-length)
			w.write(re)
		}
	}
}

func (w *matchWriter) pick(n int) int {
	if w.rng == nil {
		return 0
	}
	return w.rng.IntN(n)
}

// character picks one from pairs of range bounds, and prefers those that are easy to read.
func (w *matchWriter) character(ranges []rune) rune {
	var readable []rune
	for _, r := range "a1Abcdefghijklmnopqrstuvwxyz234567890BCDEFGHIJKLMNOPQRSTUVWXYZ-._/:+*=@ µé" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				readable = append(readable, r)
			}
		}
	}
	if len(readable) > 0 {
		return readable[w.pick(len(readable))]
	}
	return ranges[2*w.pick(len(ranges)/2)]
}
