package crd

import (
	"cmp"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/jsonval"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// checkConversion reports versions that differ with nothing to convert between them.
func (c *check) checkConversion() {
	resource := c.Resource
	for _, kind := range resource.Versions {
		if kind.Neighbour == nil || resource.Conversion["strategy"] == "Webhook" {
			continue
		}
		path, differs := firstDifference(c.Schema(kind.Neighbour.Version()), c.Schema(kind.Version()), "")
		switch {
		case !differs:
		case resource.Conversion == nil:
			c.diags.Errorf(kind.Pos, diag.ConversionMissing, "%s differs between %s and %s at %s, and states no conversion", resource.Kind, kind.Neighbour.Version(), kind.Version(), path).
				WithHint("add `conversion: {service: namespace/name}`, or accept the loss with `conversion: {strategy: None}`")
		default:
			c.diags.Warnf(resource.Pos("conversion"), diag.LossyConversion, "%s differs between %s and %s at %s, and is not converted", resource.Kind, kind.Neighbour.Version(), kind.Version(), path).
				WithHint("the server drops what a version lacks; `conversion: {service: namespace/name}` keeps it")
		}
	}
}

// firstDifference finds a field that two schemas do not both have with the same type.
func firstDifference(a, b jsonval.Object, path string) (string, bool) {
	if a == nil || b == nil || a["type"] != b["type"] || a[model.IntOrString] != b[model.IntOrString] || a[model.PreserveUnknown] != b[model.PreserveUnknown] {
		return cmp.Or(strings.TrimPrefix(path, "."), "the root"), a != nil || b != nil
	}
	for _, name := range unionKeys(jsonval.Get[jsonval.Object](a, "properties"), jsonval.Get[jsonval.Object](b, "properties")) {
		// The server keeps the root metadata whatever a version says of it.
		if path == "" && name == "metadata" {
			continue
		}
		if found, differs := firstDifference(jsonval.Get[jsonval.Object](a, "properties", name), jsonval.Get[jsonval.Object](b, "properties", name), path+"."+name); differs {
			return found, true
		}
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if found, differs := firstDifference(jsonval.Get[jsonval.Object](a, key), jsonval.Get[jsonval.Object](b, key), path+"[*]"); differs {
			return found, true
		}
	}
	return "", false
}
