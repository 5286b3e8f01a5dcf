package helpers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// ConvertJSON converts an object for the API server, to another version of its group. Beyond what the functions for
// Go types do, it leaves values as they were written, fills in defaults, and takes the partial objects of an apply.
func ConvertJSON(object []byte, from schema.GroupVersionKind, to string) ([]byte, error) {
	kind := zzKinds[from.Kind]
	for _, version := range []string{from.Version, to} {
		if apiVersion := from.Group + "/" + version; kind.versions[version].apiVersion != apiVersion {
			return nil, fmt.Errorf("there is no conversion for %s in %s", from.Kind, apiVersion)
		}
	}
	if from.Version == to {
		return object, nil
	}
	in := kind.versions[from.Version].object()
	r := &zzRequest{kind: kind, from: from.Version, to: to, text: object, meta: zzObjectMeta(in)}
	err := utiljson.Unmarshal(object, in)
	if err == nil {
		object, err = r.convert(in, metav1.TypeMeta{APIVersion: kind.versions[to].apiVersion, Kind: from.Kind})
	}
	if err != nil {
		return nil, fmt.Errorf("converting %s %q from %s to %s: %w", from.Kind, r.meta.Name, from.Version, to, err)
	}
	return object, nil
}

// zzRequest is the conversion of one object for the API server.
type zzRequest struct {
	kind     zzKind
	from, to string
	text     []byte
	meta     *metav1.ObjectMeta
	// fields and applied cache source and appliedFields.
	fields  map[string]any
	applied []zzAppliedFields
}

// source returns the object as it came, without its metadata.
func (r *zzRequest) source() map[string]any {
	if r.fields == nil {
		r.fields = zzDecodeFields(r.text)
	}
	return r.fields
}

// zzDecodeFields decodes an object but for its metadata, which is the same in every version and often most of it.
func zzDecodeFields(text []byte) map[string]any {
	var parts map[string]json.RawMessage
	_ = json.Unmarshal(text, &parts) // The text has been decoded or encoded before.
	fields := make(map[string]any, len(parts))
	for name, part := range parts {
		if name != "metadata" {
			fields[name] = zzDecode(part)
		}
	}
	return fields
}

func (r *zzRequest) convert(in zzObject, typeMeta metav1.TypeMeta) ([]byte, error) {
	data, pruned := r.kind.read(r.meta)
	if err := r.keepEmptied(data, in); err != nil {
		return nil, err
	}
	edits, err := r.edits(in)
	if err != nil {
		return nil, err
	}
	undefaulted := pruned || zzHasUndefaulted(data)
	delete(data.Lost, zzWrittenStep(r.from))
	r.tellHooks(data, edits)
	out := r.kind.convert(data, in, r.from, r.to)
	*zzTypeMeta(out) = typeMeta
	if err := r.hookError(data, out); err != nil {
		return nil, err
	}

	r.noteUndefaulted(data, pruned)
	// The API server wants metadata in the answer, and Go would leave out that of a partial object.
	isPlain := len(edits) == 0 && len(r.kind.versions[r.to].defaults) == 0 && !zzHasWrittenStep(data)
	if isPlain && !r.lacksMetadata() && !r.mayHideRoot(data, out) {
		if err := r.kind.write(data, zzObjectMeta(out)); err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}
	*zzObjectMeta(out) = metav1.ObjectMeta{}
	text, err := json.Marshal(out)
	if err != nil {
		return nil, err
	}
	target := zzDecodeFields(text)
	for _, root := range zzRoots {
		// An object whose fields are all hidden is still there, and has its owner.
		if _, isObject := r.source()[root].(map[string]any); isObject && target[root] == nil && r.hasRoot(root) {
			target[root] = map[string]any{}
		}
	}
	r.restoreEdits(data, target)
	r.carryEdits(data, edits, target)
	r.fillDefaults(target, undefaulted)
	delete(data.Lost, zzWrittenStep(r.to))
	if err := r.kind.write(data, r.meta); err != nil {
		return nil, err
	}
	target["metadata"] = r.meta
	return json.Marshal(target)
}

// zzRoots are the fields that Go leaves out of an object when they are empty, and that clients look for.
var zzRoots = []string{"spec", "status"}

func (r *zzRequest) hasRoot(name string) bool {
	path, retyped := r.kind.follow(zzPath{name}, r.from, r.to)
	return slices.Equal(path, zzPath{name}) && !retyped
}

// mayHideRoot reports whether the converted object has an empty spec or status, and the stash may have its fields.
func (r *zzRequest) mayHideRoot(data *zzStash, out zzObject) bool {
	return len(data.Lost) > 0 && slices.ContainsFunc([]string{"Spec", "Status"}, func(name string) bool {
		field := reflect.ValueOf(out).Elem().FieldByName(name)
		return field.IsValid() && field.IsZero() && bytes.Contains(r.text, []byte(`"`+strings.ToLower(name)+`":{`))
	})
}

// zzConvertObject is ConvertJSON for a webhook that decodes and encodes the objects itself.
func zzConvertObject(in, out any) error {
	from, _ := zzKindOf(in)
	to, _ := zzKindOf(out)
	if from.GroupKind() != to.GroupKind() {
		return fmt.Errorf("there is no conversion from %T to %T", in, out)
	}
	text, err := json.Marshal(in)
	if err != nil {
		return err
	}
	if text, err = ConvertJSON(text, from, to.Version); err != nil {
		return err
	}
	reflect.ValueOf(out).Elem().SetZero()
	return utiljson.Unmarshal(text, out)
}

// zzKindOf returns the kind and version of a Go type.
func zzKindOf(object any) (schema.GroupVersionKind, bool) {
	kind, isKnown := zzKindsByType()[reflect.TypeOf(object)]
	return kind, isKnown
}

var zzKindsByType = sync.OnceValue(func() map[reflect.Type]schema.GroupVersionKind {
	kinds := map[reflect.Type]schema.GroupVersionKind{}
	for name, kind := range zzKinds {
		for _, version := range kind.versions {
			if version.apiVersion != "" {
				kinds[reflect.TypeOf(version.object())] = schema.FromAPIVersionAndKind(version.apiVersion, name)
			}
		}
	}
	return kinds
})
