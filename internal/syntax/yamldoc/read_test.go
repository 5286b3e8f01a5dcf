package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// read returns the documents as JSON, one on a line, and the diagnostics as text.
func read(text string, dialect Dialect) (documents, problems string) {
	var diags diag.List
	nodes, _ := Parse("f", []byte(text), dialect, diag.Sources{}, &diags)
	var lines []string
	for _, node := range nodes {
		lines = append(lines, jsonval.Text(node))
	}
	return strings.Join(lines, "\n"), diag.Text(diags.Sorted(), false)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "a: größe 😀\nb: |\n  one\n  two\n---\nc: [1]\n"
	const want = `{"a":"größe 😀","b":"one\ntwo\n"}` + "\n" + `{"c":[1]}`
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"BOM":              "\ufeff" + clean,
		"BOM after cat":    "\ufeff" + strings.Replace(clean, "---\n", "\ufeff---\n\ufeff", 1),
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":         utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE, no BOM": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE, no BOM": utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"no last newline":  strings.TrimSpace(clean),
		"trailing spaces":  "a: größe 😀  \nb: | \n  one\n  two\n--- \nc: [1] \t\n  \n",
		"empty documents":  "---\n# nothing\n---\n" + clean + "---\n...\n---\nnull\n",
		"JSON": "\ufeff{\r\n\t\"a\": \"gr\\u00f6ße \\ud83d\\ude00\", " +
			"\"b\": \"one\\ntwo\\n\"}\r\n{\"c\": [1]}",
	} {
		if got, problems := read(text, Spec); got != want || problems != "" {
			t.Errorf("%s: got %s\n%s", name, got, problems)
		}
	}
}

func TestValues(t *testing.T) {
	for _, test := range []struct {
		dialect    Dialect
		text, want string
	}{
		{Spec, "[on, off, y, 'true', true, ~, 2001-01-01, .nan, =]",
			`["on","off","y","true",true,null,"2001-01-01",".nan","="]`},
		{Manifest, "[on, off, y, 'on']", `[true,false,true,"on"]`},
		{Spec, "{on: 1, 010: 2}", `{"on":1,"010":2}`},
		{Manifest, "{on: 1, 010: 2}", `{"true":1,"8":2}`},
		{Spec, "- 9223372036854775807\n- -9007199254740993\n- 1.5", `[9223372036854775807,-9007199254740993,1.5]`},
		{Spec, "[9223372036854775807, 1e999]", `[9223372036854775807,"1e999"]`},
		{Spec, "a: &a {x: 1, y: 1}\nb: {<<: [*a, {x: 3, z: 3}], y: 2}", `{"a":{"x":1,"y":1},"b":{"x":1,"z":3,"y":2}}`},
		{Spec, "a: &a [1]\n---\nb: *a", "{\"a\":[1]}\n{\"b\":[1]}"},
		{Spec, "a: |\n  ---\n  text\n", `{"a":"---\ntext\n"}`},
	} {
		if got, problems := read(test.text, test.dialect); got != test.want || problems != "" {
			t.Errorf("%s: got %s, want %s\n%s", test.text, got, test.want, problems)
		}
	}
}

func TestPositionsAndSourceText(t *testing.T) {
	for _, text := range []string{"ä:\n  {\"ö\": [1, 1.10]}", "{\"ä\":\n  {\"ö\": [1, 1.10]}}"} {
		nodes, _ := Parse("f", []byte(text), Spec, diag.Sources{}, new(diag.List))
		item := nodes[0].Get("ä", "ö").Items[1]
		if item.Pos.String() != "f:2:13" || item.Text != "1.10" || nodes[0].End() != item.Pos {
			t.Errorf("%s: got %q at %s, and the end at %s", text, item.Text, item.Pos, nodes[0].End())
		}
	}
}

