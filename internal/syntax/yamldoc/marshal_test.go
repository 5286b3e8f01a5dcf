package yamldoc

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func TestMarshalQuotesWhatOtherReadersMistake(t *testing.T) {
	for _, text := range []string{
		"on", "off", "y", "=", "<<", "8.0", "1e3", "012", "1e999", "2001-12-14 21:59:43.10 -5", "1:30", "~",
	} {
		want := `"` + text + `": "` + text + `"` + "\n"
		if got := string(Marshal(jsonval.Object{text: text})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMarshalKeepsEveryText(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"=", "\n", " ", "\t", "\r", "a", "\x00\x01", `\0\x01"`, "---", "#", ": ", "\u0085", "\u2028", "é",
	}))
	for seed := range 1000 {
		text := strings.Join(pieces.Example(seed), "")
		want := jsonval.Object{"a": []any{text, "=", jsonval.Object{text: text}}, "b": text}
		for _, written := range [][]byte{Marshal(want), AsYQ(Marshal(want))} {
			var got jsonval.Object
			if err := yaml.Unmarshal(written, &got); err != nil || !jsonval.Equal(got, want) {
				t.Fatalf("%q came back from %q as %q (%v)", want, written, got, err)
			}
		}
	}
}

func TestAsYQIndentsListsAndFoldsNothing(t *testing.T) {
	long := strings.Repeat("word ", 30) + "end"
	document := jsonval.Object{"a": []any{jsonval.Object{"b": []any{"on", long}, "c": "two\nlines"}}}
	want := "a:\n  - b:\n      - \"on\"\n      - " + long + "\n    c: |-\n      two\n      lines\n"
	if got := string(AsYQ(Marshal(document))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBatchWritesWhatMarshalDoes(t *testing.T) {
	keys := []string{"a", "b", "on", "=", "two words", "two\nlines", strings.Repeat("k", 100), strings.Repeat("k", 200)}
	spliced := 0
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		// Each value is made of earlier ones, so that they are shared at many depths.
		pool := []any{
			int64(1), "=", "kept\n\n", " indented\nlines", strings.Repeat("a line that folds: ", 9),
			strings.Repeat("plain words ", 20) + "end", jsonval.Object{},
		}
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
