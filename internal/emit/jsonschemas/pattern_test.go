package jsonschemas

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func TestPortable(t *testing.T) {
	for pattern, want := range map[string]string{
		`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`: `^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`,
		`^\d{1,3}(?:\.\d+)?$`:             `^\d{1,3}(?:\.\d+)?$`,
		`^[[:alnum:]]+$`:                  `^[0-9A-Za-z]+$`,
		`^(?i)(on|y)?$`:                   `^([Oo][Nn]|[Yy])?$`,
		`\Aa\-.\z`:                        `^a-[^\n]$`,
		`(?m)^a$`:                         ``,
	} {
		if got, _ := portable(pattern); got != want {
			t.Errorf("%s becomes %s, and not %s", pattern, got, want)
		}
	}
}

// patternCase is a pattern as a JSON Schema has it, with what the server says of some texts.
type patternCase struct {
	Original, Pattern string
	Matches           map[string]bool
}

func randomPatterns() (cases []patternCase) {
	parts := strings.Fields(`a k B é 😀 - _ . ^ $ | ( ( ) ) (?: (?i) (?i: (?s) (?U) (?P<n> * + ? *? {2} {1,} {0,2}
		{,2} {01} { } ] [ [^ [a-k] [^a] []a] [\w-.] [a-c-k] [--a] [[:alpha:]] [[:^digit:]] [\s\d] \s \S \d \W \b \B
		\A \z \pL \P{Lu} \p{C} \- \_ \" \/ \. \x41 \x{1F600} \101 \Qa.\E \n \v \a \\`)
	letters := []rune("aakKKBbé😀-_.1 \n\r\v\u00a0\u2028{}]\\A")
	rng := rand.New(rand.NewPCG(1, 2))
	for len(cases) < 3000 {
		var pattern strings.Builder
		for range 1 + rng.IntN(5) {
			pattern.WriteString(parts[rng.IntN(len(parts))])
		}
		original, err := regexp.Compile(pattern.String())
		if err != nil {
			continue
		}
		c := patternCase{Original: pattern.String(), Matches: map[string]bool{}}
		c.Pattern, _ = portable(c.Original)
		for range 30 {
			text := make([]rune, rng.IntN(4))
			for i := range text {
				text[i] = letters[rng.IntN(len(letters))]
			}
			c.Matches[string(text)] = original.MatchString(string(text))
		}
		cases = append(cases, c)
	}
	return cases
}

func TestPatternsMeanTheSameInGo(t *testing.T) {
	for _, c := range randomPatterns() {
		pattern, err := regexp.Compile(c.Pattern)
		if err != nil {
			t.Fatalf("%s becomes %.80s: %v", c.Original, c.Pattern, err)
		}
		for text, want := range c.Matches {
			if pattern.MatchString(text) != want {
				t.Errorf("%s and %.80s disagree on %q", c.Original, c.Pattern, text)
			}
		}
	}
}

func TestPatternsMeanTheSameInJavaScript(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("needs Node.js")
	}
	// V8 also tries \B between the halves of a surrogate pair, which the standard does not allow.
	const script = `const wrong = [];
		for (const c of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
			const pattern = new RegExp(c.Pattern, "u");
			for (const [text, want] of Object.entries(c.Matches)) {
				const isInPair = c.Pattern.includes("\\B") && text.includes("😀");
				if (pattern.test(text) !== want && !isInPair) wrong.push(c.Original + " on " + JSON.stringify(text));
			}
		}
		console.log(JSON.stringify(wrong));`
	node := exec.CommandContext(t.Context(), "node", "--eval", script)
	node.Stdin, node.Stderr = strings.NewReader(jsonval.Text(randomPatterns())), t.Output()
	out, err := node.Output()
	var wrong []string
	if err != nil || json.Unmarshal(out, &wrong) != nil || len(wrong) > 0 {
		t.Errorf("JavaScript disagrees (%v): %.2000s", err, out)
	}
}
