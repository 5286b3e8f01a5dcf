package fromcrd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// adopter puts Kubernetes types in the place of their forms from other releases.
type adopter struct {
	*importer
	library  *library
	reported map[*shape]bool
}

// adopt changes the CRDs that the spec has to give back, and reports each change. It counts the shapes that it
// replaced.
func (im *importer) adopt(library *library) int {
	a := &adopter{im, library, map[*shape]bool{}}
	for _, d := range im.definitions {
		for _, k := range d.versions {
			d.crd.Schemas[k.version()] = k.root.rewrite(func(child use, name string) *openapi.Schema {
				if isObjectHeader(name) {
					return child.schema
				}
				return a.schema(child, naming.Exported(name), false)
			})
		}
		d.internVersions(im.shapes)
	}
	return len(a.reported)
}

func (a *adopter) schema(u use, label string, isElement bool) *openapi.Schema {
	if a.library.identical(u, label) != nil {
		return u.schema
	}
	if t := a.library.relative(u, label); t != nil && compare(u.shape, t.shape).conflicts == 0 {
		adopted := a.shapes.intern(replacement(u, t, isElement), nil, u.pos)
		if match := a.library.identical(adopted, label); match != nil {
			a.report(u, adopted, match)
			return adopted.schema
		}
	}
	return u.rewrite(func(child use, name string) *openapi.Schema {
		if u.element != nil && name == openapi.Each {
			return a.schema(child, singular(label), true)
		}
		return a.schema(child, naming.Exported(name), false)
	})
}

// replacement returns the schema of t with what u's own place says. A CRD without descriptions gains none.
func replacement(u use, t *libraryType, isElement bool) *openapi.Schema {
	schema := t.schema.Clone()
	if !isDescribed(u.shape) {
		schema = t.undescribed()
	}
	for keyword, value := range u.own.Keywords() {
		_ = schema.SetKeyword(keyword, value) // The value comes from a schema, so it is valid.
	}
	schema.Description = u.own.Description
	if isElement && u.own.Description != "" && t.own.Description != "" {
		// An element has no comment in Go, so this was the type's.
		schema.Description = t.own.Description
	}
	if !u.endsWithRules(t.own.Rules) {
		schema.Rules = slices.Concat(u.own.Rules, t.own.Rules)
	}
	return schema
}

func (a *adopter) report(old, now use, t *libraryType) {
	if a.reported[old.shape] {
		return
	}
	a.reported[old.shape] = true
	var c changes
	c.compare(nil, old, now)
	if c.descriptions > 0 {
		c.lines = append(c.lines, fmt.Sprintf("descriptions that change: %d", c.descriptions))
	}
	a.diags.Warnf(old.pos, Adopted, "this becomes %s.%s, here and wherever it is repeated", t.alias, t.name).
		WithHint("%s", strings.Join(c.lines, "\n"))
}

// changes lists what an adoption does to a schema.
type changes struct {
	lines        []string
	descriptions int
}

func (c *changes) addf(path openapi.Path, format string, args ...any) {
	c.lines = append(c.lines, cmp.Or(path.String(), "the object")+": "+fmt.Sprintf(format, args...))
}

func (c *changes) compare(path openapi.Path, old, now use) {
	before, after := old.allKeywords(), now.allKeywords()
	for _, keyword := range jsonval.Keys(specwrite.Merged(before, after)) {
		switch name := spec.ShortName(keyword); {
		case jsonval.Equal(before[keyword], after[keyword]):
		case keyword == "description":
			c.descriptions++
		case before[keyword] == nil:
			c.addf(path, "gains %s %s", name, jsonval.Text(after[keyword]))
		case after[keyword] == nil:
			c.addf(path, "loses %s %s", name, jsonval.Text(before[keyword]))
		default:
			c.addf(path, "%s changes from %s to %s", name, jsonval.Text(before[keyword]), jsonval.Text(after[keyword]))
		}
	}
	for _, f := range now.fields {
		was := old.field(f.name)
		if was == nil {
			c.addf(path.Child(f.name), "is new")
		} else {
			c.compare(path.Child(f.name), was.use, f.use)
		}
		if wasRequired := was != nil && was.required; f.required && !wasRequired {
			c.addf(path.Child(f.name), "becomes required")
		} else if wasRequired && !f.required {
			c.addf(path.Child(f.name), "becomes optional")
		}
	}
	if old.element != nil && now.element != nil {
		c.compare(path.Child(openapi.Each), *old.element, *now.element)
	} else if now.element != nil {
		c.addf(path.Child(openapi.Each), "is new")
	}
}
