package model

import (
	"cmp"
	"path"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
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

// DefaultCRDDirectory is where CRDs go unless `output.crd` says otherwise.
const DefaultCRDDirectory = "config/crd/bases"

// CRDSet is an entry of `output.crd`.
type CRDSet struct {
	Pos diag.Pos
	// Path is a directory, or the file if OneFile is set.
	Path    string
	OneFile bool
	// NotWritten is set by `crd: false`. The CRDs are still built, since all checks rest on them.
	NotWritten bool
	// FileName has placeholders. It is empty for controller-gen's names.
	FileName string
	// Kinds is nil for all.
	Kinds               []Located[string]
	Gates               []string
	Labels, Annotations map[string]string
	NoDescriptions      bool
	// MaxDescriptionLength is 0 for no limit.
	MaxDescriptionLength int
	NoEmbeddedMetadata   bool
	// Conversions, if not nil, has the only conversion blocks of the set, by the kind's name as the spec writes it.
	Conversions map[string]*apiextensionsv1.CustomResourceConversion
	Header      string
	// AsYQ asks for yq's layout in place of controller-gen's.
	AsYQ bool
	Helm *Helm
	// Chart is the directory of the Helm chart that the set lies in, or "".
	Chart string
	// Webhook is nil unless the set has the Service of the conversion webhook.
	Webhook *Webhook
	Roles   bool
	// MayLeaveProject is set for a lone path, which released specs may point anywhere.
	MayLeaveProject bool
	// CRDs are those that the set has, without what Helm adds. They are nil after an error.
	CRDs []*CRD
}

// Helm is what makes a set the templates of a chart.
type Helm struct {
	// If, MoreLabels, MoreAnnotations and CABundle are pipelines.
	If, MoreLabels, MoreAnnotations, CABundle string
	// Namespace, Service and Port are template text, as are the values of Labels and Annotations.
	Namespace, Service, Port string
	Labels, Annotations      map[string]string
}

// Webhook says where the conversion webhook runs. In a set with Helm, its strings are template text.
type Webhook struct {
	Pos         diag.Pos
	Selector    map[string]string
	TargetPort  string
	CertManager bool
}

// IsInChart reports whether the set lies in one of a chart's directories, such as "crds".
func (s CRDSet) IsInChart(dir string) bool {
	return s.Chart != "" && pathname.Contains(path.Join(s.Chart, dir), s.Directory())
}

// Directory is where the set's files are.
func (s CRDSet) Directory() string {
	if s.OneFile {
		return path.Dir(s.Path)
	}
	return s.Path
}

// PathOf returns the file in which the set has a CRD.
func (s CRDSet) PathOf(c *CRD) string {
	if s.OneFile {
		return s.Path
	}
	r := c.Resource
	names := strings.NewReplacer("{group}", r.Group, "{plural}", r.Plural, "{singular}", r.Singular,
		"{kind}", strings.ToLower(r.Kind))
	return path.Join(s.Path, cmp.Or(names.Replace(s.FileName), c.FileName()))
}

// IsCalled reports whether a name, Kind or Kind.group, is that of the resource.
func (r *Resource) IsCalled(name string) bool { return name == r.Kind || name == r.Kind+"."+r.Group }

// CRDDirectory is the first directory that gets a plain file for each CRD, or else the default one.
func (o Output) CRDDirectory() string {
	for _, set := range o.Sets {
		if !set.OneFile && set.Helm == nil {
			return set.Path
		}
	}
	return DefaultCRDDirectory
}
