package breaking

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/wire"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// protobuf reports what would keep the new Go types from reading the protobuf that the old ones wrote.
func (c *comparison) protobuf() {
	old, now := c.old.API.FieldNumbers, c.project.API.FieldNumbers
	if old == nil {
		return
	}
	if now == nil {
		c.report(protobufChanged, specStart(c.project), target{name: "output.protobuf"}, "it was turned off")
		return
	}
	c.fieldNumbers(old, now)
	for _, was := range c.old.API.Packages {
		for _, pkg := range c.project.API.Packages {
			if pkg.Group == was.Group && pkg.Version == was.Version && !pkg.Internal {
				c.kindEncodings(was, pkg)
			}
		}
	}
}

func (c *comparison) fieldNumbers(old, now *model.FieldNumbers) {
	file := target{name: now.File}
	if old.Stored && !now.Stored {
		c.report(protobufChanged, now.Pos, file, "the file was removed")
		return
	}
	for _, key := range slices.SortedFunc(maps.Keys(old.Numbers), model.FieldKey.Compare) {
		was := old.Numbers[key].Value
		if number, isKept := now.Numbers[key]; !isKept && old.Stored {
			c.report(protobufChanged, now.Pos, file, "the line for %q was removed, so its number %d could be used again",
				key.Name, was)
		} else if isKept && number.Value != was {
			c.report(protobufChanged, number.Pos.Or(now.Pos), file, "the number of %q changed from %d to %d",
				key.Name, was, number.Value)
		}
	}
}

// kindEncodings reports each property whose value is encoded in another way.
func (c *comparison) kindEncodings(old, pkg *model.Package) {
	seen := map[[2]*model.Type]bool{}
	var compare func(was, now wire.Value, about target)
	compare = func(was, now wire.Value, about target) {
		if pair := [2]*model.Type{was.Type, now.Type}; was.Type != nil || now.Type != nil {
			if seen[pair] {
				return
			}
			seen[pair] = true
		}
		at := func(step string) target {
			inner := about
			inner.path = about.path.Child(step)
			return inner
		}
		if now.IsCollection() {
			compare(was.Element(), now.Element(), at(openapi.Each))
		}
		before := was.Fields()
		for _, field := range now.Fields() {
			i := slices.IndexFunc(before, func(f wire.Field) bool { return f.Name == field.Name })
			switch {
			case i < 0:
			case before[i].Key() == field.Key():
				compare(before[i].Value, field.Value, at(field.Name))
			default:
				c.report(protobufChanged, field.Pos, at(field.Name), "its protobuf encoding changed from %s to %s",
					before[i].Value.Encoding(), field.Value.Encoding())
			}
		}
	}
	for _, was := range old.Kinds {
		for _, kind := range pkg.Kinds {
			if kind.Resource.Kind == was.Resource.Kind {
				compare(wire.OfType(was.Type), wire.OfType(kind.Type), target{
					name: kind.Resource.Kind + " " + pkg.Version, mayBreak: c.mayBreak(kind.Resource, pkg.Version),
					resource: diag.Subject{Group: pkg.Group, Kind: kind.Resource.Kind, Version: pkg.Version},
				})
			}
		}
	}
}
