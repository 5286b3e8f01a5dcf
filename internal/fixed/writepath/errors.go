package writepath

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The Origin of an error says which step found it. An error of the schema or of the metadata has none of these.
const (
	// OriginRequest is for an object that cannot be decoded or stored, or whose kind is not known.
	OriginRequest = "request"
	// OriginOldObject is for an old object that cannot stand for the stored one.
	OriginOldObject = "old-object"
	// OriginUnknownField is for a field that the schema does not have. The server refuses it under strict field
	// validation, as kubectl asks for, and otherwise drops it.
	OriginUnknownField = "unknown-field"
	// OriginRule is for a CEL rule that fails.
	OriginRule = "rule"
	// OriginSkippedRules is for the note that other errors have kept the CEL rules from running.
	OriginSkippedRules = "skipped-rules"
)

// refuse returns one error about a path, which is nil for the whole object.
func refuse(origin string, path *field.Path, format string, args ...any) field.ErrorList {
	return field.ErrorList{field.Invalid(path, field.OmitValueType{}, fmt.Sprintf(format, args...)).WithOrigin(origin)}
}

func unknownFields(paths []string) field.ErrorList {
	var errs field.ErrorList
	for _, path := range paths {
		errs = append(errs, field.Forbidden(field.NewPath(path), "unknown field").WithOrigin(OriginUnknownField))
	}
	return sorted(errs)
}

// sorted gives errors an order. The validators range over Go maps, so theirs is random.
func sorted(errs field.ErrorList) field.ErrorList {
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return errs
}
