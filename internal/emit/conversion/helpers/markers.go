package helpers

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Server-side apply removes fields one by one, in the version of each manager, and to it the annotation is one field.
// So each stashed field also gets an empty annotation of its own, its marker, and is restored only if that is there.
const (
	zzMarkerPrefix = Annotation + "."
	// zzMaxMarkers bounds an object's markers. Past it, the deepest fields go without.
	zzMaxMarkers = 512
)

// read returns what the annotation holds, without the fields whose markers were removed, and whether any was.
func (k zzKind) read(meta *metav1.ObjectMeta) (data *zzStash, pruned bool) {
	data = zzReadStash(meta)
	delete(data.Lost, zzRequestStep)
	if len(data.Lost) == 0 {
		return data, false
	}
	// Code that does not know markers leaves this key out when it rewrites the data, and keeps the old markers.
	var header struct {
		MarkerDepth int `json:"markerDepth"`
	}
	_ = json.Unmarshal([]byte(meta.Annotations[Annotation]), &header)
	if header.MarkerDepth <= 0 {
		maps.DeleteFunc(data.Lost, func(step string, _ map[string]json.RawMessage) bool { return zzIsWrittenStep(step) })
	} else {
		k.filter(data, func(marker string, depth int) bool {
			_, marked := meta.Annotations[marker]
			marked = marked || depth > header.MarkerDepth
			pruned = pruned || !marked
			return marked
		})
	}
	if k.adopt != nil {
		k.adopt(k, data)
	}
	return data, pruned
}

// write sets the annotation and its markers, or removes them if nothing is left to keep.
func (k zzKind) write(data *zzStash, meta *metav1.ObjectMeta) error {
	isMarker := func(name, _ string) bool { return strings.HasPrefix(name, zzMarkerPrefix) }
	if len(meta.Annotations) > 0 {
		if maps.DeleteFunc(meta.Annotations, isMarker); len(meta.Annotations) == 0 {
			meta.Annotations = nil
		}
	}
	if err := data.write(meta); err != nil || len(data.Lost) == 0 {
		return err
	}

	byDepth := map[int][]string{}
	k.filter(data, func(marker string, depth int) bool {
		byDepth[depth] = append(byDepth[depth], marker)
		return true
	})
	room := validation.TotalAnnotationSizeLimitB - len(`,"markerDepth":1000`)
	for name, value := range meta.Annotations {
		room -= len(name) + len(value)
	}
	count, marked := 0, 0
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		markers := byDepth[depth]
		if count += len(markers); count > zzMaxMarkers || count*len(markers[0]) > room {
			break
		}
		for _, marker := range markers {
			meta.Annotations[marker] = ""
		}
		marked = depth
	}
	if marked > 0 {
		text := strings.TrimSuffix(meta.Annotations[Annotation], "}")
		meta.Annotations[Annotation] = text + `,"markerDepth":` + strconv.Itoa(marked) + "}"
	}
	return nil
}

// filter calls keep with the marker of each stashed field, at any depth, and removes those that it refuses.
func (k zzKind) filter(data *zzStash, keep func(marker string, depth int) bool) {
	for step, entries := range data.Lost {
		source, _, _ := strings.Cut(step, ">")
		for key, text := range entries {
			path, value, changed := zzParsePath(key), zzDecode(text), false
			keepField := func(path zzPath, value any) bool {
				kept := keep(zzMarker(step, path, value), len(path))
				changed = changed || !kept
				return kept
			}
			if !keepField(path, value) {
				delete(entries, key)
			} else if !zzIsWrittenStep(step) {
				if value = k.versions[source].filter(path, value, keepField); changed {
					entries[key] = data.encode(value)
				}
			}
		}
	}
}

// filter returns a value without the fields, and the items of list maps and sets, that keep refuses.
func (v zzVersion) filter(path zzPath, value any, keep func(zzPath, any) bool) any {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			if at := path.field(name); keep(at, inner) {
				value[name] = v.filter(at, inner, keep)
			} else {
				delete(value, name)
			}
		}
	case []any:
		if list := v.list(path); list != nil {
			kept := value[:0]
			for _, item := range value {
				if at := path.child(list.label(item)); keep(at, item) {
					kept = append(kept, v.filter(at, item, keep))
				}
			}
			return kept
		}
	}
	return value
}

// zzMarker names the marker of a field. A zero value has another, since Go gives that to a field that was removed.
func zzMarker(step string, path zzPath, value any) string {
	name := step + " " + path.String()
	if zzIsBlank(value) {
		name += "="
	}
	sum := sha256.Sum256([]byte(name))
	return zzMarkerPrefix + hex.EncodeToString(sum[:5])
}
