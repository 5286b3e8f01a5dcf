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
	wall, cpu time.Duration
	mebibytes float64
}

func (s sample) String() string {
	return fmt.Sprintf("%d ms (CPU %d ms), %.0f MiB", s.wall.Milliseconds(), s.cpu.Milliseconds(), s.mebibytes)
}

// over returns how many times as long s takes as other.
func (s sample) over(other sample) string {
	return fmt.Sprintf("%.2f (CPU %.2f)", s.wall.Seconds()/other.wall.Seconds(), s.cpu.Seconds()/other.cpu.Seconds())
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
	result.cpu = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	if usage, ok := command.ProcessState.SysUsage().(*syscall.Rusage); ok {
		result.mebibytes = float64(usage.Maxrss) / (1 << 10)
	}
	if runtime.GOOS == "darwin" {
		// There the peak is in bytes.
		result.mebibytes /= 1 << 10
	}
	return result, nil
}

// inTurns runs the contenders one after the other, in rounds, so that they meet the same load on the machine.
// It returns the median of each. One more round comes first, to warm the caches of Go and of the system.
func inTurns(rounds int, contenders ...func() (sample, error)) ([]sample, error) {
	samples := make([][]sample, len(contenders))
	for range rounds + 1 {
		for i, contender := range contenders {
			one, err := contender()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], one)
		}
	}
	var medians []sample
	for _, all := range samples {
		medians = append(medians, sample{
			wall:      median(all[1:], func(s sample) time.Duration { return s.wall }),
			cpu:       median(all[1:], func(s sample) time.Duration { return s.cpu }),
			mebibytes: median(all[1:], func(s sample) float64 { return s.mebibytes }),
		})
	}
	return medians, nil
}

func median[T cmp.Ordered](samples []sample, of func(sample) T) T {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return cmp.Compare(of(a), of(b)) })
	return of(sorted[len(sorted)/2])
}
