package fromcrd

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// types writes the named types, sorted. Each schema's Pos is its place in the CRDs.
func (p *plan) types() *yamldoc.Node {
	types := yamldoc.NewMapping()
	for _, e := range p.entries {
		if e.isNamed {
			first := e.occurrences[0]
			types.Set(e.name, p.inline(use{shape: e.shape, own: e.shared, pos: first.pos}, first.label))
		}
	}
	slices.SortFunc(types.Pairs, func(a, b yamldoc.Pair) int { return cmp.Compare(a.Key, b.Key) })
	return types
}

// schema writes a use as a mapping. label is what its place is called.
func (p *plan) schema(u use, label string) *yamldoc.Node {
	if match := p.library.identical(u, label); match != nil {
		node := reference(match.alias+"."+match.name, match.own, u)
		if match.hidesDescriptions {
			node.Set("descriptions", yamldoc.FromJSON(false))
		}
		return node
	}
	if e := p.inOtherVersion(u); e != nil {
		return reference(p.typesFrom.version+"."+e.name, e.shared, u)
	}
	if e := p.named(u.shape); e != nil {
		return reference(e.name, e.shared, u)
	}
	return p.inline(u, label)
}

// reference writes a use of a type, with the keywords in which it differs from what the type states.
func reference(name string, stated *openapi.Schema, u use) *yamldoc.Node {
	keywords := u.own.JSON()
	for keyword, value := range stated.Keywords() {
		switch own, has := keywords[keyword]; {
		case jsonval.Equal(own, value):
			delete(keywords, keyword)
		case keyword == "description" && !has:
			// Unlike null, this means the same in a version that extends another.
			keywords[keyword] = ""
		case !has:
			keywords[keyword] = nil
		}
	}
	keywords["type"] = name
	rules, _ := rulesBefore(u.own.Rules, stated.Rules)
	return u.ofUse.Apply(keywordsNode(keywords, rules, u))
}

// inline writes a shape in full.
func (p *plan) inline(u use, label string) *yamldoc.Node {
	keywords := u.allKeywords()
	if u.element != nil {
		return p.collection(u, keywords, label)
	}
	if name, rest := builtin(keywords); name != "" && !u.isStruct() && !u.hasInertKeyword() {
		keywords = specwrite.Merged(rest, jsonval.Object{"type": name})
	}
	node := u.ofUse.And(u.ofType).Apply(keywordsNode(keywords, u.rules(), u))
	p.addFields(node, u.shape)
	if slices.ContainsFunc(u.fields, func(f property) bool { return !naming.FitsJSONTag(f.name) }) {
		// No Go struct can hold this object.
		node.Ensure("go").Set("type", yamldoc.FromJSON("runtime.RawExtension"))
	}
	if u.isStruct() && u.keywords.Type == "object" && !u.keywords.IntOrString {
		node.Delete("type")
	}
	return node
}

func (p *plan) addFields(node *yamldoc.Node, s *shape) {
	for _, f := range s.fields {
		schema := p.schema(f.use, naming.Exported(f.name))
		if f.required && schema.Get("required") == nil {
			schema.Set("required", yamldoc.FromJSON(true))
		} else if f.required {
			// The key is taken by the property's own list.
			names := append(jsonval.Get[[]any](node.Get("required").JSON()), f.name)
			node.Set("required", yamldoc.FromJSON(names))
		}
		properties := node.Ensure("properties")
		properties.Pairs = append(properties.Pairs, yamldoc.Pair{Key: f.name, Value: schema})
	}
}

// collection writes a list or map as list<T> or map<T>, unless its element is an inline object.
func (p *plan) collection(u use, keywords jsonval.Object, label string) *yamldoc.Node {
	element := p.schema(*u.element, singular(label))
	elementType := element.Get("type").String()
	switch {
	case u.hasInertKeyword() || u.element.hasInertKeyword():
	case u.keywords.Type == "", elementType == "", elementType == "array":
	case elementType == "object" && len(element.Pairs) > 1:
	default:
		collection := "list"
		if u.keywords.Type == "object" {
			collection = "map"
		}
		keywords["type"] = collection + "<" + elementType + ">"
		element.Delete("type")
	}
	node := u.ofUse.And(u.ofType).Apply(keywordsNode(keywords, u.rules(), u))
	if len(element.Pairs) > 0 || keywords["type"] == u.keywords.Keyword("type") {
		node.Set(u.elementKey(), element)
	}
	return node
}

// builtin returns the built-in type that stands for some of a leaf's keywords, and the keywords that remain.
func builtin(keywords jsonval.Object) (string, jsonval.Object) {
	for _, name := range []string{"duration", "quantity", "intOrString"} {
		if rest, ok := without(keywords, shorthand.Keywords(name)); ok {
			return name, rest
		}
	}
	for _, name := range []string{"int32", "int64", "float64", "bytes", "time", "bool"} {
		expansion := jsonval.Object{"type": model.Scalars[name].Type}
		if format := model.Scalars[name].Format; format != "" {
			expansion["format"] = format
		}
		if rest, ok := without(keywords, expansion); ok {
			return name, rest
		}
	}
	rest, ok := without(keywords, jsonval.Object{openapi.PreserveUnknown: true})
	if ok && rest["type"] == nil && rest[openapi.IntOrString] == nil {
		return "any", rest
	}
	return "", keywords
}

// without returns keywords less those of part, and false unless it has them all.
func without(keywords, part jsonval.Object) (jsonval.Object, bool) {
	for keyword, value := range part {
		if !jsonval.Equal(keywords[keyword], value) {
			return nil, false
		}
	}
	rest := specwrite.Merged(keywords)
	for keyword := range part {
		delete(rest, keyword)
	}
	return rest, true
}

// keywordsNode writes keywords under their short names. rules take the place of the CEL rules among them.
func keywordsNode(keywords jsonval.Object, rules []openapi.Rule, u use) *yamldoc.Node {
	node := &yamldoc.Node{Kind: yamldoc.Mapping, Pos: u.pos}
	for _, keyword := range jsonval.Keys(keywords) {
		key, value := spec.ShortName(keyword), yamldoc.FromJSON(keywords[keyword])
		switch {
		case keyword == openapi.PreserveUnknown && keywords["type"] == nil:
			// Only the long key leaves the type open.
			key = keyword
		case keyword == openapi.Validations:
			setRules(node, rules)
			continue
		}
		tagMistyped(keyword, value, u.shape)
		node.Set(key, value)
	}
	return node
}

func setRules(node *yamldoc.Node, rules []openapi.Rule) {
	list := &yamldoc.Node{Kind: yamldoc.Sequence}
	for _, rule := range rules {
		list.Items = append(list.Items, specwrite.SortKeys(yamldoc.FromJSON(openapi.EncodeRule(rule)), spec.Rule.Names()))
	}
	if len(rules) > 0 {
		node.Set("validations", list)
	}
}
