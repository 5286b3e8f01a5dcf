package crds

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const (
	resourcePolicy = "helm.sh/resource-policy"
	injectCA       = "cert-manager.io/inject-ca-from"
)

// caAnnotations ask cert-manager or OpenShift to fill in the caBundle of an object.
var caAnnotations = []string{
	injectCA, injectCA + "-secret", "cert-manager.io/inject-apiserver-ca", "service.beta.openshift.io/inject-cabundle",
}

// entries are the labels or the annotations of an object.
type entries struct {
	// fixed has plain text. templated has template text, and wins.
	fixed, templated map[string]string
	// dicts are Helm expressions that give more entries.
	dicts []string
}

// newEntries copies the maps. yaml is a pipeline that gives more entries as YAML, or "".
func newEntries(fixed, templated map[string]string, yaml string) entries {
	e := entries{fixed: maps.Collect(maps.All(fixed)), templated: maps.Collect(maps.All(templated))}
	if yaml != "" {
		e.dicts = []string{"(fromYaml (" + yaml + "))"}
	}
	return e
}

// labels returns an object's own labels with those that Helm gives every object of the set.
func (w *writer) labels(own map[string]string) entries {
	return newEntries(own, w.helm.Labels, w.helm.MoreLabels)
}

// annotations returns those of a CRD.
func (w *writer) annotations(definition *model.CRD) entries {
	return w.withCertificate(definition, newEntries(definition.Annotations, w.helm.Annotations, w.helm.MoreAnnotations))
}

// caAnnotations returns those annotations of a CRD that give it a CA.
func (w *writer) caAnnotations(definition *model.CRD) entries {
	e := newEntries(definition.Annotations, w.helm.Annotations, w.helm.MoreAnnotations)
	isOther := func(name, _ string) bool { return !slices.Contains(caAnnotations, name) }
	maps.DeleteFunc(e.fixed, isOther)
	maps.DeleteFunc(e.templated, isOther)
	for i, dict := range e.dicts {
		e.dicts[i] = fmt.Sprintf(`(pick %s "%s")`, dict, strings.Join(caAnnotations, `" "`))
	}
	return w.withCertificate(definition, e)
}

// withCertificate adds the annotation that names the set's own Certificate, if it has one for the CRD.
func (w *writer) withCertificate(definition *model.CRD, annotations entries) entries {
	if s, found := w.serviceOf(definition); found && w.usesCertManager() {
		annotations.templated[injectCA] = s.String()
	}
	// cert-manager would replace a CA from the chart's values.
	if name, found := annotations.templated[injectCA]; found && w.helm.CABundle != "" {
		delete(annotations.fixed, injectCA)
		delete(annotations.templated, injectCA)
		dict := fmt.Sprintf("(ternary (dict %q (%s)) (dict) (empty (%s)))", injectCA, evaluated(name), w.helm.CABundle)
		annotations.dicts = slices.Insert(annotations.dicts, 0, dict)
	}
	return annotations
}

func (w *writer) metadata(name string, labels, annotations entries) jsonval.Object {
	metadata := jsonval.Object{"name": name}
	for key, e := range map[string]entries{"labels": labels, "annotations": annotations} {
		if len(e.dicts) > 0 {
			metadata[key] = w.actions.add(e.merged())
		} else if len(e.fixed)+len(e.templated) > 0 {
			metadata[key] = w.mapping(e)
		}
	}
	return metadata
}

// mapping returns entries without dicts as a YAML mapping.
func (w *writer) mapping(e entries) jsonval.Object {
	object := jsonval.Object{}
	for name, text := range e.fixed {
		object[name] = text
	}
	for name, text := range e.templated {
		object[name] = w.actions.text(text)
	}
	return object
}

// merged returns an action that writes all entries. It merges them, as a dict may be empty or repeat a key.
func (e entries) merged() string {
	arguments, format := map[string]string{}, "{{- merge (%s) %s | toYaml | nindent 4 }}"
	for name, text := range e.fixed {
		if arguments[name] = strconv.Quote(text); strings.Contains(text, noValue) {
			format = "{{ merge (%s) %s | toJson }}" // This escapes <.
		}
	}
	for name, text := range e.templated {
		arguments[name] = "(" + evaluated(text) + ")"
	}
	dict := []string{"dict"}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		dict = append(dict, strconv.Quote(name), arguments[name])
	}
	return fmt.Sprintf(format, strings.Join(dict, " "), strings.Join(e.dicts, " "))
}
