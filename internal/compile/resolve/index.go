package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// schemaIndex is what reading the schemas leaves for the later passes, beside the model.
type schemaIndex struct {
	packages packageList
	// schemas also has those of other Go packages.
	schemas []parsedSchema
	kinds   map[*model.Kind]spec.Block
	fields  map[*model.Field]fieldSettings
	// pointerElements has the elements of lists and maps, each with its `go.pointer`.
	pointerElements map[*model.Schema]*bool
	// keys has the Go types of map keys.
	keys []*model.Schema
}

// parsedSchema is a schema with the keys that it was read from.
type parsedSchema struct {
	schema *model.Schema
	block  spec.Block
	// declares is the type whose schema this is, or nil.
	declares *model.Type
}

// eachType visits the types that the spec declares, inline ones included.
func (x *schemaIndex) eachType(visit func(*model.Type)) {
	for _, p := range x.packages {
		for _, typ := range p.Types {
			visit(typ)
		}
	}
}

// eachSchema visits the schemas that are written in the spec.
func (x *schemaIndex) eachSchema(visit func(*model.Schema)) {
	for _, parsed := range x.schemas {
		if parsed.schema.Pos.File != "" {
			visit(parsed.schema)
		}
	}
}

// markBroken marks the kinds that hold something unreadable, so that one mistake is not reported in many forms.
func (x *schemaIndex) markBroken() {
	if !slices.ContainsFunc(x.schemas, func(parsed parsedSchema) bool { return parsed.schema.Broken }) {
		return
	}
	for kind := range x.kinds {
		kind.Type.Schema.Reach(map[*model.Schema]bool{}, func(s *model.Schema) { kind.Broken = kind.Broken || s.Broken })
	}
}

func (x *schemaIndex) tooLarge() bool { return len(x.schemas) > maxSchemas }
