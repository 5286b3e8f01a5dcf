package converter

import (
	"cmp"
	"slices"
)

// structPlan is the fields of a struct for one direction.
type structPlan struct {
	count int
	// sources are the fields that the source has, and targets those that the target has. Both go outermost first.
	sources, targets []*fieldPlan
	// moves has the paths of sources.
	moves []Move
}

// fieldPlan is a field for one direction.
type fieldPlan struct {
	Field
	index int
	// One of from and to is nil if that version lacks the field.
	from, to         Path
	fromText, toText string
	zeroFrom, zeroTo zeroValue
	// anchor is the nearest object around the field that both versions have. If a user removes that object, what it
	// held goes too. Its path is in the target, unless only the source has the field.
	anchor Path
}

// zeroValue is a Zero with its JSON decoded. The value is shared, and never goes into an object.
type zeroValue struct {
	Zero
	value any
}

func (z zeroValue) matches(value any) bool { return z.Use != 0 && isZero(value, z.value) }

func planStruct(fields []Field, from Side) *structPlan {
	plan := &structPlan{count: len(fields)}
	for i, field := range fields {
		paths, zeros := [2]string{field.Before, field.After}, [2]Zero{field.ZeroBefore, field.ZeroAfter}
		f := &fieldPlan{
			Field: field, index: i, fromText: paths[from], toText: paths[from.other()],
			zeroFrom: zeroValue{zeros[from], decode(zeros[from].JSON)},
			zeroTo:   zeroValue{zeros[from.other()], decode(zeros[from.other()].JSON)},
		}
		if f.from = parsePath(f.fromText); f.from != nil {
			plan.sources = append(plan.sources, f)
		}
		if f.to = parsePath(f.toText); f.to != nil {
			plan.targets = append(plan.targets, f)
		}
	}
	slices.SortStableFunc(plan.sources, func(a, b *fieldPlan) int { return cmp.Compare(len(a.from), len(b.from)) })
	slices.SortStableFunc(plan.targets, func(a, b *fieldPlan) int { return cmp.Compare(len(a.to), len(b.to)) })
	for _, f := range plan.sources {
		plan.moves = append(plan.moves, Move{f.from, f.to})
	}
	setAnchors(plan.sources, func(f *fieldPlan) (own, other Path) { return f.from, f.to })
	setAnchors(plan.targets, func(f *fieldPlan) (own, other Path) { return f.to, f.from })
	return plan
}

// setAnchors gives an anchor to each field of one version.
func setAnchors(fields []*fieldPlan, paths func(*fieldPlan) (own, other Path)) {
	anchors := map[string]Path{}
	for _, f := range fields {
		own, other := paths(f)
		f.anchor = own.parent()
		if anchor, lacksParent := anchors[f.anchor.String()]; lacksParent {
			f.anchor = anchor
		}
		if other == nil {
			anchors[own.String()] = f.anchor
		}
	}
}
