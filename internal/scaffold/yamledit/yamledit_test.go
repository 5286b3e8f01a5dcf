package yamledit

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// values are ways to write what follows a key. NAME stands for a word that is new each time.
var values = []string{
	" plain", " 1.10  # NAME", " yes", ` "quoted # text"  # NAME`, " it's  # NAME", "", " ~  # NAME", " {}", " []",
	" |\n  # text\n\n  more", " |+  # NAME\n  kept\n", " >-\n  folded\n  text", " two\n  lines",
	" {a: 1, b: {c: 'd'}}  # NAME", " {\n  # NAME\n  a: 1,  # NAME\n  b: 2\n  }", " [a, b]  # NAME",
	"\n- a  # NAME\n# NAME\n- b: 1\n  c: 2", " &shared {a: 1}", " &shared  # NAME\n  a: 2", " *shared  # NAME",
	"\n  <<: *shared  # NAME\n  b: 2",
}

func randomMapping(rng *rand.Rand, depth int) string {
	var text strings.Builder
	for i := range 1 + rng.IntN(4) {
		text.WriteString([]string{"", "", "\n", "# NAME\n", "\n# NAME\n"}[rng.IntN(5)])
		if fmt.Fprintf(&text, "key%d:", i); depth > 0 && rng.IntN(2) == 0 {
			inner := slices.Collect(strings.Lines(randomMapping(rng, depth-1)))
			text.WriteString("  # NAME\n" + strings.Join(shift(inner, 2+rng.IntN(3)), ""))
		} else {
			text.WriteString(values[rng.IntN(len(values))] + "\n")
		}
	}
	return text.String()
}

// change adds, replaces or deletes one entry somewhere in a mapping, or an item of a list.
func change(rng *rand.Rand, node *yamldoc.Node) {
	news := []any{"text", "two\nlines\n", int64(1), nil, []any{"x"}, jsonval.Object{"x": jsonval.Object{"y": true}}}
	value, at := yamldoc.FromJSON(news[rng.IntN(len(news))]), rng.IntN(len(node.Pairs)+1)
	switch {
	case len(node.Items) > 0:
		node.Items[rng.IntN(len(node.Items))] = value
	case at == len(node.Pairs) || rng.IntN(4) == 0:
		node.Pairs = slices.Insert(node.Pairs, at, yamldoc.Pair{Key: "new", Value: value})
	case len(node.Pairs[at].Value.Pairs)+len(node.Pairs[at].Value.Items) > 0 && rng.IntN(4) > 0:
		change(rng, node.Pairs[at].Value)
	case rng.IntN(2) == 0:
		node.Pairs[at].Value = value
	default:
		node.Delete(node.Pairs[at].Key)
	}
}

func TestAChangeKeepsEveryCommentAndTheOtherEntries(t *testing.T) {
	comment := regexp.MustCompile(`# name\d+\n`)
	for seed := range uint64(1500) {
		rng, names := rand.New(rand.NewPCG(seed, 0)), 0
		text := "first: &shared {a: 0}\n" + randomMapping(rng, 2) + "---\n" + randomMapping(rng, 1)
		text = regexp.MustCompile("NAME").ReplaceAllStringFunc(text, func(string) string {
			names++
			return fmt.Sprint("name", names)
		})
		file, err := Parse("file", []byte(text))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		if got, err := file.Bytes(); string(got) != text || file.Changed() {
			t.Fatalf("seed %d: without a change, got\n%s\nfrom\n%s\n%v", seed, got, text, err)
		}
		d := file.Documents[rng.IntN(2)]
		change(rng, d.Node)
		data, err := file.Bytes()
		got := string(data)
		written, _ := parse("file", data)
		if err != nil || !jsonval.Equal(written[slices.Index(file.Documents, d)].JSON(), d.Node.JSON()) {
			t.Fatalf("seed %d: got\n%s\nfrom\n%s\nwant %s: %v", seed, got, text, jsonval.Text(d.Node), err)
		}
		kept := comment.FindAllString(text, -1)
		for _, e := range d.root.children {
			// An alias and a block scalar that keeps its empty lines depend on what stands around them.
			lines := strings.Join(e.text, "")
			if same(e.value, d.Node.Get(e.key)) && !strings.ContainsAny(lines, "*+") {
				kept = append(kept, strings.TrimLeft(strings.Join(e.above, ""), "\n")+lines)
			}
		}
		for _, lines := range kept {
			if !strings.Contains(got, lines) {
				t.Fatalf("seed %d: %q is gone in\n%s\nfrom\n%s", seed, lines, got, text)
			}
		}
	}
}

func TestDeletedEntriesLeaveOneEmptyLineBetweenTheOthers(t *testing.T) {
	file, err := Parse("file", []byte("m:\n  a: 1\n\n  b: 2\n\n  c: 3\n\n  d: 4\n  e: 5\n\n  f: 6\n\nn: 7\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"a", "c", "d", "f"} {
		file.Documents[0].Node.Get("m").Delete(key)
	}
	const want = "m:\n  b: 2\n\n  e: 5\n\nn: 7\n"
	if got, err := file.Bytes(); string(got) != want {
		t.Errorf("got %q, want %q: %v", got, want, err)
	}
}

func TestTheTopOfAFileOutlastsItsFirstDocument(t *testing.T) {
	const top = "# yaml-language-server: $schema=s.json\n"
	file, err := Parse("file", []byte("--- # Licence.\n"+top+"a: 1\n...\n--- # Second.\n"+top+"b: 2\n"))
	if err != nil {
		t.Fatal(err)
	}
	file.Documents[0].Node = nil
	const want = "--- # Licence.\n" + top + "# Second.\nb: 2\n"
	if got, err := file.Bytes(); string(got) != want {
		t.Errorf("got %q, want %q: %v", got, want, err)
	}
}
