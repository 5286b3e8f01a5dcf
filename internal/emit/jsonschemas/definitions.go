package jsonschemas

import (
	"net/url"
	"strconv"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// useKeywords belong to the place where a type is used, and not to its definition.
var useKeywords = []string{"title", "description", "default", "examples", "deprecated", "deprecationMessage"}

// child converts a property, an item or a map's value. An object or an enum of the spec becomes a reference to a
// definition with the name of its Go type.
func (c converter) child(in jsonval.Object, at place) jsonval.Object {
	isNamed := at.source != nil && at.source.Type != nil && in["type"] != nil &&
		(in["properties"] != nil || in["enum"] != nil)
	// A nullable enum holds its null to the list, so it cannot share a definition.
	if !isNamed || in["nullable"] == true && in["enum"] != nil {
		return c.node(in, at)
	}
	// Most uses are optional, so the definition takes null, and the other uses refuse it.
	use := jsonval.Object{}
	if !at.takesNull && in["nullable"] != true {
		use["type"] = in["type"]
	}
	at.takesNull = true
	definition := c.node(in, at)
	for _, keyword := range useKeywords {
		if value, isStated := definition[keyword]; isStated {
			use[keyword] = value
			delete(definition, keyword)
		}
	}
	reference := jsonval.Object{"$ref": "#/definitions/" + url.PathEscape(c.define(at.source.Type, definition))}
	if len(use) == 0 {
		return reference
	}
	// Draft 7 ignores what stands beside $ref.
	addAllOf(use, reference)
	return use
}

// define adds a definition and returns its name, which has a number if a different one has the type's name.
func (c converter) define(typ *model.Type, definition jsonval.Object) string {
	if description := typ.Schema.Text("description"); description != "" {
		definition["description"] = description
	}
	name := typ.Name
	for i := 2; c.definitions[name] != nil && !jsonval.Equal(c.definitions[name], definition); i++ {
		name = typ.Name + strconv.Itoa(i)
	}
	c.definitions[name] = definition
	return name
}
