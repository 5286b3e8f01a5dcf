package gofile

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/model"
)

func TestImportAliasesStayApart(t *testing.T) {
	file := NewFile(model.Location{ImportPath: "example.com/m/api/v1"}, "taken")
	for _, test := range []struct{ path, alias, want string }{
		{"k8s.io/api/core/v1", "", "corev1"},
		{"k8s.io/api/core/v1", "again", "corev1"},
		{"example.com/other/core/v1", "", "othercorev1"},
		{"k8s.io/apimachinery/pkg/runtime", "", "runtime"},
		{"example.com/m/api/runtime", "runtime", "apiruntime"},
		{"runtime", "", "runtimepkg"},
		{"example.com/m/in", "", "examplemin"},
		{"example.com/x/taken", "", "xtaken"},
		{"example.com/m/string", "", "stringapi"},
		{"example.com/m/Widget", "", "widget"},
		{"example.com/m/go-thing", "", "gothing"},
	} {
		got := file.ImportPackage(model.Location{ImportPath: test.path, Alias: test.alias})
		if got != test.want {
			t.Errorf("%s is imported as %s, want %s", test.path, got, test.want)
		}
	}
}

func TestLocalsHideNothing(t *testing.T) {
	file := NewFile(model.Location{})
	file.Import("example.com/x/item")
	code := file.Code()
	var names []string
	code.Scope(func() { names = append(names, code.Local("entry"), code.Local("entry"), code.Local("item")) })
	names = append(names, code.Local("entry"), file.Import("example.com/x/entry"))
	if got, want := strings.Join(names, " "), "entry entry2 item2 entry xentry"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyUsedImportsAreDeclared(t *testing.T) {
	file := NewFile(model.Location{ImportPath: "example.com/m/a"})
	file.Import("strings")
	file.Import("time")
	got, err := gofmt(file.withImports([]byte("// A package.\npackage a\n// Not strings.Builder.\nvar _, " +
		"_ = time.Second, \"strings.Cut\"\n")))
	if err != nil || !strings.Contains(string(got), `"time"`) || strings.Contains(string(got), `"strings"`) {
		t.Errorf("got %v:\n%s", err, got)
	}
}

func TestATemplatesOwnImportsJoinTheBlock(t *testing.T) {
	file := NewFile(model.Location{ImportPath: "example.com/m/a"})
	file.Import("time")
	got, err := gofmt(file.withImports([]byte("package a\nimport \"os\"\nvar _, _ = time.Second, os.Args\n")))
	if err != nil || !strings.Contains(string(got), "import (\n\t\"os\"\n\t\"time\"\n)") {
		t.Errorf("got %v:\n%s", err, got)
	}
}

func TestGoNeedsItsPackageClause(t *testing.T) {
	if got, err := gofmt([]byte("var a int\n"), false); err == nil {
		t.Errorf("got no error for:\n%s", got)
	}
}

func TestCommentIsInert(t *testing.T) {
	got := Comment("\ngo:generate x\n+build y\n \u00a0+optional\n\na\x00b\uFEFFc\rd \n")
	if want := "// go:generate x\n// \\+build y\n//  \u00a0\\+optional\n//\n// a b c d\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLiteralRefusesWhatGoCannotHold(t *testing.T) {
	duration := &model.Type{Name: "Duration", Opaque: true,
		Package: &model.Package{Location: model.Location{ImportPath: model.MetaV1}}}
	for _, test := range []struct {
		schema *model.Schema
		value  any
		want   string
	}{
		{&model.Schema{Basic: "uint8"}, int64(256), "the Go type uint8 cannot hold 256"},
		{&model.Schema{Basic: "float32"}, 1e39, "the Go type float32 cannot hold 1e+39"},
		{&model.Schema{Shape: model.List, Elem: &model.Schema{Basic: "uint"}}, []any{int64(-1)},
			"the Go type uint cannot hold -1"},
		{&model.Schema{Shape: model.Ref, Type: duration}, "2d", `the Go type metav1.Duration cannot hold "2d"`},
	} {
		literal, err := NewFile(model.Location{}).Literal(test.schema, test.value)
		if err == nil || err.Error() != test.want {
			t.Errorf("got %s and %v, want %q", literal, err, test.want)
		}
	}
}
