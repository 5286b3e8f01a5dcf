package reference

import "testing"

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{prose("One\nline.\n\n# Two"), "One line.\n\n\\# Two"},
		{prose("1. first\n2. second"), `1\. first<br>2. second`},
		{prose("---"), `\---`},
		{prose("```\ncode"), "\\`\\`\\` code"},
		{prose("<script>a & b</script>"), "&lt;script&gt;a &amp; b&lt;/script&gt;"},
		{cell("a | b\n\n*c* _d_ e_f"), `a &#124; b<br><br>\*c\* \_d\_ e_f`},
		{cell("![x](y) {{ z }} $a$"), `!\[x\](y) &#123;&#123; z }} &#36;a&#36;`},
		{cell("See https://example.com/_a_/b."), "See <https://example.com/_a_/b>."},
		{code("a <\n  b"), "`a < b`"},
		{code("`a``"), "``` `a`` ```"},
		{code(`^(a|b\|)*$`), `<code>^(a&#124;b\\&#124;)\*&#36;</code>`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
