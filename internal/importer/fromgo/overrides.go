package fromgo

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// override is the Go side of one field, as the source has it.
type override struct {
	owner *goType
	// index is the field's place in the model's struct.
	index int
	// node is the field's schema, and pointer and tag the keys that state the wanted shape.
	node, pointer, tag *yamldoc.Node
	wanted             *model.Field
}

// style is the settings of a document that change the defaults of all its fields. `pointer: false` is not among them:
// it would make a field that is added later send zero values.
type style struct{ omitEmpty bool }

var styles = []style{{}, {omitEmpty: true}}

// dropUsualOverrides leaves only the pointers and JSON tags that a field would not get by itself, under the style
// that needs the fewest. It asks the resolver what the defaults are, so that those rules stand in one place.
func (im *importer) dropUsualOverrides() error {
	var all []override
	for _, pkg := range im.packages {
		for _, t := range pkg.specTypes() {
			all = append(all, overridesOf(t)...)
		}
	}
	best, fewest := map[*goPackage]style{}, map[*goPackage]int{}
	for _, tried := range styles {
		counts, ok := im.keepNeeded(all, func(*goPackage) style { return tried })
		for _, pkg := range im.packages {
			// A setting has to save more than its own line.
			if cost := counts[pkg] + tried.cost(); tried == (style{}) || ok && cost < fewest[pkg] {
				best[pkg], fewest[pkg] = tried, cost
			}
		}
	}
	if _, ok := im.keepNeeded(all, func(pkg *goPackage) style { return best[pkg] }); !ok {
		for _, o := range all {
			o.write(true, true)
		}
	}
	for _, o := range all {
		specwrite.DropEmpty(o.node.Get("go"), "tags")
		specwrite.DropEmpty(o.node, "go")
	}
	im.report(im.resolve())
	return nil
}

func (s style) cost() int {
	if s.omitEmpty {
		return 1
	}
	return 0
}

func overridesOf(t *goType) []override {
	var list []override
	// The model has TypeMeta and ObjectMeta too, and then the embedded structs in their order.
	next := 0
	if t.role == kindType {
		next = 2
	}
	fields := t.model.Schema.Fields
	for _, field := range specwrite.Fields(t.node) {
		index := slices.IndexFunc(fields, func(f *model.Field) bool { return f.Name == field.Key })
		if field.Key == "" {
			index, next = next, next+1
		}
		pointer, tag := field.Value.Get("go", "pointer"), field.Value.Get("go", "tags", "json")
		if index >= 0 && index < len(fields) && pointer != nil && tag != nil {
			list = append(list, override{t, index, field.Value, pointer, tag, fields[index]})
		}
	}
	return list
}

// keepNeeded removes the overrides, and puts back those whose fields come out differently. It counts these by package.
func (im *importer) keepNeeded(all []override, styleOf func(*goPackage) style) (counts map[*goPackage]int, ok bool) {
	for _, pkg := range im.packages {
		pkg.setStyle(styleOf(pkg))
	}
	for _, o := range all {
		o.write(false, false)
	}
	counts = map[*goPackage]int{}
	// The usual tag depends on the pointer, and the usual shape of spec and status on all that is inside them.
	for _, isRoot := range []bool{false, true} {
		for _, isTag := range []bool{false, true} {
			im.resolve()
			if slices.ContainsFunc(all, func(o override) bool { return o.index >= len(o.owner.model.Schema.Fields) }) {
				return counts, false
			}
			for _, o := range all {
				got := o.owner.model.Schema.Fields[o.index]
				switch {
				case isRoot != (o.owner.role == kindType):
				case !isTag && got.Schema.Pointer != o.wanted.Schema.Pointer:
					o.write(true, false)
					counts[o.owner.pkg]++
				case isTag && !slices.Equal(got.JSONOptions, o.wanted.JSONOptions):
					o.write(o.node.Get("go", "pointer") != nil, true)
					counts[o.owner.pkg]++
				}
			}
		}
	}
	return counts, len(im.resolve()) == 0
}

// write sets or removes a field's overrides.
func (o override) write(pointer, tag bool) {
	settings := o.node.Get("go")
	setOrDelete(settings, "pointer", o.pointer, pointer)
	setOrDelete(settings.Get("tags"), "json", o.tag, tag)
}

func (p *goPackage) setStyle(s style) {
	setOrDelete(p.document.Ensure("go"), "omitEmpty", yamldoc.FromJSON(true), s.omitEmpty)
	specwrite.DropEmpty(p.document, "go")
}

func setOrDelete(node *yamldoc.Node, key string, value *yamldoc.Node, set bool) {
	node.Delete(key)
	if set {
		node.Pairs = slices.Insert(node.Pairs, 0, yamldoc.Pair{Key: key, Value: value})
	}
}
