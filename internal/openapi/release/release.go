// Package release takes a release of Kubernetes, and gives what its API server does with a CRD, where releases differ.
package release

import (
	"fmt"
	"regexp"
	"strconv"
)

// Release is the N of Kubernetes 1.N. The zero value stands for a spec without a target, and behaves as BuiltIn.
type Release int

const (
	// Oldest is the first release in which CEL rules are generally available.
	Oldest Release = 29
	// BuiltIn is the release whose code kindsmith links.
	BuiltIn Release = 37
	// Default is the target of a new spec.
	Default Release = 30
)

var syntax = regexp.MustCompile(`^v?1\.([1-9][0-9]{0,3})(\.[0-9]+)?$`)

// Parse reads a release such as 1.30, v1.30 or 1.30.4.
func Parse(text string) (Release, error) {
	match := syntax.FindStringSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("%q is not a release of Kubernetes", text)
	}
	minor, _ := strconv.Atoi(match[1]) // It has at most four digits.
	switch r := Release(minor); {
	case r < Oldest:
		return 0, fmt.Errorf("%s is older than the releases that kindsmith knows", r)
	case r > BuiltIn:
		return 0, fmt.Errorf("%s is newer than the releases that kindsmith knows", r)
	default:
		return r, nil
	}
}

func (r Release) String() string { return fmt.Sprintf("1.%d", int(r.orBuiltIn())) }

// IsOld reports whether r is before BuiltIn.
func (r Release) IsOld() bool { return r.orBuiltIn() < BuiltIn }

// Has reports whether a server of this release has a feature, with its feature gates at their defaults.
func (r Release) Has(feature Feature) bool { return r.orBuiltIn() >= Release(feature) }

func (r Release) orBuiltIn() Release {
	if r == 0 {
		return BuiltIn
	}
	return r
}
