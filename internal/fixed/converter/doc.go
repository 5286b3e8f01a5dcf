// Package converter converts objects between the versions of a kind.
package converter
