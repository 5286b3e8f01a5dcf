// Package promises holds the property tests of generated code, over the example specs and seeded random ones:
// it compiles and vets, objects pass through it unchanged, it defaults as the server does, it is the same every time,
// and controller-gen builds equal CRDs from it. That a real server installs those CRDs is tested in the golden module.
package promises
