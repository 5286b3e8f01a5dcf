package kubebuilder

import "path"

// AliasOf returns the usual alias of a package: corev1 for k8s.io/api/core/v1.
func AliasOf(importPath string) string {
	parent, name := path.Split(importPath)
	if len(name) > 1 && name[0] == 'v' && name[1] >= '0' && name[1] <= '9' && parent != "" {
		return path.Base(parent) + name
	}
	return name
}
