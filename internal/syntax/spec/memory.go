package spec

import "github.com/kindsmith/kindsmith/internal/syntax/input"

// These have moved to package input.
type (
	Files  = input.FS
	Disk   = input.Disk
	Memory = input.Memory
)
