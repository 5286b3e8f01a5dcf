package crds

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const (
	kustomizationName = "kustomization.yaml"
	namesName         = "kustomization-names.yaml"

	annotationsPointer = "/metadata/annotations"
)

// names is the content of the file namesName. The last two paths have [] so that they cannot conflict with
// kubebuilder's entries for the same fields.
const names = `# The fields that kustomize must change when it renames or moves the webhook's objects.
nameReference:
- kind: Service
  version: v1
  fieldSpecs:
  - kind: CustomResourceDefinition
    path: spec/conversion/webhook/clientConfig/service
- kind: Issuer
  group: cert-manager.io
  fieldSpecs:
  - kind: Certificate
    group: cert-manager.io
    path: spec/issuerRef/name
varReference:
- kind: Certificate
  group: cert-manager.io
  path: spec/dnsNames
namespace:
- kind: MutatingWebhookConfiguration
  path: webhooks[]/clientConfig/service/namespace
- kind: ValidatingWebhookConfiguration
  path: webhooks[]/clientConfig/service/namespace
`

// SharedFiles implements emit.Sharer.
func (Emitter) SharedFiles() []emit.SharedFile {
	return []emit.SharedFile{
		{Name: kustomizationName, Paths: kustomizationPaths, Render: kustomization},
		{Name: namesName, Paths: namesPaths, Render: func([]emit.Wanted, *diag.List) []byte { return []byte(names) }},
	}
}

func kustomizationPaths(in emit.Input) []string {
	if name := in.API.Output.Kustomization.Value; name != "" {
		return []string{name}
	}
	return nil
}

// namesPaths has the file namesName if a kustomization lists a CRD that calls a Service.
func namesPaths(in emit.Input) []string {
	out := in.API.Output
	w := newWriter(out.Sets[out.KustomizedSet])
	callsService := func(definition *model.CRD) bool {
		_, found := w.serviceOf(definition)
		return found
	}
	if out.Kustomization.Value == "" || !slices.ContainsFunc(w.set.CRDs, callsService) {
		return nil
	}
	return []string{path.Join(path.Dir(out.Kustomization.Value), namesName)}
}

// kustomization lists the files of the specs that share a directory.
func kustomization(wanted []emit.Wanted, _ *diag.List) []byte {
	var resources []string
	var vars, patches, escapes []any
	object := jsonval.Object{"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"}
	for _, by := range wanted {
		w := newWriter(by.API.Output.Sets[by.API.Output.KustomizedSet])
		for _, definition := range w.set.CRDs {
			w.add(manifest{path: w.set.PathOf(definition)})
			escapes = append(escapes, escapeDollars(definition)...)
		}
		if !w.set.IsInChart("crds") {
			w.addCompanions(by.API)
			for _, s := range w.services() {
				ownVars, ownPatches := w.followService(s)
				vars, patches = append(vars, ownVars...), append(patches, ownPatches...)
			}
		}
		dir, _ := filepath.Abs(filepath.Join(by.Dir, path.Dir(by.Path)))
		for _, m := range w.manifests {
			// The spec was read from the working directory, and both paths start from the spec's.
			file, _ := filepath.Abs(filepath.Join(by.Dir, m.path))
			name, _ := filepath.Rel(dir, file)
			resources = append(resources, filepath.ToSlash(name))
		}
		if namesPaths(by.Input) != nil {
			object["configurations"] = []any{namesName}
		}
	}
	slices.Sort(resources)
	object["resources"] = jsonval.List(slices.Compact(resources))
	if vars != nil {
		object["vars"], object["patches"] = vars, append(patches, escapes...)
	}
	return yamldoc.Marshal(object)
}

// followService returns what makes cert-manager's strings follow a Service that an overlay renames or moves.
// Those strings hold a name and a namespace, so kustomize cannot take them for references. Only vars get their values
// after the overlay has run: replacements would get them before.
func (w *writer) followService(s service) (vars, patches []any) {
	if !w.usesCertManager() {
		return nil, nil
	}
	variable := func(field string) string {
		name := strings.ToUpper(s.namespace + "_" + s.name + "_" + field)
		vars = append(vars, jsonval.Object{
			"name": name, "fieldref": jsonval.Object{"fieldPath": "metadata." + field},
			"objref": jsonval.Object{"apiVersion": "v1", "kind": "Service", "namespace": s.namespace, "name": s.name},
		})
		return "$(" + name + ")"
	}
	namespace, name := variable("namespace"), variable("name")
	certificate := jsonval.Object{"kind": "Certificate", "namespace": s.namespace, "name": s.name}
	patches = []any{patch(certificate, "/spec/dnsNames/0", name+"."+namespace+".svc")}
	for _, definition := range w.set.CRDs {
		if own, _ := w.serviceOf(definition); own.String() == s.String() {
			// The admission configurations have the CRD's name too.
			target := jsonval.Object{"name": regexp.QuoteMeta(definition.Name)}
			patches = append(patches, patch(target, jsonval.Pointer(annotationsPointer, injectCA), namespace+"/"+name))
		}
	}
	return vars, patches
}

// escapeDollars returns the patches that keep a CRD's annotations as they are. With vars, kustomize reads $$ as $.
func escapeDollars(definition *model.CRD) (patches []any) {
	target := jsonval.Object{"kind": "CustomResourceDefinition", "name": regexp.QuoteMeta(definition.Name)}
	for _, key := range slices.Sorted(maps.Keys(definition.Annotations)) {
		if text := definition.Annotations[key]; strings.Contains(text, "$") {
			escaped := strings.ReplaceAll(text, "$", "$$")
			patches = append(patches, patch(target, jsonval.Pointer(annotationsPointer, key), escaped))
		}
	}
	return patches
}

func patch(target jsonval.Object, pointer, value string) jsonval.Object {
	operation := jsonval.Object{"op": "replace", "path": pointer, "value": value}
	return jsonval.Object{"target": target, "patch": string(yamldoc.Marshal([]any{operation}))}
}
