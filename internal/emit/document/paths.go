package document

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// endpoint makes the operations of one path.
type endpoint struct {
	*builder
	// noun follows the verb in the ID of each operation, as in listTasksExampleComV1NamespacedTask.
	noun, tag string
	gvk       jsonval.Object
}

// addPaths adds the paths of one version of a kind, and of its subresources.
func (b *builder) addPaths(
	crd *model.CRD, version apiextensionsv1.CustomResourceDefinitionVersion, object, list jsonval.Object,
) {
	group, names := crd.Spec.Group, crd.Spec.Names
	prefix, tag := "/apis/"+group+"/"+version.Name, naming.Exported(group)+naming.Exported(version.Name)
	gvk := jsonval.Object{"group": group, "version": version.Name, "kind": names.Kind}
	noun, parameters := tag+names.Kind, []any{}
	add := func(path string, operations jsonval.Object) {
		for _, operation := range operations {
			if version.Deprecated {
				jsonval.Get[jsonval.Object](operation)["deprecated"] = true
			}
		}
		operations["parameters"], b.paths[path] = parameters, operations
	}
	if crd.Spec.Scope == apiextensionsv1.NamespaceScoped {
		all := endpoint{b, noun + "ForAllNamespaces", tag, gvk}
		add(prefix+"/"+names.Plural, jsonval.Object{"get": all.operation("list", list, nil, "ListOptions")})
		prefix, noun = prefix+"/namespaces/{namespace}", tag+"Namespaced"+names.Kind
		parameters = append(parameters, pathParameter("namespace"))
	}

	resource, status := endpoint{b, noun, tag, gvk}, b.shared(model.MetaV1+".Status")
	add(prefix+"/"+names.Plural, jsonval.Object{
		"get":    resource.operation("list", list, nil, "ListOptions"),
		"post":   resource.operation("create", object, asJSON(object), "CreateOptions"),
		"delete": resource.operation("deleteCollection", list, nil, "ListOptions", "DeleteOptions"),
	})

	item, operations := prefix+"/"+names.Plural+"/{name}", resource.readAndWrite(object)
	parameters = append(parameters, pathParameter("name"))
	// The answer is the object for as long as a finalizer keeps it.
	deleted := jsonval.Object{"anyOf": []any{object, status}}
	operations["delete"] = resource.operation("delete", deleted, nil, "DeleteOptions")
	add(item, operations)

	if version.Subresources != nil && version.Subresources.Status != nil {
		add(item+"/status", endpoint{b, noun + "Status", tag, gvk}.readAndWrite(object))
	}
	if version.Subresources != nil && version.Subresources.Scale != nil {
		scale := endpoint{b, noun + "Scale", tag, jsonval.Object{"group": "autoscaling", "version": "v1", "kind": "Scale"}}
		add(item+"/scale", scale.readAndWrite(b.shared("k8s.io/api/autoscaling/v1.Scale")))
	}
}

func pathParameter(name string) jsonval.Object {
	return jsonval.Object{"name": name, "in": "path", "required": true, "schema": jsonval.Object{"type": "string"}}
}

func asJSON(schema jsonval.Object) jsonval.Object {
	return jsonval.Object{"application/json": jsonval.Object{"schema": schema}}
}

func (e endpoint) readAndWrite(object jsonval.Object) jsonval.Object {
	// A patch has only some of the fields, so it does not fit the kind's schema.
	partial := jsonval.Object{"type": "object", "additionalProperties": true}
	patches := jsonval.Object{
		"application/apply-patch+yaml": jsonval.Object{"schema": partial},
		"application/merge-patch+json": jsonval.Object{"schema": partial},
		"application/json-patch+json":  jsonval.Object{"schema": jsonval.Object{"type": "array", "items": partial}},
	}
	return jsonval.Object{
		"get":   e.operation("read", object, nil, "GetOptions"),
		"put":   e.operation("replace", object, asJSON(object), "UpdateOptions"),
		"patch": e.operation("patch", object, patches, "PatchOptions"),
	}
}

// operation takes the schema of the answer, the content of the request or nil, and the types that give the query.
func (e endpoint) operation(verb string, answer, content jsonval.Object, options ...string) jsonval.Object {
	success := jsonval.Object{"description": "Success", "content": asJSON(answer)}
	responses := jsonval.Object{
		"default": jsonval.Object{"description": "Failure", "content": asJSON(e.shared(model.MetaV1 + ".Status"))},
	}
	for _, code := range successCodes[verb] {
		responses[code] = success
	}
	var parameters []any
	for _, name := range options {
		parameters = append(parameters, e.query(name)...)
	}
	operation := jsonval.Object{
		"operationId": verb + e.noun, "tags": []any{e.tag}, "parameters": parameters, "responses": responses,
		gvkKeyword: e.gvk,
	}
	if content != nil {
		operation["requestBody"] = jsonval.Object{"required": true, "content": content}
	}
	return operation
}

var successCodes = map[string][]string{
	"list": {"200"}, "read": {"200"}, "create": {"201"}, "replace": {"200"}, "patch": {"200", "201"},
	"delete": {"200", "202"}, "deleteCollection": {"200"},
}
