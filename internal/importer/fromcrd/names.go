package fromcrd

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// generatedNames are declared by every generated package. A clash with a rarer name is fixed later.
var generatedNames = []string{
	"AddToScheme", "GroupName", "GroupVersion", "Kind", "Resource", "SchemeBuilder", "SchemeGroupVersion",
	model.WideIntOrString,
}

// assignNames gives each named entry the first of its candidates that is free.
// Nothing here depends on the order of the input files, and no name is numbered.
func (p *plan) assignNames(version *groupVersion) {
	taken := map[string]bool{}
	for _, name := range generatedNames {
		taken[name] = true
	}
	for _, kind := range version.kinds {
		for _, suffix := range []string{"", "List"} {
			taken[naming.TypeName(kind.name())+suffix] = true
		}
	}
	var waiting []*entry
	inline := inlineTypes{}
	for _, e := range p.entries {
		if !e.isNamed {
			inline[e.occurrences[0].label] = append(inline[e.occurrences[0].label], e)
		}
		if e.name != "" && !taken[e.name] {
			taken[e.name] = true
			continue
		}
		e.name = ""
		if e.isNamed {
			waiting = append(waiting, e)
		}
	}
	slices.SortStableFunc(waiting, func(a, b *entry) int { return cmp.Compare(len(b.occurrences), len(a.occurrences)) })
	isFree := func(name string) bool {
		return !taken[name] && naming.IsExported(name) && !isVague(name) && !inline.have(name)
	}
	// Names that the API's authors chose go first.
	for _, candidates := range []func(*entry) []string{p.knownNames, p.derivedNames} {
		for _, e := range waiting {
			if e.name != "" {
				continue
			}
			names := candidates(e)
			if i := slices.IndexFunc(names, isFree); i >= 0 {
				e.name, taken[names[i]] = names[i], true
			}
		}
	}
}

// inlineTypes holds the entries that stay inline, by the label that their Go names end with.
type inlineTypes map[string][]*entry

// have reports whether an inline type has a name, as far as the names given so far tell.
func (t inlineTypes) have(name string) bool {
	for i := range name {
		if slices.ContainsFunc(t[name[i:]], func(e *entry) bool { return e.isInlineName(name) }) {
			return true
		}
	}
	return false
}

func (e *entry) isInlineName(name string) bool {
	switch {
	case len(e.occurrences) == 0:
		return name == e.label
	case e.isNamed:
		return name == e.name
	}
	rest, ok := strings.CutSuffix(name, e.occurrences[0].label)
	return ok && e.occurrences[0].parent.isInlineName(rest)
}

