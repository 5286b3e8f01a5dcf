package naming

import (
	"encoding/json"
	"go/token"
	"reflect"
	"strconv"
	"testing"

	"golang.org/x/mod/module"
)

func check(t *testing.T, name func(string) string, cases map[string]string) {
	t.Helper()
	for input, want := range cases {
		if got := name(input); got != want {
			t.Errorf("%q: got %s, want %s", input, got, want)
		}
	}
}

func TestExported(t *testing.T) {
	check(t, Exported, map[string]string{
		"maxAge": "MaxAge", "max_age": "MaxAge", "tls.config": "TLSConfig", "baseUrl": "BaseURL", "podIPs": "PodIPs",
		"ipv6": "IPv6", "http2": "HTTP2", "type": "Type", "3d": "X3d", "-": "Minus", "-Xmx": "MinusXmx",
		"a.io/b": "AIoB", "größe": "Größe", "名前": "X名前", "$ref": "DollarRef",
	})
	check(t, TypeName, map[string]string{"MySql": "MySql", "postgresql": "Postgresql"})
}

func TestConstant(t *testing.T) {
	check(t, func(value string) string { return Constant("T", value) }, map[string]string{
		"": "TEmpty", "*": "TStar", "<=": "TLessEqual", "5.7": "T5Dot7", "57": "T57", "-1": "TMinus1", "1": "T1",
		"ROUND_ROBIN": "TRoundRobin", "GET": "TGET", "tcp": "TTCP", "€": "TU20AC",
	})
}

func TestPackages(t *testing.T) {
	check(t, GroupPackage, map[string]string{
		"database.example.com": "database", "load-gen.example.com": "loadgen", "go.example.com": "goapi",
		"3scale.net":           "api3scale",
		"internal.example.com": "internalapi", "string.example.com": "stringapi", "com1.example.com": "com1api",
	})
	check(t, Package, map[string]string{"v1beta1": "v1beta1", "my_test": "my_testapi"})
	check(t, Plural, map[string]string{"MySQL": "mysqls", "Policy": "policies", "Ingress": "ingresses"})
}

func FuzzNames(f *testing.F) {
	for _, seed := range []string{"a", "", "_", "9", "ǆ", "ß", "a,b", `a"b`, "a b", "٣", "lpt9", "\xff", "é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if !IsExported(Exported(name)) || !IsExported(Constant("T", name)) {
			t.Errorf("%q gives %q and %q", name, Exported(name), Constant("T", name))
		}
		if pkg := Package(name); !token.IsIdentifier(pkg) || module.CheckImportPath("example.com/"+pkg) != nil {
			t.Errorf("%q gives the package %q", name, pkg)
		}
		if !FitsJSONTag(name) {
			return
		}
		tag := reflect.StructTag("json:" + strconv.Quote(name+","))
		field := reflect.StructField{Name: "F", Type: reflect.TypeFor[int](), Tag: tag}
		text, _ := json.Marshal(reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface())
		var object map[string]int
		if err := json.Unmarshal(text, &object); err != nil || !reflect.DeepEqual(object, map[string]int{name: 0}) {
			t.Errorf("the tag %q encodes as %s", name, text)
		}
	})
}
