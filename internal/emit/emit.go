// Package emit defines what an emitter is: it takes the model and its CRDs, and gives the files of one output.
// Each emitter has a directory here, and a line in the list in package render.
package emit

import (
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// Emitter makes one output.
type Emitter interface {
	// Directories lists where the output goes, relative to the spec. No file may be outside them.
	Directories(api *model.API) []string
	// Files returns the output, or nothing if the spec does not ask for it.
	Files(in Input, diags *diag.List) []output.File
}

// Input is a spec without errors, as emitters read it. They run in parallel, and must not change it.
type Input struct {
	// Dir is the spec's directory.
	Dir string
	API *model.API
	// CRDs has each kind as its users meet it: under the gates of the first set, or under all if it needs more.
	CRDs      []*model.CRD
	Templates *gofile.Templates
	// Eject asks for files that the user will own.
	Eject bool
	// Replacing says that the output is to replace the Go files beside it, so that their names do not clash with it.
	Replacing bool
}

// Sharer is an Emitter with files that several specs may want.
type Sharer interface {
	SharedFiles() []SharedFile
}

// SharedFile is a file that lists what a directory holds. It is rendered from all the specs that want it, so that it
// does not matter which of them is generated last.
type SharedFile struct {
	// Name is the file's base name.
	Name string
	// Paths lists where a spec wants such a file, relative to that spec.
	Paths func(in Input) []string
	// Render returns the content of one file, or nil for none.
	Render func(wanted []Wanted, diags *diag.List) []byte
}

// Wanted is a spec that wants a shared file, with the file's path from that spec.
type Wanted struct {
	Input
	Path string
}
