package server

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// This file holds all that depends on the English of the server's errors, where their type and path do not say enough.
// Its tests provoke each error in the server's own code, so they fail when an upgrade changes the words.

// Cause is why the server refuses a CRD. Its value is a phrase that the server's error has.
type Cause string

// The causes that kindsmith tells apart.
const (
	OtherCause Cause = ""
	// RuleCost is one expression that is over its budget. TotalCost is all those of a schema together, and comes with
	// a ShareOfTotalCost for each of the most expensive.
	RuleCost         Cause = "cost exceeds budget"
	TotalCost        Cause = "estimated rule cost total"
	ShareOfTotalCost Cause = "contributed to estimated rule cost total"

	DefaultBreaksPattern    Cause = "in body should match"
	DefaultHasUnknownFields Cause = "must not have unknown fields"
	InvalidPattern          Cause = "must be a valid regular expression"
	UniqueItems             Cause = "uniqueItems cannot be set"
	OptionalListMapKey      Cause = "must have a default or be a required property"
	SetItemNotAtomic        Cause = "must be atomic as item"
	UncorrelatableOldSelf   Cause = "oldSelf cannot be used"
	MultilineRule           Cause = "must be specified if rule contains line breaks"
	KeywordAtRoot           Cause = "allowed at the root"
	ConstrainedMetadata     Cause = "metadata is implicitly specified"
	NotStructural           Cause = "to be structural"
	UnapprovedGroup         Cause = "protected groups must have approval"
)

// causes has ShareOfTotalCost before TotalCost, whose phrase is a part of it.
var causes = []Cause{
	RuleCost, ShareOfTotalCost, TotalCost, DefaultBreaksPattern, DefaultHasUnknownFields, InvalidPattern, UniqueItems,
	OptionalListMapKey, SetItemNotAtomic, UncorrelatableOldSelf, MultilineRule, KeywordAtRoot, ConstrainedMetadata,
	NotStructural, UnapprovedGroup,
}

// CauseOf returns the cause of an error of ValidateCRD or ValidateRules.
func CauseOf(err *field.Error) Cause {
	// Further lines quote the user's rule.
	firstLine, _, _ := strings.Cut(err.Detail, "\n")
	for _, cause := range causes {
		if strings.Contains(firstLine, string(cause)) {
			return cause
		}
	}
	return OtherCause
}

// IsCost reports whether the cause is the estimated cost of CEL rules.
func (c Cause) IsCost() bool { return c == RuleCost || c == TotalCost || c == ShareOfTotalCost }

// Detail returns the detail of an error about a CRD, without the server's general advice on costs, and without the
// "in body" that refers to an HTTP request.
func Detail(err *field.Error) string {
	detail := err.Detail
	if CauseOf(err).IsCost() {
		detail, _, _ = strings.Cut(detail, " (try")
	}
	return strings.TrimSpace(strings.Replace(detail, " in body ", " ", 1))
}

// Errors from oneOf, anyOf and not, and from the range of a format, have their path only in their text.
var (
	quotedPath   = regexp.MustCompile(`^("(?:[^"\\]|\\.)*") must (?:not )?validate`)
	trailingPath = regexp.MustCompile(`(?:with format \S+|\(default format\)) in (.+)$`)
)

// pathInText returns the path that an error about an object names in its detail, or "".
func pathInText(detail string) string {
	if match := quotedPath.FindStringSubmatch(detail); match != nil {
		if path, err := strconv.Unquote(match[1]); err == nil {
			return path
		}
	}
	if match := trailingPath.FindStringSubmatch(detail); match != nil {
		return match[1]
	}
	return ""
}
