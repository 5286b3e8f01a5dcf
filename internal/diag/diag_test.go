package diag

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTextQuotesTheLineAndPointsAtTheColumn(t *testing.T) {
	var list List
	list.Warnf(Pos{"b.yaml", 0, 0}, CRDSize, "large")
	list.Errorf(Pos{"a.yaml", 2, 6}, UnknownKey, "unknown key").WithHint("one\ntwo")
	list.Errorf(Pos{"a.yaml", 2, 6}, UnknownKey, "unknown key").WithHint("the same, from another version")
	got := Text(Sources{"a.yaml": "x:\n  ä: {b: 1}  \n"}.Quote(list.Sorted()), false)
	want := `a.yaml:2:6: error: unknown key [unknown-key]
    2 |   ä: {b: 1}
      |      ^
  hint: one
        two
b.yaml: warning: large [crd-size]
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if coloured := Text(list.Sorted(), true); !strings.Contains(coloured, "\x1b[1;31merror:\x1b[0m") {
		t.Errorf("no colour in %q", coloured)
	}
}

func TestTextCutsALongLineAroundTheColumn(t *testing.T) {
	source := strings.Repeat("é", 5000) + "X" + strings.Repeat("b", 5000)
	lines := strings.Split(Text([]Diagnostic{{Pos: Pos{"f", 1, 5001}, Severity: Error, Source: source}}, false), "\n")
	quoted := []rune(lines[1])
	if caret := strings.Index(lines[2], "^"); len(quoted) > 2*excerptWidth || quoted[caret] != 'X' {
		t.Errorf("got:\n%s\n%s", lines[1], lines[2])
	}
}

var hostile = Diagnostic{
	Pos: Pos{"a,b:c\n.yaml", 3, 4}, Severity: Error, Code: Syntax,
	Message: "100%\n::error::x\x1b[2J", Hint: "<one>\r\ntwo", Source: "\x1b[31m",
}

func TestUsersTextStaysText(t *testing.T) {
	if text := Text([]Diagnostic{hostile}, false); strings.ContainsAny(text, "\x1b\r") || strings.Contains(text, "\n::") {
		t.Errorf("text: %q", text)
	}

	want := "::error file=a%2Cb%3Ac%0A.yaml,line=3,col=4,title=yaml-syntax::" +
		"100%25%0A::error::x\x1b[2J [yaml-syntax]%0A<one>%0D%0Atwo\n"
	if got := GitHub([]Diagnostic{hostile}); got != want {
		t.Errorf("github: got %q, want %q", got, want)
	}

	text, err := JSON([]Diagnostic{hostile})
	var records []map[string]any
	if err != nil || json.Unmarshal([]byte(text), &records) != nil {
		t.Fatalf("json: %s, %v", text, err)
	}
	if r := records[0]; r["file"] != hostile.Pos.File || r["line"] != 3.0 || r["message"] != hostile.Message ||
		r["hint"] != hostile.Hint || r["code"] != "yaml-syntax" {
		t.Errorf("json: %s", text)
	}
}

func TestClosest(t *testing.T) {
	candidates := []string{"maxLength", "minLength", "type", "types", "properties"}
	for word, want := range map[string]string{
		"maxlenght": "maxLength", "max_length": "maxLength", "TYPE": "type", "tpye": "type", "propertys": "properties",
		"colour": "", "x": "",
	} {
		if got := Closest(word, candidates); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
