package emit

import (
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
)

// RenderShared renders a shared Go file with the templates of this spec. A clash with a name in the user's files is
// reported at pos.
func (w Wanted) RenderShared(job gofile.Job, pos diag.Pos, diags *diag.List) []byte {
	files := w.Templates.RenderBesideUserCode(w.Dir, []gofile.Job{job}, func(string) diag.Pos { return pos }, diags)
	if len(files) == 0 {
		return nil
	}
	return files[0].Content
}
