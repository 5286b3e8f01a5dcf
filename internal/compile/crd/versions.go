package crd

import (
	"fmt"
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
		from, to := kind.Neighbour.Version(), kind.Version()
		path, differs := firstDifference(c.Schemas[from], c.Schemas[to], nil)
		if !differs {
			continue
		}
		difference := fmt.Sprintf("%s differs between %s and %s at %s", resource.Kind, from, to, path.Describe())
		if resource.Conversion == nil {
			c.diags.Errorf(kind.Pos, diag.ConversionMissing, "%s, and states no conversion", difference).
				WithHint("add `conversion: {service: namespace/name}`, " +
					"or accept the loss with `conversion: {strategy: None}`")
		} else {
			c.diags.Warnf(resource.Pos("conversion"), diag.LossyConversion, "%s, and is not converted", difference).
				WithHint("the server drops what a version lacks; `conversion: {service: namespace/name}` keeps it").
				WithCRDHint("the server drops what a version lacks, unless spec.conversion names a webhook; " +
					"if kustomize adds one, check the output of `kubectl kustomize`")
		}
	}
}

// firstDifference finds a field that two schemas do not both have with the same type.
func firstDifference(a, b *openapi.Schema, path openapi.Path) (openapi.Path, bool) {
	if a == nil || b == nil {
		return path, a != b
	}
	if a.Type != b.Type || a.IntOrString != b.IntOrString || a.PreserveUnknown != b.PreserveUnknown {
		return path, true
	}
	steps := slices.Concat(a.PropertyNames(), b.PropertyNames())
	slices.Sort(steps)
	for _, step := range append(slices.Compact(steps), openapi.Each) {
		// The server keeps the root metadata whatever a version says of it.
		if len(path) == 0 && step == "metadata" {
			continue
		}
		child := openapi.Path{step}
		if found, differs := firstDifference(a.At(child), b.At(child), path.Child(step)); differs {
			return found, true
		}
	}
	return nil, false
}
