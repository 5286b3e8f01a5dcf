package crds

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// actions has pairs of a placeholder in an object, and the template action that replaces the placeholder in the YAML.
type actions []string

// add returns the placeholder for an action. No spec has such a text by chance.
func (a *actions) add(action string) string {
	word := fmt.Sprintf("kindsmith-%x", sha256.Sum256([]byte(action)))
	*a = append(*a, word, action)
	return word
}

// prepareTemplates takes the CRDs of all sets in order, and puts placeholders into those of the Helm sets.
func prepareTemplates(sets []model.CRDSet, objects []jsonval.Object) actions {
	var a actions
	for _, set := range sets {
		for i, object := range objects[:len(set.CRDs)] {
			if set.Helm == nil {
				break
			}
			if protected, changed := a.protect(object); changed {
				object = jsonval.Get[jsonval.Object](protected)
				objects[i] = object
			}
			metadata := jsonval.Get[jsonval.Object](object, "metadata")
			a.setMetadata(metadata, "labels", set.CRDs[i].Labels, set.Helm.Labels, set.Helm.MoreLabels)
			a.setMetadata(metadata, "annotations", set.CRDs[i].Annotations, set.Helm.Annotations, set.Helm.MoreAnnotations)
			a.setService(jsonval.Get[jsonval.Object](object, "spec", "conversion", "webhook", "clientConfig"), set.Helm)
		}
		objects = objects[len(set.CRDs):]
	}
	return a
}

// noValue is what Helm deletes from all that it has rendered.
const noValue = "<no value>"

// protect returns a value in which each string that Helm would change is written with JSON's escapes.
func (a *actions) protect(value any) (result any, changed bool) {
	switch value := value.(type) {
	case string:
		if strings.Contains(value, noValue) {
			return a.add(strings.NewReplacer("<", `\u003c`, "{", `\u007b`).Replace(jsonval.Text(value))), true
		}
	case []any:
		for i, item := range value {
			if protected, differs := a.protect(item); differs {
				value, changed = slices.Replace(slices.Clone(value), i, i+1, protected), true
			}
		}
		return value, changed
	case jsonval.Object:
		for key, member := range value {
			if protected, differs := a.protect(member); differs {
				value, changed = maps.Clone(value), true
				value[key] = protected
			}
		}
		return value, changed
	}
	return value, false
}

// evaluated returns the pipeline that gives the result of template text.
func evaluated(text string) string { return "tpl " + strconv.Quote(text) + " ." }

// text returns the YAML value for template text.
func (a *actions) text(text string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return a.add("{{ " + evaluated(text) + " | quote }}")
}

// setMetadata writes labels or annotations. Those from a pipeline are merged, as there may be none or the same keys.
func (a *actions) setMetadata(
	metadata jsonval.Object, key string, fixed, templated map[string]string, pipeline string,
) {
	if pipeline == "" {
		for name, text := range templated {
			if metadata[key] == nil {
				metadata[key] = jsonval.Object{}
			}
			jsonval.Get[jsonval.Object](metadata, key)[name] = a.text(text)
		}
		return
	}
	arguments := map[string]string{}
	for name, text := range fixed {
		arguments[name] = strconv.Quote(text)
	}
	for name, text := range templated {
		arguments[name] = "(" + evaluated(text) + ")"
	}
	dict := []string{"dict"}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		dict = append(dict, strconv.Quote(name), arguments[name])
	}
	const merge = "{{- merge (%s) (fromYaml (%s)) | toYaml | nindent 4 }}"
	metadata[key] = a.add(fmt.Sprintf(merge, strings.Join(dict, " "), pipeline))
}

// setService points the conversion webhook, if there is one, at the release's own Service.
func (a *actions) setService(clientConfig jsonval.Object, helm *model.Helm) {
	if clientConfig == nil || helm.Service == "" {
		return
	}
	service := jsonval.Get[jsonval.Object](clientConfig, "service")
	if service == nil {
		service = jsonval.Object{"path": "/convert"}
	}
	service["namespace"], service["name"] = a.text(helm.Namespace), a.text(helm.Service)
	clientConfig["service"] = service
	delete(clientConfig, "url")
}

// asTemplates turns the YAML files of a set into templates, in which all but the set's own strings stays text.
func asTemplates(set model.CRDSet, files []output.File, a actions, diags *diag.List) []output.File {
	replacer := strings.NewReplacer(append([]string{"{{", "{{`{{`}}"}, a...)...)
	for i, file := range files {
		text := replacer.Replace(string(file.Content))
		if set.Helm.If != "" {
			text = "{{- if " + set.Helm.If + " }}\n" + text + "{{- end }}\n"
		}
		files[i].Content, files[i].AddNotice = []byte(text), emit.NoticeInComment("{{/* ", " */}}\n")
	}
	checkReleaseSize(set, files, diags)
	return files
}
