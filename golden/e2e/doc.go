// Package e2e holds the tests that need a real API server. They are one package because linking the server is slow.
package e2e
