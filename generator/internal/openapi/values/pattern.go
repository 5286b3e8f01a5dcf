// Package values proposes strings and numbers for a schema. A proposal is likely to be valid, not certain:
// the caller checks it. With a nil source of randomness it is the plainest one.
package values

import (
	"math/rand/v2"
	"regexp/syntax"
	"unicode"
)

// MaxLength bounds the strings that are proposed.
const MaxLength = 1 << 16

// Matching proposes a string that a regular expression matches, of at least minLength characters if it can grow.
func Matching(pattern string, minLength int, rng *rand.Rand) (string, bool) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || minLength > MaxLength {
		return "", false
	}
	shortest := speller{}
	shortest.spell(tree)
	s := speller{rng: rng, spare: minLength - len(shortest.text)}
	s.spell(tree)
	return string(s.text), len(s.text) <= MaxLength
}

// speller writes one of the strings that an expression matches.
type speller struct {
	rng *rand.Rand
	// spare is how many characters optional repetitions have yet to add.
	spare int
	text  []rune
}

func (s *speller) spell(re *syntax.Regexp) {
	if len(s.text) > MaxLength {
		return
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 {
				r = unicode.ToLower(r)
			}
			s.text = append(s.text, r)
		}
	case syntax.OpCharClass:
		if len(re.Rune) > 0 {
			s.text = append(s.text, s.member(re.Rune))
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.text = append(s.text, s.member([]rune{' ', '~'}))
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			s.spell(sub)
		}
	case syntax.OpAlternate:
		s.spell(re.Sub[s.pick(len(re.Sub))])
	case syntax.OpStar:
		s.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		s.repeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		s.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		s.repeat(re.Sub[0], re.Min, re.Max)
	default:
		// Anchors and boundaries have no text.
	}
}

// repeat spells re from least to most times; most is negative where there is no limit.
func (s *speller) repeat(re *syntax.Regexp, least, most int) {
	for range least {
		s.spell(re)
	}
	for n := least; n != most && (s.spare > 0 || s.pick(2) == 1); n++ {
		// Counting the whole repetition here keeps nested ones from counting twice.
		length, spare := len(s.text), s.spare
		s.spare = 0
		s.spell(re)
		if s.spare = spare - (len(s.text) - length); len(s.text) == length {
			return
		}
		if n+1 == most && s.spare > 0 {
			// The last repetition that is allowed has to take up the rest.
			s.text, s.spare = s.text[:length], spare-(len(s.text)-length)
			s.spell(re)
		}
	}
}

func (s *speller) pick(n int) int {
	if s.rng == nil {
		return 0
	}
	return s.rng.IntN(n)
}

// member picks a character from pairs of range bounds, and prefers those that are easy to read.
func (s *speller) member(ranges []rune) rune {
	var readable []rune
	for _, r := range "a1Abcdefghijklmnopqrstuvwxyz234567890BCDEFGHIJKLMNOPQRSTUVWXYZ-._/:+*=@ µé" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				readable = append(readable, r)
			}
		}
	}
	if len(readable) > 0 {
		return readable[s.pick(len(readable))]
	}
	return ranges[2*s.pick(len(ranges)/2)]
}
