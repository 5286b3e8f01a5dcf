package yamldoc

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

func TestMarshalQuotesWhatOtherReadersMistake(t *testing.T) {
	for _, text := range []string{"on", "off", "y", "=", "<<", "8.0", "1e3", "012", "1e999", "2001-12-14 21:59:43.10 -5", "1:30", "~"} {
		want := `"` + text + `": "` + text + `"` + "\n"
		if got := string(Marshal(jsonval.Object{text: text})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMarshalKeepsEveryText(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"=", "\n", " ", "\t", "\r", "a", "\x00\x01", `\0\x01"`, "---", "#", ": ", "\u0085", "\u2028", "é"}))
	for seed := range 1000 {
		text := strings.Join(pieces.Example(seed), "")
		want := jsonval.Object{"a": []any{text, "="}, "b": text}
		var got jsonval.Object
		if err := yaml.Unmarshal(Marshal(want), &got); err != nil || !jsonval.Equal(got, want) {
			t.Fatalf("%q came back as %q (%v)", want, got, err)
		}
	}
}

func TestBatchWritesWhatMarshalDoes(t *testing.T) {
	keys := []string{"a", "b", "on", "=", "two words", "two\nlines", strings.Repeat("k", 100), strings.Repeat("k", 200)}
	spliced := 0
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		// Each value is made of earlier ones, so that they are shared at many depths.
		pool := []any{int64(1), "=", "kept\n\n", " indented\nlines", strings.Repeat("a line that folds: ", 9), strings.Repeat("plain words ", 20) + "end", jsonval.Object{}}
		var documents []jsonval.Object
		for range 10 {
			pick := func() any { return pool[len(pool)-1-rng.IntN(len(pool))/(1+rng.IntN(3))] }
			object := jsonval.Object{}
			for range 1 + rng.IntN(3) {
				object[keys[rng.IntN(len(keys))]] = pick()
			}
			pool, documents = append(pool, []any{pick(), pick()}, object), append(documents, object)
		}
		batch := NewBatch(documents)
		spliced += len(batch.shared)
		for _, document := range documents {
			if got, want := string(batch.Marshal(document)), string(Marshal(document)); got != want {
				t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got, want)
			}
		}
	}
	if spliced < 100 {
		t.Errorf("only %d subtrees were shared", spliced)
	}
}
