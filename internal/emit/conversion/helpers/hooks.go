package helpers

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// zzRequestStep names the part of the stash through which a request and the calls of hooks talk. It is never written.
const zzRequestStep = ""

// Its keys.
const (
	// zzPartial is there if the object is partial.
	zzPartial = "partial"
	// zzWrittenZero starts the key for the name of a field that was written as zero, and so is not lacking.
	zzWrittenZero = "zero "
	// zzHookError has the error of a hook that may have failed because the object is partial.
	zzHookError = "error"
)

// tellHooks records whether the object is partial, and then which of its zero values were written.
func (r *zzRequest) tellHooks(data *zzStash, edits []zzEdit) {
	if !r.kind.hooked {
		return
	}
	at := zzPlace{stash: data, step: zzRequestStep}
	at.put(zzHookError, "")
	lacksField := slices.ContainsFunc(edits, func(edit zzEdit) bool { return edit.Written == nil })
	if !lacksField && !r.lacksMetadata() && (len(r.appliedFields()) == 0 || !r.lacksApplied(r.from, r.source())) {
		return
	}
	at.put(zzPartial, true)
	var visit func(path zzPath, value any)
	visit = func(path zzPath, value any) {
		switch value := value.(type) {
		case []any:
			for i, item := range value {
				visit(path.index(i), item)
			}
		case map[string]any:
			for name, inner := range value {
				visit(path.field(name), inner)
			}
		}
		if len(path) > 0 && (zzIsUnset("", zzEssenceOf(value)) || value == "0s" || value == "0") {
			for _, version := range append(r.kind.route(r.from, r.to), r.from) {
				if there, _ := r.kind.follow(path, r.from, version); there != nil {
					at.put(zzWrittenZero+there.name(), true)
				}
			}
		}
	}
	visit(nil, r.source())
}

// hookError returns the error that zzLenient has put off, unless the object is partial.
func (r *zzRequest) hookError(data *zzStash, out zzObject) error {
	facts := data.Lost[zzRequestStep]
	delete(data.Lost, zzRequestStep)
	var message string
	_ = json.Unmarshal(facts[zzHookError], &message)
	if message == "" || facts[zzPartial] != nil || r.lacksApplied(r.to, zzDecodeFields([]byte(zzJSON(out)))) {
		return nil
	}
	return errors.New(message)
}

// zzLenient wraps a hook that may be given part of an object. In a request, its failure is left to hookError.
func zzLenient[In, Out any](at zzPlace, name string, hook func(In) (Out, error)) func(In) (Out, error) {
	facts := at.stash.Lost[zzRequestStep]
	if facts == nil {
		return hook
	}
	return func(in In) (out Out, err error) {
		defer func() {
			if failure := recover(); failure != nil {
				err = fmt.Errorf("the hook panicked: %v", failure)
			}
			if err != nil {
				facts[zzHookError] = at.stash.encode(zzJoin(at.from, name) + ": " + err.Error())
				out, err = *new(Out), nil
			}
		}()
		return hook(in)
	}
}

// zzConvertRequired is zzConvertByHook for a field that Go makes zero where a partial object lacks it.
func zzConvertRequired[In, Out any](at zzPlace, in In, forward func(In) (Out, error), back func(Out) (In, error)) (zero Out) {
	facts := at.stash.Lost[zzRequestStep]
	if facts == nil || !zzIsZero(in) {
		return zzConvertByHook(at, in, forward, back)
	}
	if facts[zzPartial] != nil && facts[zzWrittenZero+zzParsePath(at.from).name()] == nil {
		return zero
	}
	return zzConvertByHook(at, in, zzLenient(at, "", forward), zzLenient(at, "", back))
}
