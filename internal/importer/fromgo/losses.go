package fromgo

import "github.com/kindsmith/kindsmith/internal/openapi"

// protecting are the keywords without which the server would accept more.
var protecting = []string{
	"required", "enum", "pattern", "format", "multipleOf", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
	"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "allOf", "anyOf", "oneOf", "not",
	"x-kubernetes-list-map-keys", openapi.Validations,
}

// losses lists the versions, fields and validation that an old CRD has and ours lacks.
func losses(old, ours *openapi.CRD) []string {
	var lost []string
	for _, version := range old.Spec.Versions {
		if ours.Schemas[version.Name] == nil {
			lost = append(lost, "the version "+version.Name)
			continue
		}
		old.Schemas[version.Name].Walk(func(path openapi.Path, was *openapi.Schema) bool {
			now, where := ours.Schemas[version.Name].At(path), version.Name+path.Suffix()
			if now == nil {
				lost = append(lost, "the field "+where)
				return false
			}
			for _, keyword := range protecting {
				if !openapi.KeywordImplies(keyword, now, was) {
					lost = append(lost, keyword+" of "+where)
				}
			}
			if was.ListType == "set" && now.ListType != "set" {
				lost = append(lost, "the uniqueness of the items of "+where)
			}
			if was.PreserveUnknown && !now.PreserveUnknown {
				lost = append(lost, "the unknown fields of "+where)
			}
			return true
		})
	}
	return lost
}
