package resolve

import (
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// markUnknownFields finds the structs that have to hold fields which their schema does not name.
func (g *goShaper) markUnknownFields() {
	for _, parsed := range g.schemas {
		s := parsed.schema
		isOpen := s.Keywords[openapi.PreserveUnknown].Value == true || s.Keywords["additionalProperties"].Value == true
		isResource := s.Keywords[openapi.EmbeddedResource].Value == true
		if s.Pos.File == "" || !isOpen && !isResource {
			continue
		}
		if parsed.declares != nil {
			s = refTo(parsed.declares, s.Pos)
		}
		// The server keeps an embedded resource's apiVersion, kind and metadata, whatever the schema says of them.
		metadata := s.Property("metadata")
		if isOpen || metadata == nil || s.Property("apiVersion") == nil || s.Property("kind") == nil {
			g.keepUnknown(s, s.Pos)
		}
		if isResource && metadata != nil && metadata.Schema.GoID() != model.ObjectMeta {
			g.keepUnknown(metadata.Schema, s.Pos)
		}
	}
	keeps := map[*model.Type]bool{}
	g.eachType(func(typ *model.Type) { inheritUnknown(typ, keeps) })
}

func (g *goShaper) keepUnknown(s *model.Schema, pos diag.Pos) {
	// On a list, the keyword reaches the items. The limit is for a list that holds itself.
	for i := 0; s.Underlying().Shape == model.List && i < yamldoc.MaxDepth; i++ {
		s = s.Element()
	}
	switch typ := s.GoNamed(); {
	case typ == nil || typ.Opaque || typ.KeepsUnknown || typ.Schema.Go().Shape != model.Struct:
	case typ.Package.External:
		g.diags.Warnf(pos, diag.GoLoss, "the server keeps unknown fields here, and %s drops them", typ.ID()).
			WithHint("embed it in a type of the spec, with `embeds`")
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
