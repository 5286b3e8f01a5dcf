package fromgo

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// setDeployment gives a set the labels, annotations, conversion blocks and Helm actions of a copy.
// If that cannot be done, it returns the reason.
func (im *importer) setDeployment(node *yamldoc.Node, set crdSet, built []*model.CRD) (reason string) {
	conversions, differs := yamldoc.NewMapping(), false
	chart := cmp.Or(set.Files[0].Chart, &repository.Chart{})
	var added jsonval.Object
	var service string
	for _, file := range set.Files {
		own := cmp.Or(file.Chart, &repository.Chart{})
		for _, old := range file.CRDs {
			ours := crdNamed(built, old.Name)
			if ours == nil {
				continue
			}
			more := moreMetadata(old, ours.CRD, own)
			conversion, ownService := conversionOf(old, own)
			service = cmp.Or(service, ownService)
			switch {
			case added != nil && !jsonval.Equal(added, more), ownService != "" && ownService != service,
				own.If != chart.If, own.Labels != chart.Labels, own.Annotations != chart.Annotations:
				return "its CRDs differ from each other in their labels, annotations or templates"
			case repository.IsTemplated(jsonval.Text([]any{conversion, jsonval.Get[any](old.JSON(), "spec", "versions")})):
				return "it has template actions that a set with `helm` cannot write"
			case conversion != nil:
				conversions.Set(shortestName(old, built), yamldoc.FromJSON(conversion))
			}
			added, differs = more, differs || !jsonval.Equal(conversion, ours.Resource.Conversion)
		}
	}
	setDefaults(node, added)
	if differs {
		node.Set("conversion", conversions)
	}
	if set.Files[0].Chart != nil {
		helm := jsonval.Object{"if": chart.If, "labels": chart.Labels, "annotations": chart.Annotations, "service": service}
		maps.DeleteFunc(helm, func(_ string, value any) bool { return value == "" })
		setDefault(node, "helm", helm)
	}
	return ""
}

// moreMetadata returns the labels and annotations that a CRD of a copy has beyond those of the spec's.
func moreMetadata(old, ours *openapi.CRD, chart *repository.Chart) jsonval.Object {
	more := jsonval.Object{}
	for key, entries := range metadataOf(old) {
		extra := jsonval.Object{}
		for name, value := range entries {
			if known, has := metadataOf(ours)[key][name]; !has || known != value {
				extra[name], more[key] = chart.Restore(value), extra
			}
		}
	}
	return more
}

// conversionOf returns the conversion block of a CRD, or nil, and its service as template text if a chart chooses that.
func conversionOf(crd *openapi.CRD, chart *repository.Chart) (block jsonval.Object, service string) {
	block = jsonval.Get[jsonval.Object](crd.JSON(), "spec", "conversion")
	target := jsonval.Get[jsonval.Object](block, "webhook", "clientConfig", "service")
	if name := fmt.Sprint(target["namespace"], "/", target["name"]); repository.IsTemplated(name) {
		service = chart.Restore(name)
		for key, stand := range map[string]string{"namespace": "system", "name": "webhook-service"} {
			if repository.IsTemplated(fmt.Sprint(target[key])) {
				target[key] = stand
			}
		}
	}
	return block, service
}
