// Package compat tests that today's generated conversions restore objects from the annotations that earlier
// releases wrote. internal/testutil/compat/README.md says how to add a release.
package compat
