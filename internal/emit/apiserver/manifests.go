package apiserver

import (
	"bytes"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const rbacGroup = "rbac.authorization.k8s.io"

// manifests returns an APIService for each served version, and the roles that the server itself needs.
func manifests(server model.APIServer, crds []*model.CRD) []byte {
	services := map[string]jsonval.Object{}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			if name := version.Name + "." + crd.Spec.Group; version.Served {
				services[name] = apiService(server, crd.Spec.Group, version.Name)
			}
		}
	}
	var documents [][]byte
	for _, name := range slices.Sorted(maps.Keys(services)) {
		documents = append(documents, yamldoc.Marshal(services[name]))
	}
	for _, object := range roles(server) {
		documents = append(documents, yamldoc.Marshal(object))
	}
	return bytes.Join(documents, []byte("---\n"))
}

// apiService has no caBundle, so applying it again keeps the one that cert-manager or an administrator has set.
func apiService(server model.APIServer, group, version string) jsonval.Object {
	return jsonval.Object{
		"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
		"metadata": jsonval.Object{
			"name":        version + "." + group,
			"annotations": jsonval.Object{"cert-manager.io/inject-ca-from": server.Namespace + "/" + server.Service},
		},
		"spec": jsonval.Object{
			"group": group, "version": version,
			// These are the priorities of a CRD. Versions with one priority are sorted by their names.
			"groupPriorityMinimum": int64(1000), "versionPriority": int64(100),
			"service": jsonval.Object{"namespace": server.Namespace, "name": server.Service},
		},
	}
}

func roles(server model.APIServer) []jsonval.Object {
	name := server.Namespace + ":" + server.Service
	binding := func(roleKind, role string, metadata jsonval.Object) jsonval.Object {
		return jsonval.Object{
			"apiVersion": rbacGroup + "/v1", "kind": roleKind + "Binding", "metadata": metadata,
			"roleRef":  jsonval.Object{"apiGroup": rbacGroup, "kind": roleKind, "name": role},
			"subjects": []any{jsonval.Object{"kind": "ServiceAccount", "namespace": server.Namespace, "name": server.Service}},
		}
	}
	read := func(group string, resources ...any) any {
		return jsonval.Object{"apiGroups": []any{group}, "resources": resources, "verbs": []any{"get", "list", "watch"}}
	}
	// The server runs the cluster's admission, and its priority and fairness.
	rules := []any{
		read("", "namespaces"),
		read("admissionregistration.k8s.io", "mutatingwebhookconfigurations", "validatingwebhookconfigurations",
			"mutatingadmissionpolicies", "mutatingadmissionpolicybindings",
			"validatingadmissionpolicies", "validatingadmissionpolicybindings"),
		read("flowcontrol.apiserver.k8s.io", "flowschemas", "prioritylevelconfigurations"),
	}
	return []jsonval.Object{
		{"apiVersion": rbacGroup + "/v1", "kind": "ClusterRole", "metadata": jsonval.Object{"name": name}, "rules": rules},
		binding("ClusterRole", name, jsonval.Object{"name": name}),
		binding("ClusterRole", "system:auth-delegator", jsonval.Object{"name": name + ":auth-delegator"}),
		binding("Role", "extension-apiserver-authentication-reader",
			jsonval.Object{"name": name + ":authentication-reader", "namespace": "kube-system"}),
	}
}
