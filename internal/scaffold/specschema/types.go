package specschema

import (
	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// typePattern is as close to spec.ParseType as a regular expression gets: it cannot pair the brackets.
const typePattern = `^\s*((list|set|map)\s*<\s*)*[^<>\[\]*,\s]+(\s*>)*\s*$`

const typeAdvice = "Write a name such as string or Backup, or list<T>, set<T> or map<T>."

// collections are the types that take a parameter.
var collections = []spec.BuiltinType{
	{Name: "list", Doc: "A list of T."},
	{Name: "set", Doc: "A list of distinct T."},
	{Name: "map", Doc: "A map from strings to T."},
}

// typeExpression describes a type. Its completions are snippets, because an enum would refuse
// the spec's own types, and editors print all examples on every hover.
func typeExpression() jsonval.Object {
	var snippets []jsonval.Object
	for _, builtin := range spec.BuiltinTypes {
		snippets = append(snippets,
			jsonval.Object{"label": builtin.Name, "body": builtin.Name, "markdownDescription": builtin.Doc})
	}
	for _, collection := range collections {
		snippets = append(snippets, jsonval.Object{
			"label": collection.Name + "<T>", "body": collection.Name + "<${1:string}>",
			"markdownDescription": collection.Doc,
		})
	}
	for _, name := range typereader.CatalogTypes() {
		snippets = append(snippets, jsonval.Object{"label": name, "body": name})
	}
	return jsonval.Object{
		"type":                "string",
		"pattern":             typePattern,
		"patternErrorMessage": typeAdvice,
		"defaultSnippets":     snippets,
	}
}
