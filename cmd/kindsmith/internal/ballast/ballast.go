// Package ballast makes garbage collections rare in a short run. Its block is never touched, and so takes no
// physical memory.
//
// debug.SetGCPercent would come too late: the libraries' initializers alone cause four collections.
// A package that imports nothing is initialized before them.
package ballast

// Block counts as live heap, so the collector lets that much more garbage gather between its cycles.
var Block = make([]byte, 64<<20)
