package fromcrd

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gobuffalo/flect"

	"github.com/kindsmith/kindsmith/internal/model/naming"
)

// words splits an exported identifier: TLSConfig is TLS and Config, and PodIPs is Pod and IPs.
func words(identifier string) []string {
	runes := []rune(identifier)
	isLower := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	var all []string
	start := 0
	for i := 1; i < len(runes); i++ {
		startsWord := isLower(i+1) && (runes[i+1] != 's' && runes[i+1] != 'v' || isLower(i+2))
		if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || startsWord) {
			all, start = append(all, string(runes[start:i])), i
		}
	}
	return append(all, string(runes[start:]))
}

// singular returns the label of one element of a collection.
func singular(label string) string {
	parts := words(label)
	last := parts[len(parts)-1]
	stem, isPlural := strings.CutSuffix(last, "s")
	if !isPlural || slices.Contains([]string{"Mtls", "Https", "Nats", "Redis"}, last) {
		return label
	}
	if stem != strings.ToUpper(stem) {
		stem = naming.Exported(flect.Singularize(strings.ToLower(last)))
	}
	return strings.TrimSuffix(label, last) + stem
}

// vagueWords say too little to be the name of a type.
var vagueWords = strings.Fields(`Action Args Config Configs Configuration Data Default Entry Field From Group ID
	In Info Item Items Key Kind Level List Metadata Mode Name Object Op Operator Options Params Parameters Phase
	Policy Ref Reference Scheme Settings Spec State Status Strategy To Type Value Values Version`)

// joiningWords cannot start a name that is cut from a longer one.
var joiningWords = strings.Fields("And Or To From With For By Of On Per")

func isVague(label string) bool { return slices.Contains(vagueWords, label) }

// commonLabel returns the ending that most labels share, and how many do. It avoids one that is vague.
func commonLabel(labels []string) (string, int) {
	counts := map[string]int{}
	for _, label := range labels {
		parts := words(label)
		for i := range parts {
			if ending := strings.Join(parts[i:], ""); i == 0 || !isVague(ending) && !slices.Contains(joiningWords, parts[i]) {
				counts[ending]++
			}
		}
	}
	// Of endings that are equally common, the longest says most: SecretRef and not Ref. Of whole labels, the shortest is
	// the most general.
	endings := slices.Sorted(maps.Keys(counts))
	best := slices.MinFunc(endings, func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(len(a), len(b)))
	})
	for _, ending := range endings {
		if counts[ending] == counts[best] && strings.HasSuffix(ending, best) {
			best = ending
		}
	}
	return best, counts[best]
}

// goComment matches the start of a Go type's comment, which controller-gen copies wherever a field has none.
var goComment = regexp.MustCompile(`^(?:An? |The )?([A-Z][A-Za-z0-9]{2,50})\s+(?:is|are|[a-z]+[^su\W]s)\s`)

// notSubjects start sentences that goComment also matches.
var notSubjects = strings.Fields("This The Each These Optional Required Deprecated")

// commentSubject returns the identifier that a description starts with, or "".
func commentSubject(description string) string {
	match := goComment.FindStringSubmatch(description)
	if match == nil || slices.Contains(notSubjects, match[1]) {
		return ""
	}
	return match[1]
}

// sharedWords counts the words of a that b has too.
func sharedWords(a, b string) int {
	others := words(b)
	return len(slices.DeleteFunc(words(a), func(word string) bool { return !slices.Contains(others, word) }))
}
