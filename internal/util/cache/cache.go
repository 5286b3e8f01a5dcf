// Package cache keeps the results of slow work on disk, from one run of kindsmith to the next.
//
// An entry is found only by the build of kindsmith that stored it, and only if its checksum holds. So processes can
// share the cache without locks, and the package reports no errors: where the cache is missing, read-only or damaged,
// the caller does the work again.
//
// The go command's cache, which go-internal exports, is not used because it starts by making 256 directories. That
// adds a third to the run of a small spec on a fresh CI machine.
package cache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"
)

// Entry is the place of one result. The zero value, which stands for a run without a cache, holds nothing.
type Entry struct{ dir, name string }

// For returns the entry of a result. The inputs must name the work, and hold all that its result depends on.
func For(inputs ...string) Entry {
	dir := directory()
	if dir == "" || buildID() == "" {
		return Entry{}
	}
	sum := sha256.New()
	for _, input := range append([]string{buildID()}, inputs...) {
		fmt.Fprintf(sum, "%d:%s", len(input), input)
	}
	return Entry{dir, fmt.Sprintf("%x.entry", sum.Sum(nil))}
}

// directory returns "" if there is no cache. A test has none unless it names one, so that it leaves nothing behind.
func directory() string {
	if dir := os.Getenv("KINDSMITH_CACHE"); dir == "off" {
		return ""
	} else if dir != "" {
		return dir
	}
	base, err := os.UserCacheDir()
	if err != nil || testing.Testing() {
		return ""
	}
	return filepath.Join(base, "kindsmith")
}

// Get returns what Put stored.
func (e Entry) Get() (data []byte, found bool) {
	file, err := os.ReadFile(e.path())
	if err != nil || len(file) < sha256.Size {
		return nil, false
	}
	checksum, data := file[:sha256.Size], file[sha256.Size:]
	if !bytes.Equal(checksum, e.checksum(data)) {
		return nil, false
	}
	_ = os.Chtimes(e.path(), time.Time{}, time.Now()) // This keeps the entry from being trimmed.
	return data, true
}

// Put stores data, if it can.
func (e Entry) Put(data []byte) {
	if e.dir != "" && os.MkdirAll(e.dir, 0o755) == nil {
		_ = os.WriteFile(e.path(), slices.Concat(e.checksum(data), data), 0o644)
		trim(e.dir)
	}
}

// Do returns the stored result, or else does the work and stores its result. An error is not stored.
func (e Entry) Do(work func() ([]byte, error)) ([]byte, error) {
	if data, found := e.Get(); found {
		return data, nil
	}
	data, err := work()
	if err == nil {
		e.Put(data)
	}
	return data, err
}

func (e Entry) path() string { return filepath.Join(e.dir, e.name) }

// checksum covers the name too, so that one entry's file cannot pass for another's.
func (e Entry) checksum(data []byte) []byte {
	sum := sha256.Sum256(slices.Concat([]byte(e.name), data))
	return sum[:]
}

const (
	day = 24 * time.Hour
	// lifetime is how long an entry stays after its last use.
	lifetime = 7 * day
	// trimStamp is an empty file that is as old as the last trim.
	trimStamp = "kindsmith-trimmed"
)

// entryName tells entries from the other files that a directory of the user's choice may hold.
var entryName = regexp.MustCompile(`^[0-9a-f]{64}\.entry$`)

// trim removes the entries that are past their lifetime. It looks at most once a day.
func trim(dir string) {
	stamp := filepath.Join(dir, trimStamp)
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < day {
		return
	}
	if os.WriteFile(stamp, nil, 0o644) != nil {
		return
	}
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		info, err := file.Info()
		if err == nil && entryName.MatchString(file.Name()) && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
