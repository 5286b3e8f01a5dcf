package specschema

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// guideBlocks returns the blocks of docs/reference/spec.md that open with a word, such as yaml.
func guideBlocks(t *testing.T, opening string) []string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(repository, "docs", "reference", "spec.md"))
	if err != nil {
		t.Fatal(err)
	}
	var blocks []string
	block := regexp.MustCompile("(?s)```" + opening + "\n(.*?)```")
	for _, match := range block.FindAllStringSubmatch(yamldoc.Decode(page), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("the guide has no %s block", opening)
	}
	return blocks
}

func TestGuideExamplesLoad(t *testing.T) {
	const header = "kindsmith: v1\ngroup: database.example.com\nversion: v1\n"
	schema := compileSchema(t)
	for _, text := range guideBlocks(t, "yaml") {
		if !strings.HasPrefix(text, "kindsmith:") {
			text = header + text
		}
		// A kind that uses the example's types takes them to the server's validation.
		user := "---\n" + header + "kinds:\n  Holder:\n    storage: true\n    properties:\n      unused: string\n"
		for _, name := range parse(t, text)[0].Get("types").Keys() {
			if parse(t, text)[0].Get("group") != nil {
				user += "      " + name + ": {type: " + name + ", required: true}\n"
			}
		}
		files := input.Memory{"kindsmith.yaml": []byte(text + user), filepath.Join("apis", "more.yaml"): []byte(header)}
		loaded, err := compile.Load("kindsmith.yaml", compile.Options{Files: files})
		if err != nil {
			t.Fatal(err)
		}
		if findings := loaded.Report(); len(findings) > 0 {
			t.Errorf("%s\n%s", text, diag.Text(findings, false))
		}
		for _, document := range parse(t, text) {
			if err := schema.Validate(document.JSON()); err != nil {
				t.Errorf("%s\n%v", text, err)
			}
		}
	}
}

func TestGuideShowsTheShorthandsAsTheyAre(t *testing.T) {
	shown := parse(t, guideBlocks(t, "yaml shorthands")[0])[0]
	for _, name := range []string{"duration", "quantity", "intOrString"} {
		if want := shorthand.Keywords(name); !jsonval.Equal(shown.Get(name).JSON(), want) {
			t.Errorf("%s is now %s", name, jsonval.Text(want))
		}
	}
}
