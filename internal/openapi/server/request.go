package server

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	kubeversion "k8s.io/apimachinery/pkg/version"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// maxStoredSize is the default of etcd's --max-request-bytes.
const maxStoredSize = 3 << 19

// request is one write on its way through the server. This file has the handler's part: routing, decoding, storing.
type request struct {
	*Validator
	version *version
	schema  *Schema
	// object and meta are the request's own copy. Metadata is changed in meta, and setMeta writes it back.
	object   jsonval.Object
	meta     *metav1.ObjectMeta
	problems []Problem
}

func (r *request) reject(code diag.Code, path, format string, args ...any) *Problem {
	r.problems = append(r.problems, Problem{Code: code, Path: path, Message: fmt.Sprintf(format, args...)})
	return &r.problems[len(r.problems)-1]
}

// route finds the served version that the object names.
func (r *request) route(object jsonval.Object) bool {
	kind, apiVersion := r.crd.Spec.Names.Kind, jsonval.Get[string](object, "apiVersion")
	if object["kind"] != kind {
		r.reject(UnknownKind, "kind", "kind must be %s", kind)
		return false
	}
	r.version = r.versionOf(object)
	if r.version == nil || !r.version.Served {
		hint := "no version of it is served"
		if served := r.served(func(*version) bool { return true }); len(served) > 0 {
			hint = "use " + strings.Join(served, " or ")
		}
		r.reject(UnknownKind, "apiVersion", "%s is not served in %s", kind, apiVersion).Hint = hint
		return false
	}
	var err error
	r.schema, err = r.version.schema()
	if err != nil {
		r.reject(InvalidResource, "", "the server cannot serve %s: %v", kind, err)
	}
	return err == nil
}

func (v *Validator) versionOf(object jsonval.Object) *version {
	if name, ok := strings.CutPrefix(jsonval.Get[string](object, "apiVersion"), v.crd.Spec.Group+"/"); ok {
		return v.versions[name]
	}
	return nil
}

// served lists the apiVersion of each served version that is wanted, the highest priority first.
func (v *Validator) served(wanted func(*version) bool) []string {
	var names []string
	for name, version := range v.versions {
		if version.Served && wanted(version) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return kubeversion.CompareKubeAwareVersionStrings(b, a) })
	for i, name := range names {
		names[i] = v.crd.Spec.Group + "/" + name
	}
	return names
}

func (r *request) deprecation() string {
	if !r.version.Deprecated {
		return ""
	}
	if r.version.DeprecationWarning != nil {
		return *r.version.DeprecationWarning
	}
	kind := r.crd.Spec.Names.Kind
	warning := fmt.Sprintf("%s/%s %s is deprecated", r.crd.Spec.Group, r.version.Name, kind)
	newer := r.served(func(v *version) bool {
		return !v.Deprecated && kubeversion.CompareKubeAwareVersionStrings(r.version.Name, v.Name) < 0
	})
	if len(newer) > 0 {
		warning += fmt.Sprintf("; use %s %s", newer[0], kind)
	}
	return warning
}

// decode prunes and defaults a copy of the object. The server stops at an unknown field; this goes on,
// so that one run reports everything.
func (r *request) decode(object jsonval.Object) bool {
	received, size, err := jsonRoundTrip(object)
	if err != nil {
		r.reject(InvalidResource, "", "the object is not JSON: %v", err)
		return false
	}
	if size > maxStoredSize {
		r.reject(InvalidResource, "", "the object has %d bytes, and etcd stores at most %d", size, maxStoredSize)
		return false
	}
	r.object = received
	options := objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true}
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(r.object, options)
	r.problems = append(r.problems, unknownFields(unknown)...)
	if err != nil {
		r.reject(InvalidResource, malformedMetadata(r.object["metadata"]), "metadata is malformed: %v", err)
	}
	r.problems = append(r.problems, r.schema.prune(r.object)...)
	defaulting.Default(r.object, r.schema.structural)
	r.meta = r.normalizeMeta(meta)
	return err == nil
}

// jsonRoundTrip copies an object as a request does, which turns 1.0 into an integer.
func jsonRoundTrip(object jsonval.Object) (received jsonval.Object, size int, err error) {
	data, err := json.Marshal(object)
	if err == nil {
		err = utiljson.Unmarshal(data, &received)
	}
	return received, len(data), err
}

