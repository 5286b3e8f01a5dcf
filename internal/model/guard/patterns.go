package guard

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
)

const (
	clock  = `-\d\d-\d\dT[\d:]{8}`
	offset = `([01]\d|2[0-3]):[0-5]\d`
	nanos  = `(\.\d{1,9})?`
	// goTimePattern is for time.Time, which writes back the offset that it read.
	goTimePattern = `^\d{4}` + clock + nanos + `(Z|[-+]` + offset + `)$`

	groupVersionPattern = `^([^/]+/)?[^/]*$`
)

var (
	timePattern      = utcPattern(nanos)
	microTimePattern = utcPattern(`\.\d{6}`)
	// durationPattern leaves out fractions of a nanosecond.
	durationPattern = strings.NewReplacer(`{1,9})?ms`, `{1,6})?ms`, `{1,9})?[u`, `{1,3})?[u`).
			Replace(shorthand.DurationPattern)
)

// utcPattern is for the types that write UTC: the year has four digits there too, and the time is not the zero one,
// which they write as null.
func utcPattern(fraction string) string {
	return `^(0999` + clock + fraction + `Z` +
		`|([1-8]\d{3}|9[0-8]\d\d|99[0-8]\d|999[0-8])` + clock + fraction + `(Z|[-+]` + offset + `)` +
		`|9999` + clock + fraction + `(Z|\+` + offset + `))$`
}

// quantityPattern admits the values from 1n to below 1000E, or to below 8Ei with a binary suffix. Go rounds what is
// smaller, and caps or garbles what is larger. It also admits the canonical form of every value that it admits.
const quantityPattern = `^[-+]?(` +
	`\d{1,30}(n|[eE]-9)|\d{1,27}(\.\d{0,3})?(u|[eE]-0?6)|\d{1,24}(\.\d{0,6})?(m|[eE]-0?3)|` +
	`\d{1,21}([eE]-0?[78]|(\.\d{0,3})?[eE]-0?[45]|(\.\d{0,6})?[eE]-0?[12])|` +
	`\d{1,21}` + decimals + `([eE]0)?|\.\d{1,6}([KMGTP]i|[mkMGTPE])?|` +
	`\d{1,18}` + decimals + `(k|[eE]\+?0?[0-3])|\d{1,15}` + decimals + `(M|[eE]\+?0?[4-6])|` +
	`\d{1,12}` + decimals + `(G|[eE]\+?0?[7-9])|\d{1,9}` + decimals + `(T|[eE]\+?1[0-2])|` +
	`\d{1,6}` + decimals + `(P|[eE]\+?1[3-5])|\d{1,3}` + decimals + `(E|[eE]\+?1[6-8])|` +
	`[0-7]?(\d{1,15}Ki|\d{1,12}Mi|\d{1,9}Gi|\d{1,6}Ti|\d{1,3}Pi)|[0-7]Ei|` +
	`(\d{1,6}\.\d{0,9}[KMGT]|\d{1,3}\.\d{0,9}P|[0-6]\.\d{0,9}E)i)$`

const decimals = `(\.\d{0,9})?`

// quotedPattern admits a value inside a JSON string, as the option "string" of encoding/json writes it.
func quotedPattern(basic model.Basic) string {
	switch basic.Type {
	case "boolean":
		return `^(true|false)$`
	case "string":
		return `^"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-cA-CeEfF][0-9a-fA-F]{3})*"$`
	case "number":
		return `^-?(0|[1-9]\d{0,20})(\.\d+)?$|^-?[1-9](\.\d+)?[eE](\+?(3[0-7]|[0-2]?\d)|-(3[0-7]|[0-2]?\d))$`
	}
	largest := uint64(math.MaxUint64) >> (64 - basic.Bits)
	if basic.Unsigned {
		return `^(0|` + upTo(largest) + `)$`
	}
	return fmt.Sprintf(`^(0|-?(%s)|-%d)$`, upTo(largest>>1), largest>>1+1)
}

// upTo matches the decimal numbers from 1 to limit, which has at least two digits.
func upTo(limit uint64) string {
	digits := strconv.FormatUint(limit, 10)
	forms := []string{fmt.Sprintf(`[1-9]\d{0,%d}`, len(digits)-2)}
	for i, digit := range digits {
		lowest := '0'
		if i == 0 {
			lowest = '1'
		}
		if digit > lowest {
			forms = append(forms, fmt.Sprintf(`%s[%c-%c]\d{%d}`, digits[:i], lowest, digit-1, len(digits)-i-1))
		}
	}
	return strings.Join(append(forms, digits), "|")
}

// accepted says in words what each pattern admits.
var accepted = func() map[string]string {
	const duration = "a duration such as 1h30m: units from h down to ns, in that order, and under 292 years"
	const anyTime = "a time such as 2024-01-02T03:04:05Z: T and Z in upper case, an offset under 24 hours"
	words := map[string]string{
		timePattern:               anyTime + ", a year from 1000",
		microTimePattern:          "a time with six digits of fraction, such as 2024-01-02T03:04:05.000000Z",
		groupVersionPattern:       "a version with or without its group, such as apps/v1 or v1",
		goTimePattern:             anyTime,
		durationPattern:           duration,
		shorthand.DurationPattern: duration,
		quantityPattern:           "a quantity such as 500m, 1.5Gi or 1e3: no finer than 1n, and under 1000E or 8Ei",
		shorthand.QuantityPattern: "a quantity such as 500m, 1.5Gi or 1e3",
		shorthand.Base64Pattern:   "base64 on one line, as an encoder writes it",
	}
	for _, name := range []string{
		"bool", "string", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	} {
		words[quotedPattern(model.Basics[name])] = "a string that holds a JSON value of Go's type " + name
	}
	return words
}()

// InWords replaces the server's complaint about one of kindsmith's patterns with what the pattern admits.
func InWords(message string) string {
	before, rest, _ := strings.Cut(message, "should match '")
	if words, known := accepted[strings.TrimSuffix(rest, "'")]; known {
		return before + "must be " + words
	}
	return message
}
