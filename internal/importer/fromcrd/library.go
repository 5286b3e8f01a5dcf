package fromcrd

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// distinctive is the number of properties from which a shape without descriptions is unlikely to equal a Kubernetes
// type by chance.
const distinctive = 5

// libraryType is a struct of the Kubernetes API.
type libraryType struct {
	use
	alias, name string
	// hidesDescriptions is set for the form that the type has with `descriptions: false`.
	hidesDescriptions bool
}

// library holds the Kubernetes types that the CRDs might contain, the commonest packages first.
type library struct {
	types   []*libraryType
	byShape map[*shape][]*libraryType
}

func (l *library) add(alias, name string, schema *openapi.Schema, shapes shapeTable) {
	described := &libraryType{use: shapes.intern(schema, nil, diag.Pos{}), alias: alias, name: name}
	if !described.isStruct() {
		return
	}
	bare := described.undescribed()
	bare.Description = schema.Description
	undescribed := &libraryType{
		use: shapes.intern(bare, nil, diag.Pos{}), alias: alias, name: name, hidesDescriptions: true,
	}
	l.types = append(l.types, described)
	l.byShape[described.shape] = append(l.byShape[described.shape], described)
	if undescribed.shape != described.shape {
		l.byShape[undescribed.shape] = append(l.byShape[undescribed.shape], undescribed)
	}
}

// identical returns the type that has exactly the shape of u, or nil. label is what u's place is called.
func (l *library) identical(u use, label string) *libraryType {
	var matches []*libraryType
	for _, t := range l.byShape[u.shape] {
		if u.endsWithRules(t.own.Rules) {
			matches = append(matches, t)
		}
	}
	best := closestName(matches, label)
	if best == nil || isDescribed(u.shape) {
		return best
	}
	hasSimilarName := label == best.name || sharedWords(label, best.name) > 1
	if hasSimilarName || len(matches) == 1 && isDistinctive(u) {
		return best
	}
	return nil
}

func isDescribed(s *shape) bool {
	return slices.ContainsFunc(s.fields, func(f property) bool { return f.own.Description != "" })
}

// isDistinctive reports whether a shape is large, or has the mark of a reference type of Kubernetes.
func isDistinctive(u use) bool {
	// A wrapper, such as a status with only conditions, is no more than what it wraps.
	return u.size >= distinctive && len(u.fields) > 1 || u.own.MapType != "" && u.size > 1
}

// closestName returns the type whose name is most like label, or nil if there are none.
func closestName(types []*libraryType, label string) *libraryType {
	if len(types) == 0 {
		return nil
	}
	return slices.MinFunc(types, func(a, b *libraryType) int {
		return cmp.Or(
			cmp.Compare(sharedWords(b.name, label), sharedWords(a.name, label)),
			cmp.Compare(len(words(a.name)), len(words(b.name))),
		)
	})
}
