package yamldoc

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/generator/internal/jsonval"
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
