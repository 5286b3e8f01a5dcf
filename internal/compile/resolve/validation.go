package resolve

import (
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// locateValidation places the validation package and the fake.
func (l *layout) locateValidation(output spec.Block) {
	out := &l.api.Output
	if entry := output.Get("fake"); entry.Node != nil {
		if dir := l.relativePath(entry, ""); dir != "" {
			out.Fake = l.claim(dir, "the fake client", entry.Pos)
		}
	}
	// A later pass may find that the package is needed, so it always has a place.
	entry := output.Get("validation")
	out.Validation, out.ValidationIsStated = out.BesideInstall("validation"), entry.Node != nil
	out.ValidationPos = entry.Pos.Or(output.Get("fake").Pos).Or(l.patternPos)
	if l.api.NeedsValidation() {
		pos := out.ValidationPos
		out.Validation = l.claim(l.relativePath(entry, out.Validation.Dir), "the validation package", pos)
		l.claim(out.Validation.Below(fixed.WritePath).Dir, "the write path", pos)
	}
}
