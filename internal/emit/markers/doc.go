// Package markers works out the comments from which controller-gen would build the same CRDs as kindsmith. They let a
// user leave kindsmith, and they let other projects use the generated types in CRDs of their own. A marker is a
// comment line that starts with a plus, such as +kubebuilder:validation:Minimum=1.
//
// # Planning
//
// [New] follows controller-gen's way through the Go types. For each type and field, it compares two schemas:
//
//   - the wanted schema, which kindsmith's CRD has (plan.go), and
//   - the built schema, which controller-gen derives from the Go type and from the markers so far (built.go).
//
// For each keyword that the built schema lacks, express.go looks up a marker in the table in keywords.go, and
// values.go prints the marker's value. The keyword then joins the built schema, by controller-gen's rules for merging.
// So a field {type: int32, minimum: 1} gets a marker for its minimum and none for its format, which int32 implies.
// The markers of a kind as a whole, such as its scope and its columns, are in kind.go.
//
// # What no marker can say
//
// Some keywords have no marker, such as oneOf. What still differs after planning is given in two forms:
//
//   - The remainder (remainder.go) is a +kindsmith:spec= marker with the missing keys of the spec. controller-gen
//     ignores that marker, and `kindsmith import go` reads the keys back.
//   - The gaps (patch.go) are the differences between the two CRDs. [Patch] turns them into the JSON patch that
//     `kindsmith eject` leaves for kustomize.
//
// # Testing
//
// The built schema is only a prediction. Package markerstest runs the real controller-gen on the generated code,
// applies the patch, and compares the result with kindsmith's CRD.
package markers
