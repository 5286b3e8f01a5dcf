package writepath

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"

	apiextensionshelpers "k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"
)

const (
	// MaxStoredSize is the default of etcd's --max-request-bytes.
	MaxStoredSize = 3 << 19
	// generatedSuffix stands for the random end of a generated name.
	generatedSuffix = "xxxxx"
)

// Create writes a new object with strict field validation. One without a namespace goes to "default", as with kubectl.
//
// It returns errors, or else the object as a client reads it back: pruned and defaulted, but without the metadata that
// differs from one cluster to the next.
func (v *Version) Create(ctx context.Context, object Object) (Object, field.ErrorList) {
	return v.write(object, func(r *request) { r.create(ctx) })
}

// Update is Create for an object that replaces old.
func (v *Version) Update(ctx context.Context, object, old Object) (Object, field.ErrorList) {
	return v.write(object, func(r *request) { r.update(ctx, old) })
}

// UpdateStatus writes to the status subresource of old. Without that subresource it is Update.
func (v *Version) UpdateStatus(ctx context.Context, object, old Object) (Object, field.ErrorList) {
	if !v.HasStatus() {
		return v.Update(ctx, object, old)
	}
	return v.write(object, func(r *request) { r.updateStatus(ctx, old) })
}

// ToObject copies a typed or unstructured object as a request does, through JSON. That turns 1.0 into an integer.
func ToObject(value any) (Object, error) {
	object, _, err := throughJSON(value)
	return object, err
}

func throughJSON(value any) (object Object, size int, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = utiljson.Unmarshal(data, &object)
	}
	if err == nil && object == nil {
		err = errors.New("it is nil")
	}
	return object, len(data), err
}

// request is one write on its way through the server. It has the handler's part: decoding, metadata and storing.
type request struct {
	*Version
	// object and meta are the request's own copy. Metadata is changed in meta, and setMeta writes it back.
	object Object
	meta   *metav1.ObjectMeta
	errs   field.ErrorList
}

func (v *Version) write(object Object, operation func(*request)) (Object, field.ErrorList) {
	r := &request{Version: v}
	if r.decode(object) {
		operation(r)
	}
	if len(r.errs) > 0 {
		return nil, r.errs
	}
	r.store()
	return r.object, r.errs
}

func (r *request) report(errs field.ErrorList) { r.errs = append(r.errs, errs...) }

// decode prunes and defaults a copy of the object. The server stops at an unknown field; this goes on,
// so that one run reports everything.
func (r *request) decode(object Object) bool {
	received, size, err := throughJSON(object)
	if err != nil {
		r.report(refuse(OriginRequest, nil, "the object is not JSON: %v", err))
		return false
	}
	if size > MaxStoredSize {
		r.report(refuse(OriginRequest, nil, "the object has %d bytes, and etcd stores at most %d", size, MaxStoredSize))
		return false
	}
	r.object = received
	options := objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true}
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(r.object, options)
	r.report(unknownFields(unknown))
	if err != nil {
		r.report(refuse(OriginRequest, malformedMetadata(r.object["metadata"]), "metadata is malformed: %v", err))
	}
	r.report(r.Prune(r.object))
	r.Default(r.object)
	r.meta = r.normalizeMeta(meta)
	return err == nil
}

func (r *request) create(ctx context.Context) {
	meta := r.meta
	// kubectl clears the resource version, and the server the rest.
	meta.ResourceVersion, meta.UID, meta.CreationTimestamp = "", "", metav1.Time{}
	meta.DeletionTimestamp, meta.DeletionGracePeriodSeconds = nil, nil
	meta.SetSelfLink("")
	if prefix := meta.GenerateName; meta.Name == "" && prefix != "" {
		meta.Name = prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + generatedSuffix
	}
	r.setMeta(r.object, meta)
	r.PrepareForCreate(r.object)
	r.report(r.Validate(ctx, r.object))
}

func (r *request) update(ctx context.Context, stored Object) {
	old, oldMeta, ok := r.load(stored)
	if !ok {
		return
	}
	r.inheritMeta(oldMeta)
	r.setMeta(r.object, r.meta)
	r.setMeta(old, oldMeta)
	r.PrepareForUpdate(r.object, old)
	r.report(r.ValidateUpdate(ctx, r.object, old))
}

