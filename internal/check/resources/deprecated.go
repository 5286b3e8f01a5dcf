package resources

import (
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// warnDeprecated warns of each deprecated field that a value sets.
func warnDeprecated(node *yamldoc.Node, s *model.Schema, path openapi.Path, diags *diag.List) {
	if s == nil {
		return
	}
	for _, item := range node.Items {
		warnDeprecated(item, s.Element(), path.Child(openapi.Each), diags)
	}
	for _, pair := range node.Pairs {
		switch field := s.Property(pair.Key); {
		case field == nil:
			warnDeprecated(pair.Value, s.Element(), path.Child(openapi.Each), diags)
		case pair.Value.IsNull():
		case field.Schema.Deprecation() != "":
			diags.Warnf(pair.Pos, DeprecatedVersion, "%s is deprecated: %s", path.Child(pair.Key), field.Schema.Deprecation())
		default:
			warnDeprecated(pair.Value, field.Schema, path.Child(pair.Key), diags)
		}
	}
}
