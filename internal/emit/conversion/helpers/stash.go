package helpers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// zzStashFormat is the version of the annotation's format.
const zzStashFormat = 1

// zzStash is the annotation's content during one conversion.
type zzStash struct {
	Version int `json:"version"`
	// Lost has, for a step such as "v2>v1", the values that it stashed, by their path in v2.
	Lost map[string]map[string]json.RawMessage `json:"lost"`

	// err is the first failure of any step.
	err error
}

// zzReadStash never fails: an object must stay readable, whatever was written to its annotation.
func zzReadStash(meta *metav1.ObjectMeta) *zzStash {
	text, ok := meta.Annotations[Annotation]
	if !ok {
		return &zzStash{}
	}
	data := &zzStash{}
	_ = json.Unmarshal([]byte(text), data) // It decodes all the steps that are well formed.
	if data.Version != zzStashFormat {
		return &zzStash{}
	}
	return data
}

// write sets the annotation, or removes it if nothing is left to keep.
func (s *zzStash) write(meta *metav1.ObjectMeta) error {
	if s.err != nil {
		return s.err
	}
	maps.DeleteFunc(s.Lost, func(_ string, values map[string]json.RawMessage) bool { return len(values) == 0 })
	if len(s.Lost) == 0 {
		if _, ok := meta.Annotations[Annotation]; ok && len(meta.Annotations) == 1 {
			meta.Annotations = nil
		}
		delete(meta.Annotations, Annotation)
		return nil
	}
	s.Version = zzStashFormat
	text := s.encode(s)
	metav1.SetMetaDataAnnotation(meta, Annotation, string(text))
	if err := validation.ValidateAnnotationsSize(meta.Annotations); err != nil {
		return fmt.Errorf("the fields that this version lacks take %d bytes in the annotation %s: %w",
			len(text), Annotation, err)
	}
	return s.err
}

func (s *zzStash) fail(path string, err error) {
	if s.err == nil && err != nil {
		s.err = fmt.Errorf("%s: %w", path, err)
	}
}

// encode leaves <, > and & as they are: escaped, each would take six of the annotation's bytes.
func (s *zzStash) encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	s.fail(Annotation, encoder.Encode(value))
	return bytes.TrimSpace(text.Bytes())
}

// step starts a conversion between neighbouring versions. It takes out what the opposite step stashed.
func (s *zzStash) step(from, to string) zzPlace {
	at := zzPlace{stash: s, step: from + ">" + to, kept: s.Lost[to+">"+from]}
	delete(s.Lost, to+">"+from)
	delete(s.Lost, at.step)
	return at
}

// zzPlace is a value's position in the stash during one step.
type zzPlace struct {
	stash *zzStash
	step  string
	// kept is what there is to restore, by its path in the target.
	kept map[string]json.RawMessage
	// from and to are the value's paths in the source and in the target.
	from, to string
}

// zzJoin appends a field's name, or a key in brackets, to a path.
func zzJoin(path, name string) string {
	if path == "" || name == "" || name[0] == '[' {
		return path + name
	}
	return path + "." + name
}

func (at zzPlace) field(name string) zzPlace { return at.moved(name, name) }

func (at zzPlace) moved(from, to string) zzPlace {
	at.from = zzJoin(at.from, from)
	if at.kept != nil {
		at.to = zzJoin(at.to, to)
	}
	return at
}

// put stashes a value under a name in the source.
func (at zzPlace) put(name string, value any) {
	s := at.stash
	if s.Lost == nil {
		s.Lost = map[string]map[string]json.RawMessage{}
	}
	if s.Lost[at.step] == nil {
		s.Lost[at.step] = map[string]json.RawMessage{}
	}
	s.Lost[at.step][zzJoin(at.from, name)] = s.encode(value)
}

// get returns what is stashed under a name in the target, or nil.
func (at zzPlace) get(name string) []byte {
	if at.kept == nil {
		return nil
	}
	return at.kept[zzJoin(at.to, name)]
}

// zzSave stashes a field that the target lacks.
func zzSave[T any](at zzPlace, name string, value T) { at.put(name, &value) }

// zzRestore returns a field that the source lacks, or the zero value if its entry is missing or malformed.
func zzRestore[T any](at zzPlace, name string) (zero T) {
	if text := at.get(name); text != nil {
		var value T
		if json.Unmarshal(text, &value) == nil {
			return value
		}
	}
	return zero
}

// A note, under a field's path and "?", says whether the field was there, where the other version cannot show it.

func (at zzPlace) notePresent(name string) { at.put(name+"?", true) }

func (at zzPlace) noteAbsent(name string) { at.put(name+"?", false) }

func (at zzPlace) wasPresent(name string) bool { return string(at.get(name+"?")) == "true" }

func (at zzPlace) wasAbsent(name string) bool { return string(at.get(name+"?")) == "false" }
