package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/yamldoc"
)

// shapeFields settles which fields are required, which are pointers, and what their JSON tags leave out.
func (r *resolver) shapeFields() {
	for element, pointer := range r.pointerElements {
		holdsNull := element.IsGoCollection() || element.GoID() == model.RawExtension
		element.Pointer = element.Pointer || isSet(pointer) || pointer == nil && element.Flag("nullable") && !holdsNull
	}
	for _, source := range r.sources {
		s := source.schema
		for _, field := range s.Fields {
			field.Required = field.Required || slices.ContainsFunc(s.Required, func(name model.Located[string]) bool { return name.Value == field.Name })
			if settings, written := r.fields[field]; written {
				r.shapeField(field, settings)
			}
		}
		if s.Pos.File != "" && s.Shape == model.Struct {
			r.checkProperties(s)
		}
	}
	for kind := range r.kinds {
		r.shapeRoot(kind.Type.Schema)
	}
}

func (r *resolver) shapeField(field *model.Field, settings fieldSettings) {
	s := field.Schema
	mayBeAbsent := !field.Required || s.Value("default") != nil
	switch {
	case settings.pointer != nil:
		s.Pointer = *settings.pointer
	case !field.Inline() && !s.IsGoCollection():
		s.Pointer = s.Pointer || mayBeAbsent && !settings.values || !mayBeAbsent && s.Flag("nullable")
	}
	switch {
	case settings.tagged:
	case field.Inline():
		field.JSONOptions = []string{"inline"}
	case !mayBeAbsent:
	case s.Pointer || !s.IsGoCollection() && !s.IsGoStruct():
		field.JSONOptions = []string{"omitempty"}
	default:
		field.JSONOptions = []string{"omitzero"}
	}
	if field.Embedded && field.Pos.File != "" {
		r.checkEmbedded(field)
	}
}

func (r *resolver) checkEmbedded(field *model.Field) {
	s := field.Schema
	typ := s.Go().Type
	named := s.GoNamed()
	switch {
	case r.broken[s.Underlying()] || r.broken[s]:
	case typ == nil || named == nil || field.Inline() && (s.Underlying().Shape != model.Struct || !s.IsGoStruct()):
		r.diags.Errorf(field.Pos, diag.InvalidValue, "only a type with properties can be embedded").WithHint("make this a property")
		r.breakSchema(s)
	case named.Opaque && (field.Inline() || named.ID() != model.ObjectMeta), named.KeepsUnknown && !field.Inline():
		r.diags.Errorf(field.Pos, diag.GoType, "%s has JSON methods of its own, which would take over the struct that embeds it", typ.Name).WithHint("make this a plain property")
	default:
		field.GoName = typ.Name
	}
}

// checkProperties reports a name that an object has twice through what it embeds.
func (r *resolver) checkProperties(s *model.Schema) {
	if !slices.ContainsFunc(s.Fields, (*model.Field).Inline) {
		return
	}
	seen := map[string]diag.Pos{}
	var visit func(object *model.Schema, via diag.Pos) bool
	visit = func(object *model.Schema, via diag.Pos) bool {
		for _, field := range object.Underlying().Fields {
			pos := via.Or(field.Pos)
			name := field.Name
			if field.Inline() {
				name = "embedded " + field.Schema.GoID()
			}
			if other, twice := seen[name]; twice {
				r.diags.Errorf(pos.Or(s.Pos), diag.Duplicate, "the object already has %q, from %s", name, other.Or(s.Pos)).WithHint("Go would drop one of them: remove or rename it")
				return false
			}
			if seen[name] = pos; field.Inline() && !r.broken[field.Schema.Underlying()] && !visit(field.Schema, pos) {
				return false
			}
		}
		return true
	}
	if !visit(s, diag.Pos{}) {
		s.Fields, r.broken[s] = slices.DeleteFunc(slices.Clone(s.Fields), (*model.Field).Inline), true
	}
}

// shapeRoot makes Spec and Status values, unless a zero one is a valid object that must not count as absent.
func (r *resolver) shapeRoot(root *model.Schema) {
	for _, field := range root.Fields {
		s, settings := field.Schema, r.fields[field]
		if field.Name != "spec" && field.Name != "status" || settings.pointer != nil || !s.Pointer || field.Required && s.Flag("nullable") {
			continue
		}
		if zero := r.zeroOf(s); zero.valid && !zero.empty {
			continue
		}
		if s.Pointer = false; !settings.tagged {
			field.JSONOptions = []string{"omitzero"}
		}
	}
}

// markUnknownFields finds the structs that have to hold fields which their schema does not name.
func (r *resolver) markUnknownFields() {
	r.eachSchema(func(s *model.Schema) {
		if s.Keywords[model.PreserveUnknown].Value == true || s.Keywords["additionalProperties"].Value == true {
			r.keepUnknown(s, s.Pos)
		}
		if s.Keywords[model.EmbeddedResource].Value != true {
			return
		}
		// The server keeps an embedded resource's apiVersion, kind and metadata, whatever the schema says of them.
		metadata := s.Property("metadata")
		if metadata == nil || s.Property("apiVersion") == nil || s.Property("kind") == nil {
			r.keepUnknown(s, s.Pos)
		}
		if metadata != nil && metadata.Schema.GoID() != model.ObjectMeta {
			r.keepUnknown(metadata.Schema, s.Pos)
		}
	})
	keeps := map[*model.Type]bool{}
	r.eachType(func(typ *model.Type) { inheritUnknown(typ, keeps) })
}

func (r *resolver) keepUnknown(s *model.Schema, pos diag.Pos) {
	// On a list, the keyword reaches the items. The count ends a list of itself.
	for i := 0; s.Underlying().Shape == model.List && i < yamldoc.MaxDepth; i++ {
		s = s.Element()
	}
	switch typ := s.GoNamed(); {
	case typ == nil || typ.Opaque || typ.KeepsUnknown || typ.Schema.Go().Shape != model.Struct:
	case typ.Package.External:
		r.diags.Warnf(pos, diag.GoLoss, "the server keeps unknown fields here, and %s drops them", typ.ID()).WithHint("embed it in a type of the spec, with `embeds`")
	default:
		typ.KeepsUnknown = true
	}
}

// inheritUnknown passes KeepsUnknown on to the structs that embed one, whose schema has its keywords too.
func inheritUnknown(typ *model.Type, visited map[*model.Type]bool) bool {
	if !visited[typ] && !typ.Package.External {
		visited[typ] = true
		for _, field := range typ.Schema.Go().Fields {
			if inner := field.Schema.GoNamed(); field.Inline() && inner != nil && inheritUnknown(inner, visited) {
				typ.KeepsUnknown = true
			}
		}
	}
	return typ.KeepsUnknown
}
