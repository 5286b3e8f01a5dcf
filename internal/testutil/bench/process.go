//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// sample is the cost of one process. Memory is the peak of the largest process in its tree.
type sample struct {
	wall      time.Duration
	mebibytes float64
}

func (s sample) String() string {
	return fmt.Sprintf("%d ms, %.0f MiB", s.wall.Milliseconds(), s.mebibytes)
}

func measure(dir, program string, args ...string) (sample, error) {
	command := exec.Command(program, args...)
	command.Dir = dir
	start := time.Now()
	out, err := command.CombinedOutput()
	result := sample{wall: time.Since(start)}
	if err != nil {
		return result, fmt.Errorf("%s: %w\n%s", command, err, out)
	}
	if usage, ok := command.ProcessState.SysUsage().(*syscall.Rusage); ok {
		result.mebibytes = float64(usage.Maxrss) / (1 << 10)
	}
	if runtime.GOOS == "darwin" {
		// There the peak is in bytes.
		result.mebibytes /= 1 << 10
	}
	return result, nil
}

func median(samples []sample) sample {
	middle := len(samples) / 2
	byWall := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
	byMemory := slices.SortedFunc(slices.Values(samples), func(a, b sample) int {
		return cmp.Compare(a.mebibytes, b.mebibytes)
	})
	return sample{byWall[middle].wall, byMemory[middle].mebibytes}
}
