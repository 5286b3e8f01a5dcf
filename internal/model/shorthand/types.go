// Package shorthand takes one of the spec's shorthands, and gives the keywords or the CEL rule that it stands for.
// The compiler writes these, and the importers recognise them.
package shorthand

import (
	"maps"
	"math"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const (
	fraction = `(\.[0-9]{1,9})?`
	// Each unit has so few digits that their sum fits in a time.Duration.
	orderedUnits = `([0-9]{1,6}` + fraction + `h)?([0-9]{1,7}` + fraction + `m)?([0-9]{1,9}` + fraction + `s)?` +
		`([0-9]{1,12}` + fraction + `ms)?([0-9]{1,15}` + fraction + `[uµμ]s)?([0-9]{1,18}ns)?`
	// longHours is how Go writes what is above a million hours, and its largest value.
	longHours = `(1[0-9]{6}|2[0-4][0-9]{5}|25[0-5][0-9]{4}|256[01][0-9]{3}|25620[0-3][0-9]|256204[0-6])h` +
		`([0-5]?[0-9]m[0-5]?[0-9]` + fraction + `s)?` +
		`|2562047h47m16\.854775807s`
	// DurationPattern admits the durations that Go decodes.
	// The \b rejects the empty text, which the optional units would match.
	DurationPattern = `^[-+]?\b(0|` + orderedUnits + `|` + longHours + `)$`
	// QuantityPattern admits the quantities that Go decodes. A long exponent would take Go minutes to parse.
	QuantityPattern = `^[-+]?([0-9]{1,28}(\.[0-9]{0,9})?|\.[0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$`
	// UpstreamQuantityPattern is the one that controller-gen gives resource.Quantity.
	UpstreamQuantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))` +
		`(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`
	// Base64Pattern admits only the text that Go would write for the same bytes.
	Base64Pattern = `^[A-Za-z0-9+/]*([AQgw]==|[AEIMQUYcgkosw048]=)?$`
)

// IntOrStringForms is the anyOf of an int-or-string.
var IntOrStringForms = []any{jsonval.Object{"type": "integer"}, jsonval.Object{"type": "string"}}

// types are the library types, with schemas that admit only what Go decodes.
var types = map[string]struct {
	goType string
	schema jsonval.Object
}{
	"duration": {model.Duration, jsonval.Object{"type": "string", "pattern": DurationPattern, "maxLength": int64(64)}},
	"quantity": {
		model.Quantity, jsonval.Object{
			"anyOf": IntOrStringForms, openapi.IntOrString: true, "pattern": QuantityPattern, "maxLength": int64(48),
		},
	},
	"intOrString": {model.IntStr, jsonval.Object{
		"anyOf": IntOrStringForms, openapi.IntOrString: true, "minimum": int64(math.MinInt32),
		"maximum": int64(math.MaxInt32),
	}},
}

// Keywords returns the schema of duration, quantity or intOrString, and nil for any other name.
func Keywords(name string) jsonval.Object { return maps.Clone(types[name].schema) }

// GoType returns the ID of the Go type of duration, quantity or intOrString, and "" for any other name.
func GoType(name string) string { return types[name].goType }
