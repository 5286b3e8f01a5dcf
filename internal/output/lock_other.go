//go:build !unix

package output

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock waits for the user's other runs. Directories cannot be locked here, so all runs share one file.
func lock(Target) (unlock func(), err error) {
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), "kindsmith.lock")).Lock()
}
