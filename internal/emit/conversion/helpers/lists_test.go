package helpers

import (
	"encoding/json"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestEntriesAreNamedByTheirKeys(t *testing.T) {
	at := (&zzStash{}).step("v2", "v1").field("ports")
	items := at.keyedList()
	expect(t, "plain key", at.entry("a").from, `ports["a"]`)
	expect(t, "key with a quote", at.entry(`a"b`).from, `ports["a\"b"]`)
	expect(t, "two keys", items.next(80, "TCP").from, `ports[80,"TCP"]`)
	expect(t, "repeated keys", items.next(80, "TCP").from, `ports[80,"TCP"][2]`)
}

func TestAnUnkeyedListRestoresOnlyWhileUnchanged(t *testing.T) {
	for edited, want := range map[string]string{
		`[{"port":1},{"port":2}]`:                            "kept",
		`[{"protocol":"TCP","port":1},{"port":2,"name":""}]`: "kept",
		`[{"port":1,"protocol":"UDP"},{"port":2}]`:           "",
		`[{"port":2},{"port":1}]`:                            "",
		`[{"port":1},{"port":2},{}]`:                         "",
	} {
		meta := &metav1.ObjectMeta{}
		convert(t, meta, "v2", "v1", func(at zzPlace) {
			items := at.field("ports").unkeyedList(nil)
			zzSave(items.item(1), "log", "kept")
			items.seal(json.RawMessage(`[{"port":1},{"port":2}]`))
		})
		convert(t, meta, "v1", "v2", func(at zzPlace) {
			items := at.field("ports").unkeyedList(json.RawMessage(edited))
			expect(t, edited, zzRestore[string](items.item(1), "log"), want)
			items.seal(nil)
		})
		expect(t, "annotations", len(meta.Annotations), 0)
	}
}

// Stored annotations hold fingerprints, so what goes into one must never change.
func TestFingerprintsAreStable(t *testing.T) {
	const list = `[{"z":9007199254740993,"a":{"b":false},"é":"x"}]`
	expect(t, "essence", zzEssence([]byte(list)), `[{"z":9007199254740993,"\u00e9":"x"}]`)
	expect(t, "fingerprint", zzFingerprint([]int{}), "4f53cda18c2baa0c") // The start of the SHA-256 of "[]".
}
