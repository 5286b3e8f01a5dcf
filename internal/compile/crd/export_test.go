package crd

// For the test in package crd_test, which may import what loads a spec.
var (
	WithoutRepeats = withoutRepeats
	IsAccepted     = isAccepted
)