// malformedMetadata returns the path of the first value that does not decode; the decoder's error has none.
func malformedMetadata(metadata any) string {
	fails := func(key string, value any) bool {
		_, _, err := objectmeta.GetObjectMeta(jsonval.Object{"metadata": jsonval.Object{key: value}}, false)
		return err != nil
	}
	fields := jsonval.Get[jsonval.Object](metadata)
	for _, key := range jsonval.Keys(fields) {
		if !fails(key, fields[key]) {
			continue
		}
		entries := jsonval.Get[jsonval.Object](fields[key])
		for _, name := range jsonval.Keys(entries) {
			if !fails(key, jsonval.Object{}) && fails(key, jsonval.Object{name: entries[name]}) {
				return "metadata." + key + "." + name
			}
		}
		return "metadata." + key
	}
	return "metadata"
}

// normalizeMeta sets the namespace as kubectl would, and drops the metadata that the server ignores.
func (v *Validator) normalizeMeta(meta *metav1.ObjectMeta) *metav1.ObjectMeta {
	if meta == nil {
		meta = &metav1.ObjectMeta{}
	}
	if !v.Namespaced() {
		meta.Namespace = ""
	} else if meta.Namespace == "" {
		meta.Namespace = metav1.NamespaceDefault
	}
	// The server's field manager replaces these, also where they are malformed.
	meta.ManagedFields = nil
	meta.OwnerReferences = uniqueOwners(meta.OwnerReferences)
	return meta
}

// uniqueOwners drops each owner that equals an earlier one, as the server does before it validates them.
func uniqueOwners(owners []metav1.OwnerReference) []metav1.OwnerReference {
	var kept []metav1.OwnerReference
	for _, owner := range owners {
		isSame := func(other metav1.OwnerReference) bool { return reflect.DeepEqual(owner, other) }
		if !slices.ContainsFunc(kept, isSame) {
			kept = append(kept, owner)
		}
	}
	return kept
}

func (r *request) setMeta(object jsonval.Object, meta *metav1.ObjectMeta) {
	if err := objectmeta.SetObjectMeta(object, meta); err != nil {
		r.reject(InvalidResource, "metadata", "metadata is malformed: %v", err)
	}
}

// load returns the stored object as the server reads it for this request.
func (r *request) load(old jsonval.Object) (jsonval.Object, *metav1.ObjectMeta, bool) {
	if r.versionOf(old) != r.version && r.usesWebhook() {
		problem := r.reject(OldResource, "apiVersion",
			"the old object is in %v, and only the conversion webhook can convert it", old["apiVersion"])
		problem.Hint = fmt.Sprintf("pass what `kubectl get %s.%s.%s -o yaml` prints",
			r.crd.Spec.Names.Plural, r.version.Name, r.crd.Spec.Group)
		return nil, nil, false
	}
	old, _, err := jsonRoundTrip(old)
	var meta *metav1.ObjectMeta
	if err == nil {
		meta, _, err = objectmeta.GetObjectMeta(old, true)
	}
	if err != nil {
		r.reject(OldResource, "", "the old object is malformed: %v", err)
		return nil, nil, false
	}
	r.schema.prune(old)
	defaulting.Default(old, r.schema.structural)
	old["apiVersion"] = r.object["apiVersion"]
	meta = r.normalizeMeta(meta)
	meta.Generation = max(meta.Generation, 1)
	return old, meta, true
}

// store returns what reading the object back gives. What a webhook would do to it is not known.
func (r *request) store() jsonval.Object {
	storage := r.schema
	if r.storage != nil && !r.usesWebhook() {
		if compiled, err := r.storage.schema(); err == nil {
			storage = compiled
		}
	}
	storage.prune(r.object)
	defaulting.Default(r.object, storage.structural)
	if storage != r.schema {
		r.schema.prune(r.object)
	}
	r.meta.UID, r.meta.ResourceVersion, r.meta.CreationTimestamp = "", "", metav1.Time{}
	r.setMeta(r.object, r.meta)
	return r.object
}
