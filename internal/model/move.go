package model

import (
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Move maps a path in the neighbouring version to one in this version.
type Move struct {
	// From and To are the paths as the spec writes them.
	From, To Located[string]
	// Paths are From and To, parsed. One that names no field is nil.
	Paths [2]openapi.Path
	// Values maps the value as the neighbour has it, in the text of a YAML key, to the value here.
	Values []RenamedValue
	// Unit is that of an integer. Key and Value name fields of a list's items.
	Unit, Key, Value Located[string]
}

// RenamedValue is an entry of a move's `values`.
type RenamedValue struct {
	From Located[string]
	To   any
}

// IsPlain reports whether the move only pairs two fields.
func (m Move) IsPlain() bool {
	return m.Values == nil && m.Unit.Value == "" && m.Key.Value == "" && m.Value.Value == ""
}

// JSON returns the move as a value of `moved`.
func (m Move) JSON() any {
	if m.IsPlain() {
		return m.To.Value
	}
	move := jsonval.Object{}
	for name, text := range map[string]string{"unit": m.Unit.Value, "key": m.Key.Value, "value": m.Value.Value} {
		if text != "" {
			move[name] = text
		}
	}
	if m.To.Value != m.From.Value {
		move["to"] = m.To.Value
	}
	values := jsonval.Object{}
	for _, renamed := range m.Values {
		values[renamed.From.Value], move["values"] = renamed.To, values
	}
	return move
}

// JoinedStep is a step to or from a version that has been removed, which stored objects may still name.
type JoinedStep struct {
	Pos      diag.Pos
	Versions [2]string
	Moved    []Move
}