func (r *request) updateStatus(ctx context.Context, stored Object) {
	old, oldMeta, ok := r.load(stored)
	if !ok {
		return
	}
	r.setMeta(r.object, r.meta)
	r.setMeta(old, oldMeta)
	r.PrepareForStatusUpdate(r.object, old)
	r.report(r.ValidateStatusUpdate(ctx, r.object, old))
}

// inheritMeta takes over what the server keeps from the stored object. The caller need not know the stored
// resource version, and an old object that was not read from a server lacks the rest.
func (r *request) inheritMeta(old *metav1.ObjectMeta) {
	meta := r.meta
	meta.ResourceVersion, old.ResourceVersion = "1", "1"
	meta.CreationTimestamp = old.CreationTimestamp
	meta.UID = cmp.Or(meta.UID, old.UID)
	old.UID = cmp.Or(old.UID, meta.UID)
	meta.DeletionTimestamp = cmp.Or(old.DeletionTimestamp, meta.DeletionTimestamp)
	meta.DeletionGracePeriodSeconds = cmp.Or(meta.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
}

// malformedMetadata returns the path of the first value that does not decode; the decoder's error has none.
func malformedMetadata(metadata any) *field.Path {
	fails := func(key string, value any) bool {
		_, _, err := objectmeta.GetObjectMeta(Object{"metadata": Object{key: value}}, false)
		return err != nil
	}
	fields, _ := metadata.(Object)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !fails(key, fields[key]) {
			continue
		}
		entries, _ := fields[key].(Object)
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if !fails(key, Object{}) && fails(key, Object{name: entries[name]}) {
				return metadataPath.Child(key, name)
			}
		}
		return metadataPath.Child(key)
	}
	return metadataPath
}

// normalizeMeta sets the namespace as kubectl would, and drops the metadata that the server ignores.
func (r *request) normalizeMeta(meta *metav1.ObjectMeta) *metav1.ObjectMeta {
	if meta == nil {
		meta = &metav1.ObjectMeta{}
	}
	if !r.resource.namespaced() {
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

func (r *request) setMeta(object Object, meta *metav1.ObjectMeta) {
	if err := objectmeta.SetObjectMeta(object, meta); err != nil {
		r.report(refuse(OriginRequest, metadataPath, "metadata is malformed: %v", err))
	}
}

// load returns the stored object as the server reads it for this request.
func (r *request) load(old Object) (Object, *metav1.ObjectMeta, bool) {
	if old["apiVersion"] != r.apiVersion && r.resource.UsesWebhook() {
		r.report(refuse(OriginOldObject, field.NewPath("apiVersion"),
			"the old object is in %v, and only the conversion webhook can convert it", old["apiVersion"]))
		return nil, nil, false
	}
	old, err := ToObject(old)
	var meta *metav1.ObjectMeta
	if err == nil {
		meta, _, err = objectmeta.GetObjectMeta(old, true)
	}
	if err != nil {
		r.report(refuse(OriginOldObject, nil, "the old object is malformed: %v", err))
		return nil, nil, false
	}
	r.Prune(old)
	r.Default(old)
	old["apiVersion"] = r.apiVersion
	meta = r.normalizeMeta(meta)
	meta.Generation = max(meta.Generation, 1)
	return old, meta, true
}

// store makes the object what reading it back gives. What a webhook would do to it is not known.
func (r *request) store() {
	storage := r.Version
	if !r.resource.UsesWebhook() {
		// A CRD that the server accepts has a storage version.
		name, _ := apiextensionshelpers.GetCRDStorageVersion(r.resource.CRD)
		if compiled, err := r.resource.Version(name); err == nil {
			storage = compiled
		}
	}
	storage.Prune(r.object)
	storage.Default(r.object)
	if storage != r.Version {
		r.Prune(r.object)
	}
	meta := metaOf(r.object)
	meta.SetUID("")
	meta.SetResourceVersion("")
	meta.SetCreationTimestamp(metav1.Time{})
}
