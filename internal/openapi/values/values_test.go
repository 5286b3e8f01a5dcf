package values

import (
	"math"
	"math/rand/v2"
	"regexp"
	"testing"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/kindsmith/kindsmith/internal/openapi"
)

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		pattern   string
		minLength int
		simplest  string
	}{
		{`^[0-9]+Gi$`, 0, "1Gi"},
		{`^[0-9]+Gi$`, 5, "111Gi"},
		{`^[a-z]([-a-z]*[a-z])?$`, 6, "aaaaaa"},
		{`^(?i)(GET|PUT) /\S*$`, 0, "get /"},
		{`^\d{3}(-\d{2}){1,2}$`, 9, "111-11-11"},
		{`^(a*)*$`, 0, ""},
		{`^[α-ω]{2}$`, 0, "αα"},
	} {
		if got, _ := Matching(c.pattern, c.minLength, nil); got != c.simplest {
			t.Errorf("%s gives %q, want %q", c.pattern, got, c.simplest)
		}
		rng := rand.New(rand.NewPCG(1, 2))
		for range 50 {
			if got, _ := Matching(c.pattern, c.minLength, rng); !regexp.MustCompile(c.pattern).MatchString(got) {
				t.Errorf("%s does not match %q", c.pattern, got)
			}
		}
	}
	if _, ok := Matching(`(?=a)`, 0, nil); ok {
		t.Error("a pattern that does not parse has a value")
	}
}

func TestTheServerAcceptsEachFormatValue(t *testing.T) {
	for format, texts := range formats {
		for _, text := range texts {
			if !strfmt.Default.Validates(format, text) {
				t.Errorf("%q is not a valid %s", text, format)
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	type schema = openapi.Schema
	integer, float := openapi.Int, openapi.Float
	for _, c := range []struct{ got, want any }{
		{Integer(&schema{Format: "int32"}, math.MaxInt64), int64(math.MaxInt32)},
		{Integer(&schema{Minimum: integer(5), ExclusiveMinimum: true}, 1), int64(6)},
		{Integer(&schema{Maximum: float(-2.5)}, 1), int64(-3)},
		{Integer(&schema{MultipleOf: integer(8)}, 1), int64(8)},
		{Integer(&schema{MultipleOf: integer(8), Maximum: integer(20)}, 99), int64(16)},
		{Integer(&schema{MultipleOf: integer(10)}, math.MaxInt64), int64(math.MaxInt64 - 7)},
		{Number(&schema{Minimum: integer(0), Maximum: integer(1), ExclusiveMaximum: true}, 1), 0.5},
		{Number(&schema{MultipleOf: float(0.25), Minimum: float(1.1)}, 1), 1.25},
		{Number(&schema{}, 2), int64(2)},
	} {
		if c.got != c.want {
			t.Errorf("got %#v, want %#v", c.got, c.want)
		}
	}
}
