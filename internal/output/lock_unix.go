//go:build unix

package output

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

// lock waits for other runs that may write to the same directories. It locks directories and not a file,
// so that there is nothing to leave behind or to ignore in git.
func lock(target Target) (unlock func(), err error) {
	var paths []string
	for _, path := range target.Directories {
		dir, err := directoryToLock(target.Locate(path))
		if err != nil {
			return nil, err
		}
		paths = append(paths, dir)
	}
	// With one order for all runs, none waits for another that waits for it.
	slices.Sort(paths)
	var held []*os.File
	for _, path := range slices.Compact(paths) {
		// Where a directory cannot be locked, as on some network drives, each file is still replaced whole.
		if dir, err := os.Open(path); err == nil {
			held = append(held, dir)
			for errors.Is(syscall.Flock(int(dir.Fd()), syscall.LOCK_EX), syscall.EINTR) {
				continue
			}
		}
	}
	return func() {
		for _, dir := range held {
			_ = dir.Close() // A directory's handle holds no data.
		}
	}, nil
}

// directoryToLock returns the directory to lock for an output directory. That is the root of its module,
// because one spec's output directory may lie inside another's.
func directoryToLock(location string) (string, error) {
	d := newDirectory(location, absolute(location))
	if module, err := gomod.Find(d.full); err == nil && module != nil {
		return filepath.EvalSymlinks(module.Dir)
	}
	if err := os.MkdirAll(d.full, 0o777); err != nil {
		return "", d.failure("create", ".", err)
	}
	return filepath.EvalSymlinks(d.full)
}
