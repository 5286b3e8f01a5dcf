package cache

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"sync"
)

// buildID identifies the code of the running program, or is "" if that cannot be read. A version would not do: a build
// from a changed tree, and a program that links kindsmith through a replace directive, keep theirs when code changes.
var buildID = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	id, err := executableID(path)
	if err != nil {
		return ""
	}
	// The versions come from memory, so they are right even if an upgrade has replaced the file since it was started.
	versions, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("%s %x", id, sha256.Sum256(fmt.Append(nil, versions)))
})

// goBuildID matches what `go tool buildid` prints: hashes of all that went into an executable.
var goBuildID = regexp.MustCompile(`[\w-]{20}(/[\w-]{20}){3}`)

// executableID returns the build ID that the linker writes near the start of a file. An executable that was linked
// without one is hashed whole, which is slower.
func executableID(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 32<<10))
	if id := goBuildID.Find(start); id != nil || err != nil {
		return string(id), err
	}
	sum := sha256.New()
	sum.Write(start)
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
