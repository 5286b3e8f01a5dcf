package yamldoc

import (
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
)

func TestLayoutAndFlow(t *testing.T) {
	const line = `{name: "yes", types: {A: {list: [1, "a,b"]}, B: {text: "one\ntwo"}}}`
	documents, _ := Parse("", []byte(line), Spec, diag.Sources{}, new(diag.List))
	if got := (Layout{}).Flow(documents[0]); got != line {
		t.Errorf("Flow: got %s, want %s", got, line)
	}
	const want = `name: "yes"

types:
  A:
    list:
      - 1
      - a,b

  B:
    text: |-
      one
      two
`
	layout := Layout{Spaced: []string{"types"}, Block: []string{"list"}}
	if got := string(layout.Print(documents...)); got != want {
		t.Errorf("Print: got\n%swant\n%s", got, want)
	}
}
