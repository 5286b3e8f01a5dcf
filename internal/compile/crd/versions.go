package crd

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// checkConversion reports versions that differ with nothing to convert between them.
func (c *check) checkConversion() {
	resource := c.Resource
	for _, kind := range resource.Versions {
		if kind.Neighbour == nil || resource.Conversion["strategy"] == "Webhook" {
			continue
		}
		path, differs := firstDifference(c.Schemas[kind.Neighbour.Version()], c.Schemas[kind.Version()], nil)
		switch {
		case !differs:
		case resource.Conversion == nil:
			c.diags.Errorf(kind.Pos, diag.ConversionMissing, "%s differs between %s and %s at %s, and states no conversion", resource.Kind, kind.Neighbour.Version(), kind.Version(), path.Describe()).
				WithHint("add `conversion: {service: namespace/name}`, or accept the loss with `conversion: {strategy: None}`")
		default:
			c.diags.Warnf(resource.Pos("conversion"), diag.LossyConversion, "%s differs between %s and %s at %s, and is not converted", resource.Kind, kind.Neighbour.Version(), kind.Version(), path.Describe()).
				WithHint("the server drops what a version lacks; `conversion: {service: namespace/name}` keeps it")
		}
	}
}

// firstDifference finds a field that two schemas do not both have with the same type.
func firstDifference(a, b *openapi.Schema, path openapi.Path) (openapi.Path, bool) {
	if a == nil || b == nil || a.Type != b.Type || a.IntOrString != b.IntOrString || a.PreserveUnknown != b.PreserveUnknown {
		return path, a != nil || b != nil
	}
	steps := slices.Concat(a.PropertyNames(), b.PropertyNames())
	slices.Sort(steps)
	for _, step := range append(slices.Compact(steps), openapi.Each) {
		// The server keeps the root metadata whatever a version says of it.
		if len(path) == 0 && step == "metadata" {
			continue
		}
		if found, differs := firstDifference(a.At(openapi.Path{step}), b.At(openapi.Path{step}), path.Child(step)); differs {
			return found, true
		}
	}
	return nil, false
}
