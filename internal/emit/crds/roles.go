package crds

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// builtInRoles has, for a value of `access`, the roles of Kubernetes that may read the kind and that may write it.
var builtInRoles = map[string]struct{ readers, writers []string }{
	"view":  {readers: []string{"view", "edit", "admin"}},
	"admin": {readers: []string{"view", "edit", "admin"}, writers: []string{"admin"}},
	"edit":  {readers: []string{"view", "edit", "admin"}, writers: []string{"edit", "admin"}},
}

// addRoles adds the ClusterRoles for a kind's readers and writers. Its status is left to its controller.
func (w *writer) addRoles(definition *model.CRD) {
	resource := definition.Resource
	rule := func(name string, verbs ...any) any {
		return jsonval.Object{"apiGroups": []any{resource.Group}, "resources": []any{name}, "verbs": verbs}
	}
	var hasStatus, hasScale bool
	for _, version := range definition.Spec.Versions {
		if subresources := version.Subresources; subresources != nil {
			hasStatus, hasScale = hasStatus || subresources.Status != nil, hasScale || subresources.Scale != nil
		}
	}
	read := []any{rule(resource.Plural, "get", "list", "watch")}
	write := []any{rule(resource.Plural, "create", "update", "patch", "delete", "deletecollection")}
	if hasStatus {
		read = append(read, rule(resource.Plural+"/status", "get"))
	}
	if hasScale {
		read = append(read, rule(resource.Plural+"/scale", "get"))
		write = append(write, rule(resource.Plural+"/scale", "update", "patch"))
	}

	add := func(suffix string, rules []any, builtIn []string) {
		labels := w.labels(w.set.Labels)
		for _, role := range builtIn {
			labels.fixed["rbac.authorization.k8s.io/aggregate-to-"+role] = "true"
		}
		w.add(manifest{path: w.besideCRD(definition, "roles"), object: jsonval.Object{
			"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole",
			"metadata": w.metadata(definition.Name+suffix, labels, entries{}), "rules": rules,
		}})
	}
	add("-viewer", read, builtInRoles[resource.Access].readers)
	add("-editor", slices.Concat(read, write), builtInRoles[resource.Access].writers)
}
