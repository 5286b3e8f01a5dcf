package fromgo

import (
	"cmp"
	"fmt"

	"github.com/kindsmith/kindsmith/internal/importer/repository"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// setDeployment gives a set the labels, annotations, conversion blocks and Helm actions of a copy.
// It says why that cannot be done, if not.
func (im *importer) setDeployment(node *yamldoc.Node, a adoption, built []*model.CRD) (reason string) {
	const uneven = "its CRDs differ from each other in their labels, annotations or templates"
	conversions, differs, helm := yamldoc.NewMapping(), false, jsonval.Object{}
	var added jsonval.Object
	for _, file := range a.Files {
		chart := cmp.Or(file.Chart, &repository.Chart{})
		for _, old := range file.CRDs {
			ours := crdNamed(built, old.Name)
			if ours == nil {
				continue
			}
			more := moreMetadata(old, ours.CRD, chart)
			conversion, service := conversionOf(old, chart)
			if added != nil && !jsonval.Equal(added, more) {
				return uneven
			}
			for key, value := range map[string]string{"if": chart.If, "labels": chart.Labels, "annotations": chart.Annotations, "service": service} {
				if stated := jsonval.Get[string](helm[key]); added != nil && stated != value && (key != "service" || stated != "" && value != "") {
					return uneven
				} else if value != "" {
					helm[key] = value
				}
			}
			if added = more; conversion != nil {
				conversions.Set(shortestName(old, built), yamldoc.FromJSON(conversion))
			}
			if differs = differs || !jsonval.Equal(conversion, ours.Resource.Conversion); repository.IsTemplated(jsonval.Text([]any{conversion, schemasOf(old)})) {
				return "it has template actions that a set with `helm` cannot write"
			}
		}
	}
	setDefaults(node, added)
	if differs {
		node.Set("conversion", conversions)
	}
	if a.Files[0].Chart != nil {
		setDefault(node, "helm", helm)
	}
	return ""
}

func schemasOf(crd *openapi.CRD) any { return jsonval.Get[any](crd.JSON(), "spec", "versions") }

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
