// Package promises takes the example specs and seeded random ones, and tests what kindsmith promises of the code it
// generates: it compiles and vets, objects pass through it unchanged, it defaults as the server does, it is the same
// every time, and controller-gen builds equal CRDs from it. The golden module installs those CRDs on a real server.
package promises
