package spec

// TestFile is one YAML document of API tests.
var TestFile = &Section{Name: "test file", Keys: []Key{
	{Name: "base", Value: mapOf(json), Doc: "The object that each test starts from."},
	{Name: "gates", Value: listOf(text), Doc: "The gates that are on. Default: those of the first set of CRDs."},
	{Name: "tests", Needed: true, Value: listOf(object(Test)), Doc: "The tests."},
}}

// Test is an entry of `tests`.
var Test = &Section{Name: "test", Keys: []Key{
	{Name: "name", Needed: true, Value: text, Doc: "What the test shows. `--run` selects tests by this name."},
	{Name: "gates", Value: listOf(text), Doc: "The gates that are on, in place of those of the file."},
	{
		Name: "create", Value: json,
		Doc: "A merge patch on `base`. The result is the object that the test creates. Default: `{}`.",
	},
	{
		Name: "update", Value: json,
		Doc: "A merge patch on the stored object, which is sent as an update. A list of patches makes several " +
			"updates.",
	},
	{
		Name: "status", Value: json,
		Doc: "A merge patch on the stored status, which is written to the status subresource. A list of patches " +
			"makes several writes.",
	},
	{
		Name: "refused", Value: either(text, listOf(text)),
		Doc: "Text that the API server's message must contain when it refuses the last step. With a list, the " +
			"message must contain each text.",
	},
	{
		Name: "stored", Value: json,
		Doc: "Fields that the stored object must have. It may have more. `null` means that a field is absent.",
	},
}}