func TestProblemsNameTheirPlaceAndCause(t *testing.T) {
	for _, test := range []struct{ text, place, cause string }{
		{"a:\n  b: 1\n\tc: 2\n", "f:3:1", "indented with a tab"},
		{"a:\n\tb: 1\n", "f:2:1", "indented with a tab"},
		{"a:\n  b: 1\n  c: []string\n", "f:3:6", "list<string>"},
		{"a:\n  b: {type: []string}\n", "f:2:13", "list<string>"},
		{"a:\n  b: *Backup\n", "f:2:6", "no * for a pointer"},
		{"a:\n  b: 1\n c: 2\n", "f:3:2", "check the indentation"},
		{"a: 1\nb: note: this\n", "f:2:1", "quote text"},
		{"a:\n  b: 1\n\u00a0\u00a0c: 2\n  d: 3\n", "f:3:1", "no-break space"},
		{"a:\n\u00a0\u00a0b: 1\n", "f:2:1", "no-break space"},
		{"a:\u00a01\nb: 2\n", "f:1:1", "no-break space"},
		{"a: 1\nb:\u00a02\nc: 3\n", "f:2:1", "no-break space"},
		{"```yaml\na: 1\n```\n", "f:1:1", "Markdown"},
		{"a: 1\nb: gr\xf6\xdfe\n", "f:2:6", "save it as UTF-8"},
		{"a: 1\nb: 2\na: 3\n", "f:3:1", "already set on line 1"},
		{`{"a": 1, "a": 2}`, "f:1:10", "duplicate key"},
		{"a: &a [*a]\n", "f:1:8", "inside its own anchor"},
		{"a: {<<: 1}\n", "f:1:9", "merges mappings"},
		{"a: {{ .Values.x }}\n", "f:1:5", "a key must be text"},
		{"a: !self.x\n", "f:1:4", "quote text that starts with !"},
	} {
		_, problems := read(test.text, Spec)
		if !strings.HasPrefix(problems, test.place+": error") || !strings.Contains(problems, test.cause) {
			t.Errorf("%q: want %q at %s, got:\n%s", test.text, test.cause, test.place, problems)
		}
	}
}

// doubling has aliases that double a value the given number of times.
func doubling(value, repeat string, times int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "a0: &a0 %s\n", value)
	for i := range times {
		fmt.Fprintf(&text, "a%d: &a%[1]d %s\n", i+1, strings.ReplaceAll(repeat, "*", fmt.Sprintf("*a%d", i)))
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, test := range map[string]struct{ text, limit string }{
		"file size":       {strings.Repeat("#", MaxFileSize+1), "file size limit"},
		"JSON depth":      {nested(MaxDepth + 2), "nesting limit"},
		"YAML depth":      {"a: " + nested(MaxDepth+2), "nesting limit"},
		"50,000 deep":     {nested(50_000), "nesting limit"},
		"block depth":     {strings.Repeat("- ", 50_000) + "x", "nesting limit"},
		"depth by alias":  {doubling("x", "[*]", MaxDepth+1), "nesting limit"},
		"doubled aliases": {doubling("x", "[*, *]", 40), "expansion limit"},
		"doubled merges":  {doubling("{k: v}", "{l: {<<: *}, r: {<<: *}}", 40), "expansion limit"},
		"doubled text":    {doubling(strings.Repeat("x", 1<<20), "[*, *]", 8), "expansion limit"},
		"many values":     {"a: [" + strings.Repeat("1,", MaxValues) + "]", "expansion limit"},
	} {
		documents, problems := read(test.text, Spec)
		if documents != "" || !strings.Contains(problems, test.limit) || strings.Count(problems, "error:") != 1 {
			t.Errorf("%s: want one error that names the %s, got:\n%s", name, test.limit, problems)
		}
	}
	if _, problems := read("a: "+nested(MaxDepth), Spec); problems != "" {
		t.Errorf("at the limit: %s", problems)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a: &a {b: [1, 2.5]}\nc: {<<: *a}\n---\nd: |\n  x\n", `{"a": [null, "\ud83d"]} 1`,
		"\xff\xfea\x00", "a:\n\tb", "a: 1\u2028b: [", "? !!binary aGk=\n: x",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var diags diag.List
		sources := diag.Sources{}
		nodes, complete := Parse("f", data, Spec, sources, &diags)
		if !complete && diags.Errors() == 0 {
			t.Error("gave up without an error")
		}
		diag.Text(sources.Quote(diags.Sorted()), false)
		for _, node := range nodes {
			jsonval.Text(node.JSON())
		}
	})
}
