package release

// Feature is a difference between releases. Its value is the first release that has it.
type Feature Release

// Every difference that kindsmith follows, each with its source in k8s.io/apiextensions-apiserver or k8s.io/apiserver.
// CEL's functions are not listed: environment.MustBaseEnvSet knows the release of each library.
const (
	// Ratcheting lets an update keep an invalid value that it does not change (the gate CRDValidationRatcheting).
	Ratcheting Feature = 30
	// OptionalOldSelf is dropped from a rule while that gate is off (dropDisabledFields).
	OptionalOldSelf Feature = 30
	// ComprehensionSize lets a rule iterate over the result of map or filter at a bounded cost
	// (cel-go v0.17.8, checker/cost.go).
	ComprehensionSize Feature = 30
	// SelectableFields are dropped while the gate CustomResourceFieldSelectors is off (dropDisabledFields).
	SelectableFields Feature = 31
	// LibraryEqualityCost gives == on quantities, URLs and IP addresses a bounded cost (library.CostEstimator).
	LibraryEqualityCost Feature = 32
	// StatusRatcheting extends Ratcheting to the status subresource (statusStrategy.ValidateUpdate).
	StatusRatcheting Feature = 33
	// TwoVariableComprehensions are all(i, v, …) and its kin. Their library is of 1.32, so new rules get it in 1.33.
	TwoVariableComprehensions Feature = 33
	// OptionalLists are first(), last() and their kin, which came with a release of cel-go (environment.baseOpts).
	OptionalLists Feature = 33
	// DynSize lets the result of dyn() keep the estimated size of its argument (cel-go v0.23, checker/cost.go).
	DynSize Feature = 33
	// IntOrStringLength makes maxLength lower the estimated size of an int-or-string (common.SchemaDeclType).
	IntOrStringLength Feature = 34
	// NameFormats are k8s-short-name and k8s-long-name (supportedVersionedFormats).
	NameFormats Feature = 34
	// NumberFormats are the ranges of int32 and float (supportedVersionedFormats).
	NumberFormats Feature = 36
	// NameLength estimates metadata.name at 253 characters, and not at a whole request (model.WithTypeAndObjectMeta).
	NameLength Feature = 37
)

// Formats has the OpenAPI formats that older servers ignore.
var Formats = map[string]Feature{
	"k8s-short-name": NameFormats, "k8s-long-name": NameFormats, "int32": NumberFormats, "float": NumberFormats,
}

// Since returns the first release that has the feature.
func (f Feature) Since() Release { return Release(f) }
