package converter

import (
	"slices"
	"strings"
)

// Whether a field is there at all is data too. One version's Go type can hold it by pointer and the other's by value,
// and a move can make or empty an object. Where the way back would guess wrong, the annotation gets a note.

// assumesZero reports whether a field that is absent from the source stands for its zero value.
func (s *structStep) assumesZero(f *fieldPlan) bool {
	// A note without a zero value is for a hook that gave nil.
	wasThere := s.fields[f.index].note == true && !f.Open
	if _, isStruct := f.Value.(Struct); isStruct && !s.typed && f.zeroTo.Use != Written && !s.at(f).holdsSaved() {
		// An absent object can stay absent, and then gains none of the zero values that Go would give its fields.
		return wasThere
	}
	return f.zeroFrom.Use == Implied || wasThere || f.Open && f.zeroFrom.Use == Omitted && s.typed
}

// fillRequired gives the zero value to each absent field that Go always writes. A field that the source requires too,
// and lacks, stays absent: during an apply, the API server converts objects that are not whole.
func (s *structStep) fillRequired() {
	for _, f := range s.targets {
		if f.zeroTo.Use != Written || f.zeroTo.HasDefault && !s.typed {
			continue
		}
		state, owner := &s.fields[f.index], f.to.owner(s.object)
		wasLacking := f.zeroFrom.Use == Written && state.hadParent && state.value == absent && state.note != false ||
			f.from == nil && state.note == false
		switch {
		case owner == nil || wasLacking || fieldOf(owner, f.to.name()) != absent:
		case f.Open:
			// Each of its fields that needs a value is listed, and gets one in turn.
			owner[f.to.name()] = map[string]any{}
		default:
			owner[f.to.name()] = decode(f.zeroTo.JSON)
		}
	}
}

// isFilledIn reports whether fillRequired gives a field of the source its value again, on the way back.
func (s *structStep) isFilledIn(f *fieldPlan, state *fieldState) bool {
	if s.typed {
		return f.zeroFrom.Use == Written && state.wasZero
	}
	return f.zeroFrom.Use == Written && !f.zeroFrom.HasDefault && equal(state.value, f.zeroFrom.value)
}

// leaveOutZeros removes the zero values that the target's Go type leaves out, unless a user has written them.
func (s *structStep) leaveOutZeros() {
	for _, f := range slices.Backward(s.targets) {
		state := &s.fields[f.index]
		if f.zeroTo.isOmitted() && f.zeroTo.matches(f.to.get(s.object)) && !s.keepsZero(f, state) {
			delete(f.to.owner(s.object), f.to.name())
			state.carried = state.carried && f.zeroTo.Use == Implied && f.zeroFrom.Use != 0
		}
	}
}

// keepsZero reports whether a zero value stays in the target, although its Go type would leave that out.
func (s *structStep) keepsZero(f *fieldPlan, state *fieldState) bool {
	isWritten := f.from != nil && state.value != absent && !state.assumed && !f.makesZero(f.zeroFrom, f.zeroTo)
	switch {
	case s.typed:
		return holdsZeroQuantity(encode(f.to.get(s.object))) && (state.note == true || isWritten)
	case state.note == true:
		return true
	case f.Open && f.zeroTo.Use == Implied && !state.wasZero:
		// The object may have been made only for a field that has now moved out of it.
		return isWritten && slices.ContainsFunc(s.sources, func(inner *fieldPlan) bool {
			held := s.fields[inner.index]
			return inner.to == nil && inner.from.isIn(f.from) && held.value != absent && !held.wasZero
		})
	case f.Open && f.zeroTo.Use == Omitted:
		return isWritten || slices.ContainsFunc(s.targets, func(inner *fieldPlan) bool {
			held := s.fields[inner.index]
			return inner.to.isIn(f.to) && held.carried && !held.assumed
		})
	}
	return isWritten || f.from == nil && !f.Open
}

// holdsZeroQuantity reports whether Go writes a zero struct after all. A quantity that was decoded from "0" has a
// format, and so a struct that holds one is not Go's zero value.
func holdsZeroQuantity(json string) bool { return strings.Contains(json, `:"0"`) }

// makesZero reports whether a zero value in the target may stem from a field that was absent there.
func (f *fieldPlan) makesZero(source, target zeroValue) bool {
	return target.Use == Implied && (source.Use == Written || isRetyped(f.Value))
}

// presenceNote returns what the way back must be told of a field's presence, or absent.
func (s *structStep) presenceNote(f *fieldPlan, state *fieldState) any {
	if f.Compute != nil || f.Unknown != nil {
		return absent
	}
	isThere := state.value != absent && (!state.assumed || state.note == true)
	isShown := f.to != nil && f.to.get(s.object) != absent
	// Go gives a field that it holds by value the same meaning whether it is absent or zero.
	use := f.zeroFrom.Use
	isMadeAgain := use == Written || use == Omitted && f.Open && !holdsZeroQuantity(f.zeroFrom.JSON)
	isPlainValue := state.hadParent && (use == Implied || s.typed && isMadeAgain)
	switch {
	case !isThere && isShown && !state.carried && !isPlainValue:
		return false
	case !isThere && f.to == nil && state.hadParent && use == Written && !s.typed && !f.zeroFrom.HasDefault:
		return false
	case !isThere:
		return absent
	case state.wasZero && use == Implied:
		if !state.assumed && f.makesZero(f.zeroTo, f.zeroFrom) || f.Open && !s.typed && !s.showsZeroAgain(f) {
			return true
		}
	case f.Open && !isShown && use != Written && !s.holdsCarried(f):
		return true
	case !f.Open && f.to != nil && !isShown && !state.carried:
		return true
	}
	return absent
}

// showsZeroAgain reports whether keepsZero, on the way back, will keep an open object that is zero in the source.
func (s *structStep) showsZeroAgain(open *fieldPlan) bool {
	return open.to != nil && (open.zeroTo.matches(open.to.get(s.object)) ||
		slices.ContainsFunc(s.targets, func(f *fieldPlan) bool {
			value := f.to.get(s.object)
			return f.from == nil && f.to.isIn(open.to) && value != absent && !f.zeroTo.matches(value)
		}))
}

// holdsCarried reports whether the way back will make an open object again, for one of its fields.
func (s *structStep) holdsCarried(open *fieldPlan) bool {
	return slices.ContainsFunc(s.sources, func(f *fieldPlan) bool {
		state := s.fields[f.index]
		makesParent := !state.isEmpty || f.zeroFrom.Use == 0
		if f.to == nil {
			// A saved field is restored only into an anchor that is there.
			makesParent = len(f.anchor) < len(open.from)
		}
		return f.from.isIn(open.from) && state.carried && makesParent
	})
}
