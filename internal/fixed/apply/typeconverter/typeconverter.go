// Package typeconverter tells a fake client how to merge the objects of any kind. It stands apart from package apply
// because it imports all of Kubernetes' types.
package typeconverter

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/kindsmith/kindsmith/internal/fixed/apply"
)

// New returns a converter that has the schemas of an API and of Kubernetes' own kinds, and deduces any other.
func New(models *apply.Models) managedfields.TypeConverter {
	return converter{managedfields.NewDeducedTypeConverter(), models}
}

type converter struct {
	managedfields.TypeConverter
	models *apply.Models
}

func (c converter) ObjectToTyped(object runtime.Object, opts ...typed.ValidationOptions) (*typed.TypedValue, error) {
	if c.models.Kind(object.GetObjectKind().GroupVersionKind()) != nil {
		return c.models.TypeConverter().ObjectToTyped(object, opts...)
	}
	if result, err := applyconfigurations.NewTypeConverter(scheme.Scheme).ObjectToTyped(object, opts...); err == nil {
		return result, nil
	}
	return c.TypeConverter.ObjectToTyped(object, opts...)
}
