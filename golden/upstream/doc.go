// Package upstream tests that Kubernetes' own generators run on kindsmith's output unchanged.
package upstream
