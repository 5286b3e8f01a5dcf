package helpers

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type thing struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Size   *int32            `json:"size"`
	Tags   []string          `json:"tags"`
	Limits map[string]*int64 `json:"limits"`
	Since  *metav1.Time      `json:"since"`
}

func TestRandomObjectsAreSeededAndVaried(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(200) {
		text := zzMustEncode(t, zzRandomObject[thing](t, seed))
		expect(t, "the same seed", zzMustEncode(t, zzRandomObject[thing](t, seed)), text)
		all.WriteString(text)
	}
	for _, want := range []string{`"size":null`, `"size":0`, `"tags":null`, `"tags":[]`, `"limits":{"`, `"since":"2030`} {
		expect(t, want, strings.Contains(all.String(), want), true)
	}
}

func TestOverwriteReachesSharedMemory(t *testing.T) {
	size, tags, limits := new(int32(1)), []string{"a"}, map[string]*int64{"a": nil}
	zzOverwrite(reflect.ValueOf(&thing{Size: size, Tags: tags, Limits: limits}))
	expect(t, "shared values", zzMustEncode(t, []any{size, tags, limits}), `[0,[""],{}]`)
}

func TestRoundTripSkipsWhatAHookRejects(t *testing.T) {
	returned := 0
	forward := func(in, out *thing) error {
		if in.Size == nil {
			return errors.New("no size")
		}
		return json.Unmarshal([]byte(zzMustEncode(t, in)), out)
	}
	back := func(in, out *thing) error {
		returned++
		return forward(in, out)
	}
	t.Run("thing", zzRoundTrip(forward, back, true))
	expect(t, "objects that went there and back", returned, 100)
}
