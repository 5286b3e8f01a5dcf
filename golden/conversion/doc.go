// Package conversion tests the generated conversions where no API server is needed.
package conversion
