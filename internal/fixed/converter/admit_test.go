package converter

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var withoutKeys = sameName(List{Items: Struct("Item")})

func TestItemsOfAListWithoutKeysKeepTheirFields(t *testing.T) {
	const spec = "{a: [{id: a, p: 1, extra: 1}, {id: b, p: 2, extra: 2}, {id: c, p: 3, extra: 3}]}"
	for edited, want := range map[string]string{
		"[{id: a, p: 1}, {id: b, p: 2}, {id: c, p: 3}, {id: d}]": "[1, 2, 3, null]",
		"[{id: d}, {id: a, p: 1}, {id: c, p: 3}]":                "[null, 1, 3]",
		"[{id: c, p: 3}, {id: a, p: 1}, {id: b, p: 2}]":          "[3, 1, 2]",
		"[{id: a, p: 1}, {id: x}, {id: c, p: 3}]":                "[1, 2, 3]",
		"[{id: a, p: 1}, {id: x}, {id: b, p: 9}, {id: c, p: 3}]": "[1, null, 2, 3]",
		"[{id: b, p: 8}, {id: a, p: 9}, {id: c, p: 3}]":          "[2, 1, 3]",
		"[{id: b, p: 2}, {id: c, p: 3}, {id: d, p: 1}]":          "[2, 3, null]",
		"[{id: a, p: 1}, {id: x}, {id: z}, {id: c, p: 3}]":       "refused",
	} {
		table := tableOf(withoutKeys, lacksExtra)
		old := convertTo(t, table, thing(t, spec), "v2")
		object := copyFields(old, metadataOf(old))
		object["spec"] = parse(t, "{a: "+edited+"}")
		admitted, err := table.Admit(t.Context(), Write{Object: object, Old: old}, nil)
		if want == "refused" || err != nil {
			if want != "refused" || err == nil || !strings.Contains(err.Error(), "spec.a: Forbidden: its items have fields "+
				"that only v1 shows") {
				t.Errorf("%s: got %v, want %s", edited, err, want)
			}
			continue
		}
		var extras []any
		items, _ := Path{"spec", "a"}.get(convertTo(t, table, admitted, "v1")).([]any)
		for _, item := range items {
			extras = append(extras, item.(map[string]any)["extra"])
		}
		expect(t, edited, extras, want)
	}
}

// TestOneEditIsAlwaysFound adds, removes, edits or moves one item of a random list.
func TestOneEditIsAlwaysFound(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		item := func(id int) string { return fmt.Sprintf("id%04dcolor%d", id, r.IntN(2)) }
		var earlier []string
		var want []int
		for i := range 1 + r.IntN(6) {
			earlier, want = append(earlier, item(i)), append(want, i)
		}
		now, i := slices.Clone(earlier), r.IntN(len(earlier))
		switch r.IntN(4) {
		case 0:
			now, want = slices.Insert(now, i, item(99)), slices.Insert(want, i, -1)
		case 1:
			now, want = slices.Delete(now, i, i+1), slices.Delete(want, i, i+1)
		case 2:
			now[i] = item(99)
		default:
			now[0], now[i], want[0], want[i] = now[i], now[0], want[i], want[0]
		}
		if got, unclear := align(earlier, now); !slices.Equal(got, want) || unclear != nil {
			t.Fatalf("from %q to %q: got %v and %v, want %v", earlier, now, got, unclear, want)
		}
	}
}

func TestAValueThatAHookRejectsIsRefusedUnlessItIsStored(t *testing.T) {
	table, bad := tableOf(sameName(numbers), nil), thing(t, "{a: seven}")
	if _, err := table.Admit(t.Context(), Write{Object: bad}, nil); err == nil ||
		!strings.Contains(err.Error(), "spec.a: Forbidden: cannot be converted from v1 to v2") {
		t.Errorf("got %v", err)
	}
	if _, err := table.Admit(t.Context(), Write{Object: thing(t, "{a: seven, b: 1}"), Old: bad}, nil); err != nil {
		t.Error(err)
	}
}

