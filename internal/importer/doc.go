// Package importer holds the two importers, which write a spec for an API that exists already, and what they share.
// It has no code of its own.
//
// # From the input to a plain spec
//
// Each importer reads its input and writes plain spec documents: every version in full, and every CEL rule as the
// input has it.
//
//   - fromcrd reads CRDs. It finds the schemas that repeat and those that are Kubernetes' own, and names them.
//   - fromgo reads kubebuilder-style Go packages, with the help of compile/typereader. It also works out which files
//     the generated ones replace, and saves the hand-written code in them.
//
// # From the plain spec to its files
//
// The documents go into a draft.Draft, which loads them from memory as `generate` will load them from disk. The
// importer first mends what the load reports, such as a clash of Go names or a missing conversion. Draft.Locate leads
// from a diagnostic back to the document and key that caused it, so that the user sees a place in their own input.
//
// Draft.Tidy then makes the spec shorter: it recognises the CEL rules that shorthands stand for, and lets later
// versions extend earlier ones. Each of those edits goes through Draft.Try, which loads the result and takes the edit
// back unless the API is still the same. An edit therefore needs to be right only most of the time.
//
// Last, the importer compares the CRDs of the spec with its input. fromcrd writes nothing if they differ. fromgo
// warns, because the old files may simply be out of date.
//
// # The other packages
//
//   - channel merges two forms of one CRD, such as a standard and an experimental one, into one CRD and a gate.
//   - repository finds what lies around a module's API: the copies of its CRDs, its licence notice, and the commands
//     that run generators. fromgo turns each copy into a set under `output.crd`.
//   - specwrite orders keys, prints documents, splits a large spec into files, and saves them.
package importer
