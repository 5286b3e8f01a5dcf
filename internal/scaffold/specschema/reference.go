package specschema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

const introduction = `<!-- Generated from the tables in internal/syntax/spec: ` +
	`go test ./internal/scaffold/specschema -update -->

# Keys

This page lists every key and type of the spec format. [The spec](spec.md) explains how they work together.
A key whose value is null counts as absent. Under ` + "`extends`" + `, it removes the inherited value.
`

// Reference returns the Markdown page that lists every key and type.
func Reference() []byte {
	page := &page{listed: map[*spec.Section]bool{}}
	page.WriteString(introduction)
	main := []*spec.Section{spec.Document, spec.Kind, spec.Schema}
	for _, section := range main {
		page.listed[section] = true
	}
	for _, section := range main {
		page.section("##", section)
		for len(page.pending) > 0 {
			next := page.pending[0]
			page.pending = page.pending[1:]
			page.section("###", next)
		}
	}
	page.types()
	return []byte(page.String())
}

// page gives a table to every section that it links to.
type page struct {
	strings.Builder
	listed  map[*spec.Section]bool
	pending []*spec.Section
}

func (p *page) section(level string, section *spec.Section) {
	fmt.Fprintf(p, "\n%s %s\n\n", level, strings.ToUpper(section.Name[:1])+section.Name[1:])
	if section.Also != nil {
		fmt.Fprintf(p, "It also takes every key of a %s.\n\n", p.link(section.Also))
	}
	p.WriteString("| key | takes | meaning |\n|---|---|---|\n")
	for _, key := range section.Keys {
		doc := key.Doc
		if key.Needed {
			doc += " Required."
		}
		if key.Long != "" {
			doc += " Also written `" + key.Long + "`."
		}
		p.row("`"+key.Name+"`", p.takes(key.Value), doc)
	}
}

func (p *page) row(cells ...string) {
	for _, cell := range cells {
		p.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	p.WriteString("|\n")
}

func (p *page) takes(value spec.Value) string {
	switch value.Form {
	case spec.TypeForm:
		return "[type](#types)"
	case spec.SchemaForm:
		return p.link(spec.Schema)
	case spec.KindForm:
		return p.link(spec.Kind)
	case spec.ObjectForm:
		return p.link(value.Section)
	case spec.ListForm:
		return "list of " + p.element(value.Of[0])
	case spec.MapForm:
		return "map of " + p.element(value.Of[0])
	case spec.EitherForm:
		var alternatives []string
		for _, alternative := range value.Of {
			alternatives = append(alternatives, p.takes(alternative))
		}
		return strings.Join(alternatives, ", or ")
	default:
		if value.Choices != nil {
			return "`" + strings.Join(value.Choices, "`, `") + "`"
		}
		return strings.TrimPrefix(value.Describe(), "a ")
	}
}

func (p *page) element(value spec.Value) string {
	if value.Form == spec.EitherForm {
		return "(" + p.takes(value) + ")"
	}
	return p.takes(value)
}

func (p *page) link(section *spec.Section) string {
	if len(section.Keys) == 0 {
		return "`{}`"
	}
	if !p.listed[section] {
		p.listed[section] = true
		p.pending = append(p.pending, section)
	}
	anchor := strings.NewReplacer(" ", "-", "'", "").Replace(strings.ToLower(section.Name))
	return fmt.Sprintf("[%s](#%s)", section.Name, anchor)
}

func (p *page) types() {
	p.WriteString("\n## Types\n\nWherever a schema is expected, you can write just the name of a type.\n\n")
	p.WriteString("| type | meaning |\n|---|---|\n")
	for _, builtin := range spec.BuiltinTypes {
		p.row("`"+builtin.Name+"`", builtin.Doc)
	}
	for _, collection := range collections {
		p.row("`"+collection.Name+"<T>`", collection.Doc)
	}
	p.WriteString("\n### Kubernetes packages\n\nThese aliases need no `imports` entry.\n\n" +
		"| alias | package |\n|---|---|\n")
	for _, alias := range slices.Sorted(maps.Keys(typereader.Aliases)) {
		p.row("`"+alias+"`", "`"+typereader.Aliases[alias]+"`")
	}
}
