package resolve

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// exclusiveKeys has the key that leaves out the limit itself, for each bound.
var exclusiveKeys = map[string]string{"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}

// isTextBound reports whether an entry is a minimum or a maximum such as 30s.
func isTextBound(entry spec.Entry) bool {
	_, isText := entry.Value.(string)
	return isText && exclusiveKeys[entry.Key.Name] != ""
}

// markUnguarded notes a schema that says `guards: false`, and those that are written inside it.
func (r *valueReader) markUnguarded(s *model.Schema) {
	if r.unguarded[s] || s.Guarded(false) {
		return
	}
	r.unguarded[s] = true
	if s.Type != nil && s.Type.Inline() {
		r.markUnguarded(s.Base)
	}
	for _, child := range s.Children() {
		r.markUnguarded(child)
	}
}

func (r *valueReader) isGuarded(s *model.Schema) bool {
	return s.Guarded(r.api.Guards && !r.unguarded[s]) && s.Pos.File != ""
}

// completeEnum lets an enum of durations or quantities accept each of its values as Go writes it back.
func (r *valueReader) completeEnum(s *model.Schema) {
	if enum, isStated := s.Keywords["enum"]; isStated && r.isGuarded(s) {
		if missing := missingForms(s); missing != nil {
			setKeyword(s, "enum", slices.Concat(jsonval.Get[[]any](enum.Value), missing), enum.Pos)
		}
	}
}

// missingForms returns the forms in which Go writes the values of an enum of durations or quantities, and that the
// enum lacks.
func missingForms(s *model.Schema) (missing []any) {
	id, enum := s.GoID(), jsonval.Get[[]any](s.Value("enum"))
	if id != model.Duration && id != model.Quantity {
		return nil
	}
	for _, value := range enum {
		text := strings.Trim(jsonval.Text(value), `"`)
		number, err := shorthand.BoundValue(model.Bound{Limit: text, IsQuantity: id == model.Quantity})
		var form any = number.String()
		if id == model.Duration {
			form = time.Duration(number.Value()).String()
		}
		if err == nil && !slices.Contains(enum, form) && !slices.Contains(missing, form) {
			missing = append(missing, form)
		}
	}
	return missing
}

// readBounds reads the bounds of a duration or a quantity, and checks those of anything else.
func (r *valueReader) readBounds(s *model.Schema, block spec.Block) {
	id := s.GoID()
	// Without guards, plain numbers stay the keywords that the CRD is known to have.
	byValue := slices.ContainsFunc(block, isTextBound) || r.isGuarded(s)
	if id != model.Duration && id != model.Quantity || !byValue {
		for _, entry := range block {
			if isTextBound(entry) {
				r.notANumber(entry)
			}
		}
		r.checkBounds(s, block)
		return
	}
	for _, key := range []string{"minimum", "maximum"} {
		entry := block.Get(key)
		if entry.Node == nil {
			continue
		}
		bound := model.Bound{
			Pos: entry.Pos, Keyword: key, Limit: entry.Node.Text, Exclusive: s.Flag(exclusiveKeys[key]),
			IsQuantity: id == model.Quantity,
		}
		delete(s.Keywords, key)
		delete(s.Keywords, exclusiveKeys[key])
		if _, err := shorthand.BoundValue(bound); err == nil {
			s.Bounds = append(s.Bounds, bound)
		} else if bound.IsQuantity {
			r.diags.Errorf(entry.Node.Pos, diag.InvalidValue, "%s is not a quantity", entry.Node.Describe()).
				WithHint("write one such as 500m or 64Mi")
		} else {
			r.diags.Errorf(entry.Node.Pos, diag.InvalidValue, "%s is not a duration", entry.Node.Describe()).
				WithHint("write one such as 30s or 1h30m; the largest unit is h")
		}
	}
	if len(s.Bounds) == 2 && shorthand.CompareLimits(s.Bounds[0], s.Bounds[1]) > 0 {
		r.diags.Warnf(s.Bounds[0].Pos, diag.Unsatisfiable, "minimum is above maximum, so the server rejects every value").
			WithHint("swap them")
	}
}

func (r *valueReader) notANumber(entry spec.Entry) {
	d := r.diags.Errorf(entry.Node.Pos, diag.InvalidValue,
		"%q takes a number here, not %s", entry.Written, entry.Node.Describe()).
		WithHint("only the types `duration` and `quantity` take a bound with a unit")
	if _, err := strconv.ParseFloat(entry.Node.Text, 64); err == nil && entry.Node.Quoted {
		d.WithHint("remove the quotes")
	}
}

// checkBounds reports numbers that the server, which holds them as float64, would not apply as they are written.
func (r *valueReader) checkBounds(s *model.Schema, block spec.Block) {
	isInteger := s.Text("type") == "integer" || s.Flag(openapi.IntOrString)
	for _, key := range []string{"minimum", "maximum", "multipleOf"} {
		entry := block.Get(key)
		number, ok := jsonval.Number(entry.Value)
		if !ok {
			continue
		}
		exact, isExact := entry.Value.(int64)
		switch overflows := number >= 1<<63 || number < -(1<<63); {
		case isInteger && overflows && strings.ContainsAny(entry.Node.Text, "eE"):
			// An exponent makes no claim to be exact, so this is how a CRD that has such a bound is kept.
			r.diags.Warnf(entry.Node.Pos, diag.Unsatisfiable,
				"%s overflows a 64-bit integer, so the server may reject every value", entry.Node.Text).
				WithHint("leave the bound out")
		case isInteger && (overflows || isExact && int64(number) != exact):
			r.diags.Errorf(entry.Node.Pos, diag.InvalidValue,
				"the server holds bounds as float64, which cannot hold %s as an integer", entry.Node.Text).
				WithHint("leave the bound out if it is the type's own, or write a rule such as `self <= %s`", entry.Node.Text)
		case s.Text("type") == "integer" &&
			(number != math.Trunc(number) || s.Text("format") == "int32" && !model.Basics["int32"].Holds(int64(number))):
			r.diags.Warnf(entry.Node.Pos, diag.Unsatisfiable,
				"%s is not a value of the field's type, so the server rejects every value", entry.Node.Text).
				WithHint("write a whole number in the type's range, or use int64")
		}
	}
	ranges := [][2]string{
		{"minimum", "maximum"}, {"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"},
	}
	for _, keys := range ranges {
		if !block.Has(keys[0]) && !block.Has(keys[1]) {
			continue
		}
		low, hasLow := jsonval.Number(s.Value(keys[0]))
		if high, hasHigh := jsonval.Number(s.Value(keys[1])); hasLow && hasHigh && low > high {
			r.diags.Warnf(block.Get(keys[0]).Pos.Or(block.Get(keys[1]).Pos), diag.Unsatisfiable,
				"%s is above %s, so the server rejects every value", keys[0], keys[1]).
				WithHint("swap them")
		}
	}
}
