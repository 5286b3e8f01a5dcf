package values

import (
	"math"
	"math/rand/v2"
	"regexp"
	"testing"

	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		pattern   string
		minLength int
		plainest  string
	}{
		{`^[0-9]+Gi$`, 0, "1Gi"},
		{`^[0-9]+Gi$`, 5, "111Gi"},
		{`^[a-z]([-a-z]*[a-z])?$`, 6, "aaaaaa"},
		{`^(?i)(GET|PUT) /\S*$`, 0, "get /"},
		{`^\d{3}(-\d{2}){1,2}$`, 9, "111-11-11"},
		{`^(a*)*$`, 0, ""},
		{`^[α-ω]{2}$`, 0, "αα"},
	} {
		if got, _ := Matching(c.pattern, c.minLength, nil); got != c.plainest {
			t.Errorf("%s gives %q, want %q", c.pattern, got, c.plainest)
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

func TestFormatsAreTheServers(t *testing.T) {
	for format, texts := range formats {
		for _, text := range texts {
			if !strfmt.Default.Validates(format, text) {
				t.Errorf("%q is not a valid %s", text, format)
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	type o = jsonval.Object
	for _, c := range []struct{ got, want any }{
		{Integer(o{"format": "int32"}, math.MaxInt64), int64(math.MaxInt32)},
		{Integer(o{"minimum": int64(5), "exclusiveMinimum": true}, 1), int64(6)},
		{Integer(o{"maximum": -2.5}, 1), int64(-3)},
		{Integer(o{"multipleOf": int64(8)}, 1), int64(8)},
		{Integer(o{"multipleOf": int64(8), "maximum": int64(20)}, 99), int64(16)},
		{Integer(o{"multipleOf": int64(10)}, math.MaxInt64), int64(math.MaxInt64 - 7)},
		{Number(o{"minimum": int64(0), "maximum": int64(1), "exclusiveMaximum": true}, 1), 0.5},
		{Number(o{"multipleOf": 0.25, "minimum": 1.1}, 1), 1.25},
		{Number(o{}, 2), int64(2)},
	} {
		if c.got != c.want {
			t.Errorf("got %#v, want %#v", c.got, c.want)
		}
	}
}
