package draft

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Tidy shortens a draft that has loaded without errors. It keeps each edit that leaves the API the same.
func (d *Draft) Tidy() {
	// A schema's own rules come first in the CRD, then its unions, and last its discriminated union.
	for _, shorten := range []func(*yamldoc.Node){useDiscriminatedUnion, useUnions, useBounds, useImmutable(d.Project)} {
		d.Try(func() { d.eachSchema(shorten) }, d.same)
	}
	d.Try(d.allowGuards, d.same)
	d.Try(d.useExtends, d.same)
}

// UseShortForms rewrites the lists and rules that a spec has a shorter spelling for. These need no load to check
// them, so importers call it before the first.
func (d *Draft) UseShortForms() {
	d.eachSchema(func(schema *yamldoc.Node) {
		for i, rule := range schema.Get("validations").Elements() {
			if len(rule.Pairs) == 1 && rule.Get("rule") != nil {
				schema.Get("validations").Items[i] = rule.Get("rule")
			}
		}
		typ, listType, keys := schema.Get("type").String(), schema.Get("listType").String(), schema.Get("listMapKeys")
		if listType == "map" && keys != nil {
			schema.Delete("listType")
		}
		switch element, isList := strings.CutPrefix(typ, "list<"); {
		case isList && listType == "set":
			schema.Set("type", yamldoc.FromJSON("set<"+element))
			schema.Delete("listType")
		case typ == "list<metav1.Condition>" && jsonval.Equal(keys.JSON(), []any{"type"}) &&
			schema.Get("listType") == nil && schema.Get("items") == nil && d.hasUsualCondition():
			schema.Set("type", yamldoc.FromJSON("conditions"))
			schema.Delete("listMapKeys")
		}
	})
}

// hasUsualCondition reports whether the module's metav1.Condition has the schema that `conditions` stands for, which
// is the one in the catalog.
func (d *Draft) hasUsualCondition() bool {
	own, err := d.Options.Types.Package(model.MetaV1)
	usual, usualErr := d.Options.Types.Catalog(model.MetaV1)
	return err == nil && usualErr == nil && own.Decl("Condition") != nil &&
		jsonval.Equal(withoutGo(own.Decl("Condition").Schema), withoutGo(usual.Decl("Condition").Schema))
}

func withoutGo(schema *yamldoc.Node) any {
	schema = schema.Clone()
	specwrite.Walk(schema, func(node *yamldoc.Node) { node.Delete("go") })
	return schema.JSON()
}

// eachSchema visits every kind and type, and the schemas inside them.
func (d *Draft) eachSchema(visit func(*yamldoc.Node)) {
	for _, document := range d.Documents {
		for _, declared := range slices.Concat(document.Get("kinds").Entries(), document.Get("types").Entries()) {
			specwrite.Walk(declared.Value, visit)
		}
	}
}
