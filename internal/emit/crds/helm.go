package crds

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit"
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

// port returns the YAML value for template text that gives the number or the name of a port.
func (a *actions) port(text string) any {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number
	}
	if !strings.Contains(text, "{{") {
		return text
	}
	return a.add("{{ " + evaluated(text) + " }}")
}

// optional returns the YAML value for a key that is left out if a pipeline is empty. An empty value would make Helm
// an owner of the field, and its next upgrade would conflict with whoever filled the field in.
func (a *actions) optional(key, pipeline string) string {
	word := a.add(pipeline)
	*a = append(*a, key+": "+word, "{{ with "+pipeline+" }}"+key+": {{ quote . }}{{ end }}")
	return word
}

// unless returns the lines around a document that is left out unless a pipeline, if there is one, is empty.
func (a *actions) unless(pipeline string) (before, after string) {
	if pipeline == "" {
		return "", ""
	}
	return a.add("{{- if not ("+pipeline+") }}") + "\n", a.add("{{- end }}") + "\n"
}

// asTemplates turns the YAML files of a set into templates, in which all but the set's own strings stays text.
func (w *writer) asTemplates(files []output.File) {
	replacer := strings.NewReplacer(append([]string{"{{", "{{`{{`}}"}, w.actions...)...)
	for i, file := range files {
		text := replacer.Replace(string(file.Content))
		if w.helm.If != "" {
			text = "{{- if " + w.helm.If + " }}\n" + text + "{{- end }}\n"
		}
		files[i].Content, files[i].AddNotice = []byte(text), emit.NoticeInComment("{{/* ", " */}}\n")
	}
}
