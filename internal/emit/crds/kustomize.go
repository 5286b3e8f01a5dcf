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
	"github.com/kindsmith/kindsmith/internal/output"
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

func namesPaths(in emit.Input) []string {
	out := in.API.Output
	if out.Kustomization.Value == "" || !callsService(out.Sets[out.KustomizedSet]) {
		return nil
	}
	return []string{Names(path.Dir(out.Kustomization.Value)).Path}
}

func callsService(set model.CRDSet) bool {
	return slices.ContainsFunc(set.CRDs, func(definition *model.CRD) bool {
		_, found := newWriter(set).serviceOf(definition)
		return found
	})
}

// kustomization lists the files of the specs that share a directory.
func kustomization(wanted []emit.Wanted, _ *diag.List) []byte {
	var k Kustomization
	for _, by := range wanted {
		set := by.API.Output.Sets[by.API.Output.KustomizedSet]
		dir, _ := filepath.Abs(filepath.Join(by.Dir, path.Dir(by.Path)))
		relative := func(name string) string {
			// The spec was read from the working directory, and both paths start from the spec's.
			name, _ = filepath.Abs(filepath.Join(by.Dir, name))
			name, _ = filepath.Rel(dir, name)
			return filepath.ToSlash(name)
		}
		for _, definition := range set.CRDs {
			k.Resources = append(k.Resources, relative(set.PathOf(definition)))
		}
		k.AddCompanions(by.API, set, relative)
	}
	return yamldoc.Marshal(k.Object())
}

// Kustomization is the content of a kustomization.yaml.
type Kustomization struct {
	Resources []string
	Patches   []any
	// NeedsNames is set if it refers to the file that Names returns.
	NeedsNames    bool
	vars, escapes []any
}

// Names returns the file that tells kustomize which fields hold names. It goes in the kustomization's directory.
func Names(dir string) output.File {
	return output.File{Path: path.Join(dir, namesName), Content: []byte(names)}
}

// AddCompanions adds all of a plain set but its CRDs. relative turns a path from the spec into one from the
// kustomization.
func (k *Kustomization) AddCompanions(api *model.API, set model.CRDSet, relative func(string) string) {
	k.NeedsNames = k.NeedsNames || callsService(set)
	for _, definition := range set.CRDs {
		k.escapes = append(k.escapes, escapeDollars(definition)...)
	}
	if set.IsInChart("crds") {
		return
	}
	w := newWriter(set)
	w.addCompanions(api)
	for _, m := range w.manifests {
		k.Resources = append(k.Resources, relative(m.path))
	}
	for _, s := range w.services() {
		vars, patches := w.followService(s)
		k.vars, k.Patches = append(k.vars, vars...), append(k.Patches, patches...)
	}
}

// Object returns the kustomization as kustomize reads it.
func (k *Kustomization) Object() jsonval.Object {
	object := jsonval.Object{
		"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization",
		"resources": jsonval.List(slices.Compact(slices.Sorted(slices.Values(k.Resources)))),
	}
	if k.NeedsNames {
		object["configurations"] = []any{namesName}
	}
	if k.vars != nil {
		object["vars"], object["patches"] = k.vars, slices.Concat(k.Patches, k.escapes)
	} else if k.Patches != nil {
		object["patches"] = k.Patches
	}
	return object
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
	patches = []any{patch(certificate, "/spec/dnsNames", []any{name + "." + namespace + ".svc"})}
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

// patch sets a field. It also works on a CRD that lacks the field, as controller-gen's does after `eject`.
func patch(target jsonval.Object, pointer string, value any) jsonval.Object {
	operation := jsonval.Object{"op": "add", "path": pointer, "value": value}
	return jsonval.Object{"target": target, "patch": string(yamldoc.Marshal([]any{operation}))}
}
