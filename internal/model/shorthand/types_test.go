package shorthand

import (
	"math"
	"math/rand/v2"
	"regexp"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
)

const patternSamples = 2000

func TestTheDurationPatternAdmitsWhatGoWritesAndOnlyWhatItReads(t *testing.T) {
	pattern := regexp.MustCompile(DurationPattern)
	rng := rand.New(rand.NewPCG(1, 1))
	written := []time.Duration{0, 1, 1500, math.MaxInt64, -math.MaxInt64}
	for seed := range patternSamples {
		written = append(written, time.Duration(rng.Int64()>>rng.IntN(63)))
		text := rapid.StringMatching(DurationPattern).Example(seed)
		parsed, err := time.ParseDuration(text)
		if err != nil {
			t.Fatalf("the pattern admits %q: %v", text, err)
		}
		written = append(written, parsed)
	}
	for _, duration := range written {
		if !pattern.MatchString(duration.String()) {
			t.Errorf("the pattern refuses %s", duration)
		}
	}
	for _, text := range []string{"", "-", "2d", "1", "9999999h", "1h ", "2562047h48m"} {
		if pattern.MatchString(text) {
			t.Errorf("the pattern admits %q", text)
		}
	}
}

func TestTheQuantityPatternAdmitsOnlyWhatGoReads(t *testing.T) {
	for seed := range patternSamples {
		text := rapid.StringMatching(QuantityPattern).Example(seed)
		if _, err := resource.ParseQuantity(text); err != nil {
			t.Fatalf("the pattern admits %q: %v", text, err)
		}
	}
	pattern := regexp.MustCompile(QuantityPattern)
	for _, text := range []string{"", "1e2.5", "1e999999999", "1K", "Gi"} {
		if pattern.MatchString(text) {
			t.Errorf("the pattern admits %q", text)
		}
	}
}
