package typereader

import (
	"errors"
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/gengo/v2/types"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

func (d describer) structure(typ *types.Type, set kubebuilder.MarkerSet) (*yamldoc.Node, error) {
	fields := d.pkg.Fields(d.source)
	if len(fields) != len(typ.Members) {
		return nil, errors.New("it does not type-check")
	}
	embeds, properties := &yamldoc.Node{Kind: yamldoc.Sequence}, yamldoc.NewMapping()
	root := typeUse{describer: d, stub: apiextensionsv1.JSONSchemaProps{Type: "object"}, specType: "object"}
	for i, member := range typ.Members {
		tag, tagged := reflect.StructTag(member.Tags).Lookup("json")
		pos := fields[i].Pos
		if tag == "-" || !member.Embedded && !token.IsExported(member.Name) {
			if !isUnknownFields(member) {
				d.decl.Irregular = fmt.Sprintf("field %s is not in its JSON", member.Name)
			}
			continue
		}
		if !tagged && !member.Embedded {
			return nil, withPos(fmt.Errorf("field %s has no JSON tag", member.Name), pos)
		}
		node, err := d.field(member, fields[i], tag, &root.stub)
		if err != nil {
			return nil, withPos(fmt.Errorf("field %s: %w", member.Name, err), pos)
		}
		name, options, _ := strings.Cut(tag, ",")
		if name == "" || slices.Contains(strings.Split(options, ","), "inline") {
			// encoding/json inlines only what is embedded, so the schema does not show such a field's Go side.
			if !member.Embedded || name != "" {
				d.irregular("field %s is inline in the schema and not in encoding/json", member.Name)
			}
			node.Delete("required")
			embeds.Items = append(embeds.Items, node)
		} else {
			properties.Set(name, node)
		}
	}
	node, err := root.node(d.source.Comment, kubebuilder.MarkerSet{Known: set.Known, Other: set.Other})
	if err != nil {
		return nil, err
	}
	if len(embeds.Items) > 0 {
		node.Set("embeds", embeds)
	}
	if len(embeds.Items)+len(properties.Pairs) > 0 {
		node.Delete("type")
	}
	node.Set("properties", properties)
	addRemainder(node, set.Remainder)
	return node, nil
}

// field describes a struct field, and adds the rules that it puts on its struct to parent.
func (d describer) field(
	member types.Member, source FieldSource, tag string, parent *apiextensionsv1.JSONSchemaProps,
) (*yamldoc.Node, error) {
	set, err := kubebuilder.ParseMarkers(source.Markers, markers.DescribesField)
	if err != nil {
		return nil, err
	}
	use, err := d.readUse(member.Type, source.Type)
	if err != nil {
		return nil, err
	}
	node, err := use.node(source.Comment, set)
	if err != nil {
		return nil, err
	}
	name, _, _ := strings.Cut(tag, ",")
	if d.isRequired(set, tag) {
		node.Set("required", yamldoc.FromJSON(true))
	} else if set.Has("k8s:immutable") && name != "" {
		parent.XValidations = append(parent.XValidations, apiextensionsv1.ValidationRule{
			Rule:    fmt.Sprintf("!has(oldSelf.%s) || has(self.%[1]s)", name),
			Message: fmt.Sprintf("field %s is immutable once set", name),
		})
	}
	settings := node.Ensure("go")
	settings.Set("name", text(member.Name))
	settings.Set("pointer", yamldoc.FromJSON(use.pointer))
	if member.Embedded && name != "" {
		settings.Set("embedded", yamldoc.FromJSON(true))
	}
	tags := map[string]string{"json": tag}
	if d.Complete {
		maps.Copy(tags, model.ParseTags(member.Tags))
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		settings.Ensure("tags").Set(key, text(tags[key]))
	}
	return node, nil
}

func (d describer) isRequired(set kubebuilder.MarkerSet, tag string) bool {
	switch {
	case set.Has("kubebuilder:validation:Optional"):
		return false
	case set.Has("kubebuilder:validation:Required"):
		return true
	case set.Has("optional", "k8s:optional"):
		return false
	case set.Has("required", "k8s:required"):
		return true
	}
	options := strings.Split(tag, ",")[1:]
	optionalByDefault := slices.ContainsFunc(d.pkg.Markers, func(m kubebuilder.Marker) bool {
		return m.Text == "+kubebuilder:validation:Optional"
	})
	return !optionalByDefault && !slices.Contains(options, "omitempty") && !slices.Contains(options, "omitzero")
}
