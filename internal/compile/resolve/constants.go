package resolve

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// constants gives a type a constant for each enum value, and those that `go.constants` states.
func (r *valueReader) constants(from parsedSchema) {
	settings := from.block.Block("go")
	names, stated := settings.Get("enumNames").Node, settings.Get("constants").Node
	typ, held := from.declares, from.schema.GoStructure()
	if typ == nil || held == nil || held.Basic == "" || held.Basic == "[]byte" {
		if node := cmp.Or(names, stated); node != nil {
			r.diags.Errorf(node.Pos, diag.Conflict, "there is no scalar type here to declare constants of").
				WithHint("put this beside the `enum`, on the named type or under `items`")
		}
		return
	}
	// Constants have the Go type, which `go.type` may have changed.
	goSide := &model.Schema{
		Basic: held.Basic, Keywords: map[string]model.Located[any]{"type": {Value: model.Basics[held.Basic].Type}},
	}
	for _, pair := range stated.Entries() {
		node := cmp.Or(pair.Value.Get("value"), pair.Value)
		value, bad := typed(node, goSide)
		if bad != nil || value == nil {
			r.diags.Errorf(node.Pos, diag.InvalidValue, "%s is not a value of %s", node.Describe(), typ.Name).
				WithHint("a constant has the type that declares it")
			continue
		}
		name := r.identifier(&yamldoc.Node{Text: pair.Key, Pos: pair.Pos}, naming.Exported(pair.Key))
		typ.Constants = append(typ.Constants, model.Constant{
			Name: name, Description: pair.Value.Get("description").String(), Pos: pair.Pos, Value: value,
		})
	}
	declared := map[string]bool{}
	for _, constant := range typ.Constants {
		declared[model.ConstantText(constant.Value)] = true
	}
	var texts []string
	for _, node := range from.block.Get("enum").Node.Elements() {
		value, bad := typed(node, goSide)
		text := model.ConstantText(value)
		texts = append(texts, node.Text, text)
		if bad != nil || value == nil || declared[text] {
			continue
		}
		declared[text] = true
		name := r.identifier(cmp.Or(names.Get(node.Text), names.Get(text)), naming.Constant(typ.Name, text))
		typ.Constants = append(typ.Constants, model.Constant{Name: name, Pos: node.Pos.Or(typ.Pos), Value: value})
	}
	for _, pair := range names.Entries() {
		if !slices.Contains(texts, pair.Key) {
			r.diags.Errorf(pair.Pos, diag.InvalidValue, "the enum has no value %q", pair.Key).
				WithHint("the keys of enumNames are enum values").Suggest(pair.Key, texts)
		}
	}
}
