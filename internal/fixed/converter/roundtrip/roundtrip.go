// Package roundtrip tests a table of conversions with random objects.
package roundtrip

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
)

// Test takes seeded random objects of each kind and version to every other version and back, both as Go types and
// as the webhook gets them. Their strings, and values that decode themselves, come from the JSON in samples.
func Test(t *testing.T, table *converter.Table, samples []string) {
	for _, kind := range table.Kinds {
		versions := kind.Versions
		if kind.Internal != nil {
			versions = append([]*converter.Version{kind.Internal}, versions...)
		}
		name := func(version *converter.Version) string {
			if version == kind.Internal {
				return "internal"
			}
			return version.Name
		}
		for _, from := range versions {
			for _, to := range versions {
				if from != to {
					t.Run(fmt.Sprintf("%s/%s to %s", kind.Name, name(from), name(to)), func(t *testing.T) {
						trip{t, table, kind, from, to}.run(samples)
					})
				}
			}
		}
	}
}

// trip goes from one version to another and back.
type trip struct {
	*testing.T
	table    *converter.Table
	kind     *converter.Kind
	from, to *converter.Version
}

func (t trip) run(samples []string) {
	const wanted, attempts = 100, 5000
	var rejection error
	converted, random := 0, newRandomizer(t.from.Object, samples)
	for seed := int64(0); seed < attempts && converted < wanted; seed++ {
		original := random.object(seed)
		if original == nil {
			continue
		}
		between := t.to.Object.DeepCopyObject()
		before := t.encode(original)
		if rejection = t.table.Convert(original, between); converter.IsRejection(rejection) {
			continue
		} else if rejection != nil {
			t.Fatalf("seed %d: %v\n%s", seed, rejection, before)
		}
		converted++
		if after := t.encode(original); after != before {
			t.Fatalf("seed %d: the source changed\nbefore %s\nafter  %s", seed, before, after)
		}
		t.backInGo(seed, before, between)
		if t.from != t.kind.Internal && t.to != t.kind.Internal {
			t.throughWebhook(seed, original)
		}
	}
	if converted == 0 {
		t.Skipf("the hooks reject every random object, so add to sampleValues; the last error was: %v", rejection)
	}
}

func (t trip) backInGo(seed int64, before string, between runtime.Object) {
	sent, received, returned := t.encode(between), t.to.Object.DeepCopyObject(), t.from.Object.DeepCopyObject()
	t.decode(sent, received)
	if err := t.table.Convert(received, returned); err != nil {
		t.Fatalf("seed %d: on the way back: %v\n%s", seed, err, sent)
	}
	if after := t.encode(returned); after != before {
		t.Fatalf("seed %d: the object changed\nbefore  %s\nbetween %s\nafter   %s", seed, before, sent, after)
	}
}

func (t trip) throughWebhook(seed int64, original runtime.Object) {
	gvk := schema.GroupVersionKind{Group: t.table.Group, Version: t.from.Name, Kind: t.kind.Name}
	original.GetObjectKind().SetGroupVersionKind(gvk)
	var want, got map[string]any
	t.decode(t.encode(original), &want)
	withoutNulls(want)
	before := t.encode(want)
	between, err := t.table.ConvertJSON([]byte(before), gvk, t.to.Name)
	if err != nil {
		t.Fatalf("seed %d: in the webhook: %v\n%s", seed, err, before)
	}
	gvk.Version = t.to.Name
	after, err := t.table.ConvertJSON(between, gvk, t.from.Name)
	if err != nil {
		t.Fatalf("seed %d: in the webhook, on the way back: %v\n%s", seed, err, between)
	}
	t.decode(string(after), &got)
	withoutNulls(got)
	// The annotation may now hold defaults, and the zero values of fields that another version requires.
	got["metadata"] = want["metadata"]
	// The webhook fills in defaults, so an object that lacked some may gain fields.
	mayGain := len(t.from.Defaults)+len(t.to.Defaults) > 0
	if !reflect.DeepEqual(want, got) && (!mayGain || !contains(got, want)) {
		t.Fatalf("seed %d: the webhook changed the object\nbefore  %s\nbetween %s\nafter   %s",
			seed, before, between, after)
	}
}

// withoutNulls removes the fields that are null, as the API server does before it converts.
func withoutNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			if withoutNulls(inner); inner == nil {
				delete(value, name)
			}
		}
	case []any:
		for _, item := range value {
			withoutNulls(item)
		}
	}
}

// contains reports whether whole is part with nothing but fields added.
func contains(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		fields, isSame := whole.(map[string]any)
		for name, inner := range part {
			isSame = isSame && contains(fields[name], inner)
		}
		return isSame
	case []any:
		items, isSame := whole.([]any)
		isSame = isSame && len(items) == len(part)
		for i, item := range part {
			isSame = isSame && contains(items[i], item)
		}
		return isSame
	}
	return whole == part
}

func (t trip) encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (t trip) decode(text string, into any) {
	if err := utiljson.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}
