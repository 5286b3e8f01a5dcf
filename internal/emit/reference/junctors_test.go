package reference

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func TestJunctors(t *testing.T) {
	const a, b = `{"required":["a"]}`, `{"required":["b"]}`
	const both = "[" + a + "," + b + "]"
	for text, want := range map[string]string{
		`{"oneOf":` + both + `}`: "Exactly one of `a`, `b`",
		`{"oneOf":[{"not":{"anyOf":` + both + `}},` + a + "," + b + `]}`: "At most one of `a`, `b`",
		`{"allOf":[{"anyOf":` + both + `},{"oneOf":` + both + `}]}`:      "At least one of `a`, `b`; Exactly one of `a`, `b`",
		`{"oneOf":[` + a + `,{"required":["b","c"]}]}`:                   "oneOf `[" + a + `,{"required":["b","c"]}]` + "`",
		`{"allOf":` + both + `}`:                                         "allOf `" + both + "`",
		`{"not":` + a + `}`:                                              "not `" + a + "`",
	} {
		var schema jsonval.Object
		if err := json.Unmarshal([]byte(text), &schema); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(junctors(schema), "; "); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
