package fromcrd

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// driftingKeywords are those that upstream has changed, added and removed between releases.
var driftingKeywords = []string{
	"description", "default", "format", openapi.ListType, openapi.ListMapKeys, openapi.MapType,
}

// likeness compares a shape with a Kubernetes type, at every depth.
type likeness struct {
	// described counts the shape's properties with a description, and alike counts those whose
	// description starts as upstream's does.
	described, alike int
	// conflicts counts what the shape has and upstream lacks: properties, constraints, and other types.
	conflicts int
}

// relative returns the Kubernetes type that u seems to be in another release, or nil.
// label is what u's place is called.
func (l *library) relative(u use, label string) *libraryType {
	if !u.isStruct() {
		return nil
	}
	var best []*libraryType
	bestScore := 0.0
	for _, t := range l.types {
		if !overlaps(u.fieldNames(), t.fieldNames()) {
			continue
		}
		c := compare(u.shape, t.shape)
		isEvident := 2*c.alike > c.described && sharesOwnText(u.shape, t.shape) ||
			c.described == 0 && isEvidentWithoutDescriptions(u, label, t)
		// A few conflicts in a large type are fields that upstream has withdrawn.
		if !isEvident || c.conflicts*20 > u.size {
			continue
		}
		score := float64(u.size+c.alike-c.conflicts) / float64(max(u.size, t.size))
		if score > bestScore {
			best, bestScore = nil, score
		}
		if score == bestScore {
			best = append(best, t)
		}
	}
	return closestName(best, label)
}

// sharesOwnText tells a type from an object that merely holds the same Kubernetes types.
func sharesOwnText(ours, theirs *shape) bool {
	return slices.ContainsFunc(ours.fields, func(f property) bool {
		other := theirs.field(f.name)
		return other != nil && f.own.Description != "" && opening(f.own.Description) == opening(other.own.Description)
	})
}

// isEvidentWithoutDescriptions asks more of a small shape,
// since many APIs have their own Condition or ObjectReference.
func isEvidentWithoutDescriptions(u use, label string, t *libraryType) bool {
	return u.size >= 2*distinctive && len(u.fields) > 1 || u.size > 1 && strings.HasSuffix(label, t.name)
}

// overlaps reports whether two objects have most of their property names in common.
func overlaps(a, b []string) bool {
	if 2*min(len(a), len(b)) <= max(len(a), len(b)) {
		return false
	}
	shared := 0
	for _, name := range a {
		if slices.Contains(b, name) {
			shared++
		}
	}
	return 2*shared > max(len(a), len(b))
}

func compare(ours, theirs *shape) likeness {
	var c likeness
	c.compareShapes(ours, theirs)
	return c
}

func (c *likeness) compareShapes(ours, theirs *shape) {
	for _, f := range ours.fields {
		other := theirs.field(f.name)
		if other == nil {
			c.conflicts++
			continue
		}
		if f.own.Description != "" {
			c.described++
			if opening(f.own.Description) == opening(other.own.Description) {
				c.alike++
			}
		}
		c.compareUses(f.use, other.use)
	}
	if ours.element != nil && theirs.element != nil {
		c.compareUses(*ours.element, *theirs.element)
	} else if ours.element != nil {
		c.conflicts++
	}
}

func (c *likeness) compareUses(ours, theirs use) {
	for _, keywords := range []*openapi.Schema{ours.keywords, ours.own} {
		for keyword, value := range keywords.JSON() {
			if !slices.Contains(driftingKeywords, keyword) && !jsonval.Equal(value, theirs.schema.Keyword(keyword)) {
				c.conflicts++
			}
		}
	}
	c.compareShapes(ours.shape, theirs.shape)
}

// opening returns the first words of a description.
// Releases wrap lines anew, add sentences and change the case of the first word.
func opening(description string) string {
	const length, enough = 5, 200
	all := strings.Fields(strings.ToLower(description[:min(len(description), enough)]))
	return strings.Join(all[:min(len(all), length)], " ")
}
