package converter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

func (a *admission) refuseIncomplete(t *tour) field.ErrorList {
	return field.ErrorList{field.Forbidden(fieldOfName(t.tooLarge), t.incompleteMessage())}
}

// fieldOfName returns the path in a name such as "spec.env of v2".
func fieldOfName(name string) *field.Path {
	path, _, _ := strings.Cut(name, " of ")
	return field.NewPath(path)
}

// refuseLosses reports what some version could not hold. What is wrong with the stored object already does not count,
// so that its owner can still change it.
func (a *admission) refuseLosses() (errs field.ErrorList) {
	for _, version := range a.kind.Versions {
		if name := a.after.overflows[version]; name != "" && (a.before == nil || a.before.overflows[version] == "") {
			errs = append(errs, field.Forbidden(fieldOfName(name), sizeMessage(name, version)))
		}
	}
	seen := map[string]bool{}
	if a.before != nil {
		for _, failure := range a.before.failures {
			seen[failure.Err.Error()] = true
		}
	}
	for _, failure := range a.after.failures {
		// kindsmith's own checks have no hooks to run, which says nothing about the value.
		if cause := failure.Err.Error(); !seen[cause] && !errors.Is(failure, errors.ErrUnsupported) {
			seen[cause] = true
			errs = append(errs, field.Forbidden(field.NewPath(failure.Path),
				fmt.Sprintf("cannot be converted from %s to %s: %s", failure.From, failure.To, cause)))
		}
	}
	for _, doubt := range a.after.doubts {
		// A controller rewrites a status as a whole, and would be stuck if that were refused.
		if a.Old != nil && a.Subresource == "" {
			errs = append(errs, field.Forbidden(field.NewPath(doubt.Path), fmt.Sprintf(
				"its items have fields that only %s shows, and %v; make one change at a time, or write through %s",
				doubt.To, doubt.Err, doubt.To)))
		}
	}
	return errs
}

// validateHidden validates the write in each other version. An error counts only if it goes away without the hidden
// fields: a value that the request's version allows is no reason to refuse.
func (a *admission) validateHidden(ctx context.Context, written map[string]any, validate Validator) field.ErrorList {
	if !a.after.hadSaved && (a.before == nil || !a.before.hadSaved) {
		return nil
	}
	validateIn := func(version *Version, after, before *tour) field.ErrorList {
		var old map[string]any
		if before != nil {
			old = before.views[version]
		}
		subresource := a.Subresource
		if !version.Status {
			subresource = ""
		}
		return validate(ctx, after.views[version], old, subresource)
	}
	var plainAfter, plainBefore *tour
	var errs field.ErrorList
	for _, version := range a.kind.Versions {
		if version == a.version {
			continue
		}
		found := validateIn(version, a.after, a.before)
		if len(found) == 0 {
			continue
		}
		if plainAfter == nil {
			plainAfter, plainBefore = a.plainTour(written), a.plainTour(a.Old)
		}
		anyway := validateIn(version, plainAfter, plainBefore)
		for _, err := range found {
			isSame := func(other *field.Error) bool { return isSameError(err, other) }
			if !slices.ContainsFunc(anyway, isSame) {
				anyway = append(anyway, err)
				inVersion := *err
				inVersion.Detail = strings.TrimSpace(fmt.Sprintf("%s (in %s, which has fields that %s does not show)",
					err.Detail, version.Name, a.version.Name))
				errs = append(errs, &inVersion)
			}
		}
		// A later version would often say the same again.
		if len(errs) > 0 {
			break
		}
	}
	return errs
}

// plainTour is that of an object without its hidden fields, or nil.
func (a *admission) plainTour(object map[string]any) *tour {
	if object == nil {
		return nil
	}
	t := a.start(object, nil)
	t.visitAll(nil)
	return t
}

// isSameError compares the values of two errors only if they are scalars. An object differs by its hidden fields.
func isSameError(a, b *field.Error) bool {
	switch a.BadValue.(type) {
	case string, bool, int64, float64:
		if a.BadValue != b.BadValue {
			return false
		}
	}
	return a.Field == b.Field && a.Type == b.Type && a.Detail == b.Detail
}
