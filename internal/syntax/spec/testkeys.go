package spec

// TestFile is one YAML document of API tests.
var TestFile = &Section{Name: "test file", Keys: []Key{
	{Name: "base", Value: mapOf(json), Doc: "The object that each test starts from."},
	{Name: "tests", Needed: true, Value: listOf(object(Test)), Doc: "The tests."},
}}

// Test is an entry of `tests`.
var Test = &Section{Name: "test", Keys: []Key{
	{Name: "name", Needed: true, Value: text, Doc: "What the test shows. `--run` picks tests by it."},
	{Name: "create", Value: json, Doc: "A merge patch on `base`, which gives the object to create. Default: `{}`."},
	{Name: "update", Value: json, Doc: "A merge patch on the stored object, which is sent as an update. A list is several steps."},
	{Name: "status", Value: json, Doc: "A merge patch on the stored status, which is written to the subresource. A list is several steps."},
	{
		Name: "refused", Value: either(text, listOf(text)),
		Doc: "The last step is refused, with this text, or each of these, in the server's message.",
	},
	{Name: "stored", Value: json, Doc: "The stored object has at least this. `null` stands for an absent field."},
}}
