package model

import (
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/release"
)

// CRD is the CustomResourceDefinition of a resource. Its schemas share subtrees, so it must not be changed.
type CRD struct {
	*openapi.CRD
	Resource *Resource
	// Target is that of the API.
	Target release.Release
}

// FileName is the name that controller-gen gives the CRD's file.
func (c *CRD) FileName() string { return c.Resource.Group + "_" + c.Resource.Plural + ".yaml" }
