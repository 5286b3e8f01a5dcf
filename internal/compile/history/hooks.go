package history

import (
	"fmt"
	"slices"
	"sync"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/usercode"
)

// ownerName is the Go name of the struct that declares a field.
func ownerName(f *model.PairedField) string {
	owner := f.Parent.Schema
	if len(f.Via) > 0 {
		owner = f.Via[len(f.Via)-1].Schema
	}
	if named := owner.GoNamed(); named != nil {
		return named.Name
	}
	return ""
}

// userHooks returns a test for whether the user's files in a conversion package have a function.
// It reads them on first use: few specs have a change for which a hook is a choice.
func userHooks(specDir string, pkg model.Location) func(name string) bool {
	// The emitter reports what cannot be read.
	user := sync.OnceValue(func() *usercode.Package { return usercode.Read(specDir, pkg, usercode.HasGeneratedName) })
	return func(name string) bool { return user().Functions[name] != nil }
}

// hasTypeHook reports whether the user has written a function for a field that changes its type.
func (p *pairer) hasTypeHook(fields [2]*model.PairedField) bool {
	trial := *p
	trial.hooks = slices.Clip(p.hooks)
	hooks := trial.typeHooks(fields)
	return p.hasHook(hooks[model.Before].Name) || p.hasHook(hooks[model.After].Name)
}

// typeHooks returns the functions for a field that changes its type, by the side that they convert from.
func (p *pairer) typeHooks(fields [2]*model.PairedField) (hooks [2]*model.Hook) {
	subject := ownerName(fields[model.After]) + fields[model.After].GoName
	for _, s := range model.Sides {
		hooks[s] = p.addHook("convert"+subject, model.Direction(p.current[s], p.current[s.Other()]), &model.Hook{
			In: fields[s].Schema.WithoutPointer(), Out: fields[s.Other()].Schema.WithoutPointer(),
			Pos: fields[model.After].Pos.Or(p.fallback),
			Reason: fmt.Sprintf("%s has another type in %s than in %s",
				fields[model.After].Name, p.current[model.After].Version, p.current[model.Before].Version),
		})
	}
	return hooks
}

// computeHook returns the function that fills a field from the other version of the object, or of the entry.
func (p *pairer) computeHook(pair *model.StructPair, field *model.PairedField, pos diag.Pos) *model.Hook {
	source := *pair.Roots[field.Side.Other()].Schema
	source.Pointer = true
	subject := ""
	for f := field; f.Parent != nil; f = f.Parent {
		subject = f.GoName + subject
	}
	direction := model.Direction(p.current[field.Side.Other()], p.current[field.Side])
	hook := &model.Hook{In: &source, Out: field.Schema, Pos: pos, Reason: field.Path.String() + " is computed"}
	return p.addHook("compute"+pair.Types[field.Side].Name+subject, direction, hook)
}

// addHook names a hook. Fields of a type that is used twice share one, unless they come from different types.
func (p *pairer) addHook(subject, suffix string, h *model.Hook) *model.Hook {
	for h.Name = subject + suffix; ; h.Name = subject + suffix {
		i := slices.IndexFunc(p.hooks, func(known *model.Hook) bool { return known.Name == h.Name })
		if i < 0 {
			p.hooks = append(p.hooks, h)
			return h
		}
		known := p.hooks[i]
		if known.In.SameGoType(h.In) && known.Out.SameGoType(h.Out) && known.Out.Pointer == h.Out.Pointer {
			return known
		}
		subject += "Other"
	}
}
