// Package sample finds objects that the API server accepts for a kind, and values near them that it may refuse.
// The sample files are made of the valid objects, and `kindsmith test --suggest` uses both.
//
// # Nodes
//
// A [Builder] has a node for each position in the kind's schema (node.go). A node finds two values: a minimal one,
// with only what is required, and a full one, with as many fields as the rules allow. The API server's own code
// validates each value, so kindsmith can fail to find a sample but cannot write an invalid one.
//
// # Finding a value
//
// Values are built from the leaves up (build.go). A valid `example` always wins. Otherwise:
//
//   - A scalar takes the first valid proposal, from its default, enum, name, bounds, format or pattern (scalars.go).
//   - A list or an object is put together from the values of its children (lists.go, objects.go).
//   - If a rule refuses that list or object, search.go changes one thing at a time until the server accepts it. The
//     search tries only the names and literals that occur in the rules, which hints.go collects. For the rule
//     self.low < self.high, it starts from {low: 1, high: 1} and ends at {low: 1, high: 2}.
//   - An object with many independent rules is split, and each part is searched alone (parts.go).
//
// The root node adds apiVersion, kind and a name, and is validated as a whole request (root.go). Where no value is
// found, a warning asks for an `example` at the deepest node that failed.
//
// # Places
//
// [Builder.Places] gives objects that have a value at a path. A [Place] offers other values for that path, among which
// the caller looks for one that a constraint refuses (place.go).
package sample
