// Package compat tests today's kindsmith against the Go API, the specs and the templates of earlier releases,
// which are stored in testdata. README.md says how to add a release.
package compat