func TestAdmittingAgainChangesNothing(t *testing.T) {
	table := tableOf(append(sameName(byName), Field{Before: "b"}), lacksExtra)
	old := convertTo(t, table, thing(t, "{a: [{name: x, extra: 1}, {name: z, extra: 2}], b: 3}"), "v2")
	object := thing(t, "{a: [{name: z}]}")
	object["apiVersion"] = old["apiVersion"]
	first, err := table.Admit(t.Context(), Write{Object: object, Old: old}, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "what is saved", savedIn(first), `{'spec.a["z"].extra': 2, spec.b: 3}`)
	second, err := table.Admit(t.Context(), Write{Object: first, Old: old}, nil)
	if difference := cmp.Diff(first, second); err != nil || difference != "" {
		t.Errorf("got %v (-first +second):\n%s", err, difference)
	}
}

func TestAFieldThatTheOtherVersionHasGainedIsRestored(t *testing.T) {
	original := thing(t, "{a: [{id: 1, extra: 1}], b: {c: 1, d: 2}}")
	stored := convertTo(t, tableOf(append(withoutKeys, Field{Before: "b"}), lacksExtra), original, "v2")
	later := tableOf(nil, nil)
	if difference := cmp.Diff(original, convertTo(t, later, stored, "v1")); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}

	// A write through the stored version keeps what its client has not seen, and wins where it sets a field.
	object := copyFields(stored, map[string]any{"name": "a"})
	Path{"spec", "b", "c"}.set(object, int64(5))
	admitted, err := later.Admit(t.Context(), Write{Object: object, Old: stored}, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the spec", convertTo(t, later, admitted, "v1")["spec"], "{a: [{id: 1, extra: 1}], b: {c: 5, d: 2}}")
}

func TestAVersionCanBePutBetweenTwo(t *testing.T) {
	original := thing(t, "{a: [{id: 1, extra: 1}], b: 2, c: 3}")
	earlier := tableOf(append(withoutKeys, Field{Before: "b"}, Field{Before: "c"}), lacksExtra)
	stored := convertTo(t, earlier, original, "v2")
	structs := func(spec, item []Field) map[string][]Field { return tableOf(spec, item).Kinds[0].Links[0].Structs }
	later := &Table{Group: group, Kinds: []*Kind{{
		Name: "Thing", Versions: []*Version{{Name: "v1"}, {Name: "v2beta1"}, {Name: "v2"}},
		Links: []Link{
			{"v1", "v2beta1", structs([]Field{{Before: "a", After: "list"}, {Before: "b", After: "x"}, {Before: "c"}}, nil)},
			{"v2beta1", "v2", structs([]Field{
				{Before: "list", After: "a", Value: List{Items: Struct("Item")}}, {Before: "x"},
			}, lacksExtra)},
		},
	}}}
	between := convertTo(t, later, stored, "v2beta1")
	expect(t, "the spec between", between["spec"], "{list: [{id: 1, extra: 1}], x: 2}")
	if difference := cmp.Diff(original, convertTo(t, later, between, "v1")); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}

func TestAnObjectThatIsTooLargeCanBeReadAndNotStored(t *testing.T) {
	table := tableOf([]Field{{After: "a"}}, nil)
	large := thing(t, "{a: "+strings.Repeat("x", 300<<10)+"}")
	large["apiVersion"] = group + "/v2"
	incomplete := convertTo(t, table, large, "v1")
	if _, err := table.ConvertUnstructured(incomplete, kindOf(incomplete), "v2"); err == nil ||
		!strings.Contains(err.Error(), "spec.a of v2 is too large") {
		t.Errorf("got %v", err)
	}
}

func TestACreateCannotHideAFieldThatItsVersionHas(t *testing.T) {
	table, object := tableOf(nil, nil), thing(t, "{}")
	for _, version := range table.Kinds[0].Versions {
		version.Status = true
	}
	metadataOf(object)["annotations"] = map[string]any{
		table.Annotation(): `{"version":1,"lost":{"v2>v1":{"spec.a":1,"status":{"b":2},"metadata.uid":"c"},
			"v9>v1":{"d":3}}}`,
	}
	admitted, err := table.Admit(t.Context(), Write{Object: object}, nil)
	if difference := cmp.Diff(thing(t, "{a: 1}"), admitted); err != nil || difference != "" {
		t.Errorf("got %v (-want +got):\n%s", err, difference)
	}
}