// knownNames returns the names that a shape is likely to have had in Go.
func (p *plan) knownNames(e *entry) []string {
	var names []string
	if name := dnsName(e.shape); name != "" && !e.hasCommonName() {
		// Any name from one place would mislead at the others.
		return []string{name}
	}
	if relative := p.library.relative(e.occurrences[0].use, e.label); relative != nil {
		names = append(names, relative.name)
	}
	for _, name := range []string{e.documentedName(), wellKnownScalar(e.shape)} {
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// documentedName returns the name in a description that is the comment of a Go type, and not that of a field.
func (e *entry) documentedName() string {
	for _, at := range e.occurrences {
		subject := commentSubject(at.own.Description)
		if subject != "" && at.isElement && !isVague(subject) {
			return subject
		}
	}
	for _, at := range e.occurrences {
		subject := commentSubject(at.own.Description)
		if len(words(subject)) > 1 && len(subject) > len(at.label) && strings.HasSuffix(subject, at.label) && e.isStruct() {
			return subject
		}
	}
	return ""
}

// hasCommonName reports whether most places of an entry call it the same, by a word that says something.
func (e *entry) hasCommonName() bool {
	label, count := commonLabel(e.labels())
	return 2*count > len(e.occurrences) && !isVague(label)
}

// patternOf returns the test of a shape's pattern.
func patternOf(s *shape) func(string) bool {
	pattern, err := regexp.Compile(s.keywords.Pattern)
	return func(text string) bool { return err == nil && pattern.MatchString(text) }
}

// dnsName recognises the patterns of Kubernetes' object names by what they admit.
func dnsName(s *shape) string {
	switch admits := patternOf(s); {
	case !admits("a-b1") || slices.ContainsFunc([]string{"", "A", "-a", "a-", "a_b", "a/b", "a:1", "*.a"}, admits):
		return ""
	case admits("a.b"):
		return "DNSSubdomain"
	}
	return "DNSLabel"
}

// wellKnownScalar recognises durations and quantities by what their pattern admits.
func wellKnownScalar(s *shape) string {
	switch admits := patternOf(s); {
	case !admits("word") && admits("1Gi") && admits("500m"):
		return "Quantity"
	case !admits("word") && admits("1h") && admits("30s"):
		return "Duration"
	case s.keywords.IntOrString && s.keywords.Pattern == "" && s.keywords.Rules == nil:
		return "IntOrString"
	}
	return ""
}

// derivedNames returns names made of what a shape and its ancestors are called, shortest first. The last is always
// free.
func (p *plan) derivedNames(e *entry) []string {
	bases := p.knownNames(e)
	if _, count := commonLabel(e.labels()); 2*count <= len(e.occurrences) {
		if name := contentName(e.shape); name != "" {
			bases = append(bases, name)
		}
	}
	bases = append(bases, e.label)
	qualifiers := e.qualifiers()
	var names []string
	for _, base := range bases {
		names = append(names, base)
		for _, qualifier := range qualifiers {
			names = append(names, qualify(qualifier, base))
		}
	}
	path := e.label
	for _, qualifier := range qualifiers {
		path = qualify(qualifier, path)
		names = append(names, path)
	}
	for _, at := range e.occurrences {
		names = append(names, at.label, qualify(cmp.Or(at.parent.name, at.parent.label), at.label))
	}
	sum := sha256.Sum256([]byte(jsonval.Text(e.occurrences[0].schema.JSON())))
	return append(names, fmt.Sprintf("%s%X", e.label, sum[:2]), fmt.Sprintf("%s%X", e.label, sum))
}

// contentName names a small shape for what it holds, which serves where its places have no name in common.
func contentName(s *shape) string {
	const mostParts, longest = 3, 32
	parts, joint := slices.Sorted(slices.Values(s.fieldNames())), "And"
	if !s.isStruct() {
		parts, joint = jsonval.Strings(s.keywords.Enum), "Or"
	}
	if len(parts) < 2 || len(parts) > mostParts {
		return ""
	}
	for i, part := range parts {
		parts[i] = naming.Exported(part)
	}
	if name := strings.Join(parts[:len(parts)-1], "") + joint + parts[len(parts)-1]; len(name) <= longest {
		return name
	}
	return ""
}

// qualifiers returns what the entry's ancestors are called, from the nearest to the kinds.
func (e *entry) qualifiers() []string {
	var qualifiers []string
	for level := []*entry{e}; ; {
		var parents []*entry
		var labels []string
		for _, child := range level {
			for _, at := range child.occurrences {
				if !slices.Contains(parents, at.parent) {
					parents, labels = append(parents, at.parent), append(labels, at.parent.label)
				}
			}
		}
		if level = parents; len(level) == 0 {
			return qualifiers
		}
		if label, _ := commonLabel(labels); label != "Spec" {
			qualifiers = append(qualifiers, label)
		}
	}
}

// qualify joins two labels without saying a word twice: TLSConfig and ConfigSource give TLSConfigSource.
func qualify(qualifier, base string) string {
	parts := words(qualifier)
	for i := range parts {
		if overlap := strings.Join(parts[i:], ""); overlap != base && strings.HasPrefix(base, overlap) {
			return strings.Join(parts[:i], "") + base
		}
	}
	if strings.HasSuffix(qualifier, base) {
		return qualifier
	}
	return qualifier + base
}
