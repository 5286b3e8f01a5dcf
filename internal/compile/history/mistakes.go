package history

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// checkMistakes reports the differences between neighbouring versions that were probably not meant.
func checkMistakes(resource *model.Resource, diags *diag.List) {
	for _, kind := range resource.Versions {
		if kind.Link == nil {
			continue
		}
		c := &linkCheck{kind: kind, diags: diags, hasWebhook: resource.Conversion["strategy"] == "Webhook"}
		// Without generated code, the user's webhook may do anything.
		if c.hasWebhook && !resource.Converts {
			continue
		}
		for _, s := range model.Sides {
			seen := map[*model.PairedField]bool{}
			kind.Link.Root.Walk(s, func(f *model.PairedField, paths [2]openapi.Path) bool {
				if seen[f] {
					return false
				}
				seen[f] = true
				c.field(f, paths)
				return true
			})
		}
		// After an error, a move may be stated and not paired.
		if c.hasWebhook && diags.Errors() == 0 {
			c.renames()
		}
	}
}

// linkCheck looks at a version and its neighbour.
type linkCheck struct {
	kind       *model.Kind
	diags      *diag.List
	hasWebhook bool
	// unpaired has the fields that only one side has.
	unpaired [2][]unpairedField
}

type unpairedField struct {
	*model.PairedField
	path openapi.Path
}

func (c *linkCheck) field(f *model.PairedField, paths [2]openapi.Path) {
	switch {
	case f.Counterpart == nil && f.Computed == nil && !f.Open && !f.IsUnknownFields():
		c.addUnpaired(unpairedField{f, paths[f.Side]}, 0)
		c.newRequired(f, paths[f.Side])
	case f.Value != nil && f.Side == model.After:
		c.undecodable(f, paths[model.After])
		c.enum(f, paths)
		c.defaults(f, paths)
	}
}

// addUnpaired adds a field, and those of a struct, into or out of which a field may have been moved.
func (c *linkCheck) addUnpaired(f unpairedField, depth int) {
	c.unpaired[f.Side] = append(c.unpaired[f.Side], f)
	if depth > 0 {
		return
	}
	for _, p := range properties(f.Schema) {
		c.addUnpaired(unpairedField{&model.PairedField{Property: p, Side: f.Side}, f.path.Child(p.Name)}, depth+1)
	}
}

// undecodable reports a value that needs conversion, where the CRD shows no difference that asks for a webhook.
func (c *linkCheck) undecodable(f *model.PairedField, path openapi.Path) {
	value := f.Value.Innermost()
	before, after := value.Schemas[model.Before], value.Schemas[model.After]
	sameType := before.Text("type") == after.Text("type") && before.GoShape() == model.Leaf &&
		after.GoShape() == model.Leaf
	if c.hasWebhook || !value.ChangesType() || !sameType {
		return
	}
	resource := c.kind.Resource
	about := fmt.Sprintf("%s has another type in %s than in %s", path, c.kind.Version(), c.kind.Neighbour.Version())
	if resource.Conversion == nil {
		c.diags.Errorf(f.Pos.Or(c.kind.Pos), diag.ConversionMissing, "%s, and %s states no conversion", about, resource.Kind).
			WithHint("one version would store what the other cannot decode; add `conversion: {service: namespace/name}`")
	} else if value.Move != nil {
		c.diags.Warnf(value.Move.From.Pos, diag.LossyConversion, "%s, and is not converted", about).
			WithHint("a move needs `conversion: {service: namespace/name}`")
	}
}

// enum reports values of the older version that the newer one refuses. New values alone are how an enum grows.
func (c *linkCheck) enum(f *model.PairedField, paths [2]openapi.Path) {
	value := f.Value.Innermost()
	var enums [2][]any
	for s, schema := range value.Schemas {
		enums[s] = jsonval.Get[[]any](schema.Value("enum"))
	}
	if value.Method == model.ByHook || enums[model.After] == nil || !c.hasWebhook && c.kind.Resource.Conversion != nil {
		return
	}
	var only [2][]string
	for _, s := range model.Sides {
		shown := map[string]bool{}
		for _, item := range enums[s.Other()] {
			shown[jsonval.Text(item)] = true
		}
		for _, renamed := range value.Values {
			shown[jsonval.Text(renamed[s])] = true
		}
		for _, item := range enums[s] {
			if text := jsonval.Text(item); item != nil && !shown[text] {
				only[s] = append(only[s], text)
			}
		}
	}
	refused, added := only[model.Before], only[model.After]
	if len(refused) == 0 || !c.hasWebhook && len(added) == 0 {
		return
	}
	example := cmp.Or(append(added, jsonval.Text(enums[model.After][0]))...)
	to := ""
	if !slices.Equal(paths[model.Before], paths[model.After]) {
		to = fmt.Sprintf("to: %s, ", paths[model.After])
	}
	c.diags.Warnf(f.Pos.Or(c.kind.Pos), diag.UnconvertedValue, "%s of %s refuses %s, which %s allows",
		paths[model.After], c.kind.Version(), strings.Join(refused[:min(len(refused), 5)], ", "), c.kind.Neighbour.Version()).
		WithHint("say what each becomes with `values`, as in `moved: {%s: {%svalues: {%s: %s}}}`", paths[model.Before],
			to, refused[0], example)
}

// renames reports a field that goes while one of the same type and a like name comes, in the same entry.
func (c *linkCheck) renames() {
	byWord := map[string][]unpairedField{}
	for _, added := range c.unpaired[model.After] {
		byWord[nameStem(added.Name)] = append(byWord[nameStem(added.Name)], added)
	}
	var reported []openapi.Path
	for _, text := range c.kind.Unpaired {
		path, _ := openapi.ParsePath(text.Value) // There has been no error.
		reported = append(reported, path)
	}
	for _, removed := range c.unpaired[model.Before] {
		for _, added := range byWord[nameStem(removed.Name)] {
			if slices.ContainsFunc(reported, removed.path.HasPrefix) || !c.couldMove(removed, added) {
				continue
			}
			reported = append(reported, removed.path)
			c.diags.Warnf(added.Pos.Or(c.kind.Pos), diag.LikelyRename, "%s removes %s and adds %s, and does not pair them",
				c.kind.Version(), removed.path, added.path).
				WithHint("if it is the same field, write `moved: {%s: %s}`; without that, its value is not converted",
					removed.path, added.path)
		}
	}
}

func (c *linkCheck) couldMove(removed, added unpairedField) bool {
	from, to := collections(removed.path), collections(added.path)
	if len(from) != len(to) || removed.path[0] != added.path[0] {
		return false
	}
	if len(from) > 0 {
		if there, _ := c.kind.Link.Root.Follow(from[len(from)-1]); !slices.Equal(there.Path, to[len(to)-1]) {
			return false
		}
	}
	if isStruct(removed.Schema) {
		return slices.Equal(propertyNames(removed.Schema), propertyNames(added.Schema))
	}
	return compatible(removed.Schema, added.Schema, 0)
}

var nameWord = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)

// nameStem is a name without what a rename usually changes: case, plurals, and words such as "count" and "name".
func nameStem(name string) string {
	var stem []string
	for _, word := range nameWord.FindAllString(name, -1) {
		word = strings.TrimSuffix(strings.ToLower(word), "s")
		if !slices.Contains([]string{"count", "num", "number", "of", "name", "ref", "list", "i", "enable", "enabled",
			"config"}, word) {
			stem = append(stem, word)
		}
	}
	return cmp.Or(strings.Join(stem, ""), strings.ToLower(name))
}
