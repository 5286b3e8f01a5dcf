package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/openapi/values"
)

// admitted returns random strings that match a pattern.
func admitted(t *testing.T, pattern string) []string {
	t.Helper()
	matcher, rng := regexp.MustCompile(pattern), rand.New(rand.NewPCG(1, 1))
	var all []string
	for i := range 5000 {
		if text, _ := values.Matching(pattern, i%32, rng); matcher.MatchString(text) {
			all = append(all, text)
		}
	}
	if len(all) < 2500 {
		t.Fatalf("only %d strings match %s", len(all), pattern)
	}
	return all
}

func TestQuantitiesKeepTheirValue(t *testing.T) {
	matcher, parts := regexp.MustCompile(quantityPattern), regexp.MustCompile(`^(.*?)([KMGTPE]i|[numkMGTPE])?$`)
	exact := func(text string) *big.Rat {
		match := parts.FindStringSubmatch(text)
		value, _ := new(big.Rat).SetString(match[1])
		unit := resource.MustParse("1" + match[2])
		factor, _ := new(big.Rat).SetString(unit.AsDec().String())
		return value.Mul(value, factor)
	}
	for _, text := range admitted(t, quantityPattern) {
		quantity, err := resource.ParseQuantity(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if written := quantity.String(); exact(text).Cmp(exact(written)) != 0 || !matcher.MatchString(written) {
			t.Fatalf("Go writes %s as %s, which is another value or is not admitted", text, written)
		}
	}
	for text, want := range map[string]bool{
		"500m": true, "1.5Gi": true, "1e3": true, "0": true, "0.001": true, "100Mi": true, "1073741824": true,
		"1000E": false, "1e2.5": false, "8Ei": false, "0.1n": false, "": false,
	} {
		if matcher.MatchString(text) != want {
			t.Errorf("%q: admitted is %v", text, !want)
		}
	}
}

func TestDurationsAreDecodedAndAdmittedAgain(t *testing.T) {
	matcher := regexp.MustCompile(durationPattern)
	for _, text := range admitted(t, durationPattern) {
		if duration, err := time.ParseDuration(text); err != nil || !matcher.MatchString(duration.String()) {
			t.Fatalf("%s gives %s and %v", text, duration, err)
		}
	}
}

func TestTimesAreDecodedAndAdmittedAgain(t *testing.T) {
	for pattern, goType := range map[string]reflect.Type{
		timePattern:      reflect.TypeFor[metav1.Time](),
		microTimePattern: reflect.TypeFor[metav1.MicroTime](),
		goTimePattern:    reflect.TypeFor[time.Time](),
	} {
		matcher, count := regexp.MustCompile(pattern), 0
		for _, day := range []string{"0000-01-01", "0001-01-01", "1000-01-01", "2024-02-29", "2023-02-29", "9999-12-31"} {
			for _, clock := range []string{
				"T00:00:00", "T23:59:59.5", "T23:59:59.123456", "t01:02:03", "T23:59:60", "T01:02:03,5",
			} {
				for _, zone := range []string{"Z", "z", "+23:59", "-23:59", "+25:00", "-00:00", "+01:60"} {
					text := day + clock + zone
					if !matcher.MatchString(text) || !strfmt.IsDateTime(text) {
						continue
					}
					count++
					value := reflect.New(goType).Interface()
					err := json.Unmarshal([]byte(strconv.Quote(text)), value)
					written, _ := json.Marshal(value)
					if err != nil || !matcher.Match(bytes.Trim(written, `"`)) {
						t.Errorf("%s: %s gives %s and %v", goType, text, written, err)
					}
				}
			}
		}
		if count == 0 {
			t.Errorf("%s: nothing is admitted", goType)
		}
	}
}

func TestQuotedValuesAreDecodedAndAdmittedAgain(t *testing.T) {
	for _, zero := range []any{false, "", 0.0, int8(0), int32(0), int64(0), uint16(0), uint64(0)} {
		goType := reflect.TypeOf(zero)
		holder := reflect.StructOf([]reflect.StructField{{Name: "V", Type: goType, Tag: `json:",string"`}})
		pattern := quotedPattern(model.Basics[goType.Name()])
		matcher := regexp.MustCompile(pattern)
		for _, text := range admitted(t, pattern) {
			value, written := reflect.New(holder).Interface(), struct{ V string }{text}
			in, _ := json.Marshal(written)
			err := json.Unmarshal(in, value)
			out, _ := json.Marshal(value)
			if err := errors.Join(err, json.Unmarshal(out, &written)); err != nil || !matcher.MatchString(written.V) {
				t.Fatalf("%s: %s gives %s and %v", goType, text, written.V, err)
			}
		}
	}
}

func TestInWords(t *testing.T) {
	// The server's error has no field for the pattern, so InWords relies on its words.
	schema, err := server.CompilePart(&openapi.Schema{Type: "string", Pattern: durationPattern})
	if err != nil {
		t.Fatal(err)
	}
	got := InWords(schema.Check("soon")[0].Message)
	if !strings.Contains(got, " in body must be a duration such as") {
		t.Errorf("got %q", got)
	}
	if own := "spec.name in body should match '^a'"; InWords(own) != own {
		t.Errorf("the author's pattern became %q", InWords(own))
	}
}
