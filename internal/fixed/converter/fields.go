package converter

import (
	"cmp"
	"maps"
	"slices"
)

// Struct converts an object by the fields that its link lists under this name.
type Struct string

// structStep is the conversion of one object in one step. It changes the object in place.
type structStep struct {
	place
	*structPlan
	object map[string]any
	fields []fieldState
}

// fieldState is what a step has found out about a field.
type fieldState struct {
	// value is the field's value in the source, or absent.
	value any
	// hadParent and hadAnchor say whether the source had those objects around the field.
	hadParent, hadAnchor bool
	// assumed is set if the value is a zero that Go had left out, and wasZero if the value is zero for any reason.
	assumed, wasZero bool
	// isEmpty is set for an open object that has nothing but listed fields.
	isEmpty bool
	// note is what the opposite step said of the field's presence: true, false or absent.
	note any
	// carried is set if the way back will find the field, in the target or in the annotation.
	carried bool
}

func (name Struct) convert(at place, value any) any {
	plan := at.step.structs[string(name)]
	object, isObject := value.(map[string]any)
	// An apply makes an object null when it removes the last field that it sees. The hidden ones are still there.
	if value == nil && !at.typed && at.holdsSaved() {
		object, isObject = map[string]any{}, true
	}
	if !isObject || plan == nil {
		return value
	}
	s := &structStep{at, plan, object, make([]fieldState, plan.count)}
	s.compute()
	s.take()
	s.move()
	s.fillRequired()
	s.restore()
	s.fillRequired()
	s.leaveOutZeros()
	s.save()
	return object
}

func (s *structStep) at(f *fieldPlan) place {
	return s.moved(cmp.Or(f.fromText, f.toText), cmp.Or(f.toText, f.fromText))
}

// take removes the listed fields from the object, and keeps their values.
func (s *structStep) take() {
	for _, f := range s.targets {
		if s.fields[f.index].note = absent; len(s.kept) > 0 {
			s.fields[f.index].note = s.at(f).suffixed(presenceKey).peek()
		}
	}
	for _, f := range s.sources {
		state, owner := &s.fields[f.index], f.from.owner(s.object)
		state.value, state.hadParent = fieldOf(owner, f.from.name()), owner != nil
		state.hadAnchor = f.anchor.get(s.object) != absent
		// Go writes nil as null.
		if state.value == nil && s.typed {
			state.value = absent
		}
		if state.value == absent && state.hadParent && s.assumesZero(f) {
			state.value, state.assumed = decode(f.zeroFrom.JSON), true
			owner[f.from.name()] = state.value
		}
		state.wasZero = f.zeroFrom.matches(state.value)
	}
	for _, f := range slices.Backward(s.sources) {
		if owner := f.from.owner(s.object); f.Unknown != nil {
			s.fields[f.index].value = f.takeUnknown(owner, s.step.from)
		} else {
			delete(owner, f.from.name())
		}
	}
}

// takeUnknown removes the unknown fields that the target cannot hold, and returns them.
func (f *fieldPlan) takeUnknown(owner map[string]any, from Side) any {
	declared, taken := [2][]string{f.Unknown.Before, f.Unknown.After}, map[string]any{}
	for name, value := range owner {
		if f.to == nil && !slices.Contains(declared[from], name) || slices.Contains(declared[from.other()], name) {
			taken[name] = value
			delete(owner, name)
		}
	}
	if len(taken) == 0 {
		return absent
	}
	return taken
}

// move puts the fields that both versions have into their new places.
func (s *structStep) move() {
	for _, f := range s.targets {
		if f.from == nil || f.Unknown != nil {
			continue
		}
		state := &s.fields[f.index]
		if f.Open {
			s.moveOpen(f, state)
			continue
		}
		if state.note == false && state.wasZero {
			state.value = absent
		}
		value := state.value
		if f.Value != nil && (value != nil || state.assumed || !f.Nullable && !isHooks(f.Value)) {
			value = f.Value.convert(s.at(f), value)
		}
		switch {
		case value == absent:
			state.value = absent
		case value == nil && state.value != nil:
			// A hook has given nil, which shows as an absent field.
		case state.assumed && state.note != true && f.zeroTo.isOmitted() && f.zeroTo.matches(value):
		default:
			f.to.set(s.object, value)
			state.carried = true
		}
	}
}

// moveOpen puts what is left of an open object into its new place. An empty one may be there only because Go or a
// move has made it, and is then left to those of its fields that need it.
func (s *structStep) moveOpen(f *fieldPlan, state *fieldState) {
	rest, isObject := state.value.(map[string]any)
	isMadeUp := state.assumed || state.note == false
	state.isEmpty = isObject && (isZero(rest, map[string]any{}) || isMadeUp && f.zeroFrom.matches(rest))
	switch {
	case state.value == absent || state.carried:
	case state.isEmpty && state.note == false:
		state.value = absent
	case state.isEmpty && state.assumed && f.zeroFrom.Use == Omitted:
	case state.isEmpty && f.zeroTo.Use != 0 && f.to.owner(s.object) == nil:
	default:
		f.to.set(s.object, state.value)
		state.carried = true
	}
}

// restore puts back the fields that the source lacks, unless the object that held them is gone.
func (s *structStep) restore() {
	for _, f := range s.targets {
		state := &s.fields[f.index]
		switch {
		case f.Unknown != nil:
			unknown, _ := s.at(f).restore().(map[string]any)
			if len(unknown) > 0 && (f.from == nil && s.hasAnchor(f) || f.to.owner(s.object) != nil) {
				owner := f.to.parent().ensure(s.object)
				maps.Copy(unknown, owner)
				maps.Copy(owner, unknown)
			}
		case f.Open && state.note == true && s.hasAnchor(f):
			f.to.ensure(s.object)
		case f.Open:
			// An empty object that was waiting for its parent may now have one.
			if f.from != nil && f.to.get(s.object) == absent {
				s.moveOpen(f, state)
			}
		case f.from == nil:
			value := state.value
			if f.Compute == nil {
				value = s.at(f).restore()
			}
			if value != absent && s.hasAnchor(f) {
				f.to.set(s.object, value)
			}
		}
	}
}

func (s *structStep) hasAnchor(f *fieldPlan) bool { return f.anchor.get(s.object) != absent }

// save keeps what the target does not show, and notes whether a field was there if the way back would guess wrong.
func (s *structStep) save() {
	for _, f := range slices.Backward(s.sources) {
		state := &s.fields[f.index]
		switch {
		case f.Compute != nil:
			s.saveComputed(f, state)
		case f.Unknown != nil || f.to == nil && !f.Open:
			if state.value != absent && !s.isFilledIn(f, state) {
				s.at(f).save(state.value)
				state.carried = true
			}
		}
		if note := s.presenceNote(f, state); note != absent {
			s.at(f).suffixed(presenceKey).save(note)
			state.carried = state.carried || note == true
		}
	}
}
