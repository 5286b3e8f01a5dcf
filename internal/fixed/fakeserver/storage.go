package fakeserver

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// storageOptions gives each version of a resource a store.
type storageOptions struct{}

// GetRESTOptions leaves garbage collection off. With no collector, a deletion in the foreground would never end.
func (storageOptions) GetRESTOptions(resource schema.GroupResource, _ runtime.Object) (generic.RESTOptions, error) {
	config := storagebackend.Config{Codec: unstructured.UnstructuredJSONScheme}
	return generic.RESTOptions{
		StorageConfig: config.ForResource(resource), Decorator: newStore, ResourcePrefix: resource.String(),
		DeleteCollectionWorkers: 1,
	}, nil
}

// store reads and writes the objects of one version, in the memory of the server that a request is for.
type store struct {
	// Interface is nil. The handler calls none of its other methods, and they differ from release to release.
	storage.Interface
	// codec converts, prunes and defaults between this version and the storage version.
	codec     runtime.Codec
	newObject func() runtime.Object
}

var versioner storage.APIObjectVersioner

func newStore(
	config *storagebackend.ConfigForResource, _ string, _ func(runtime.Object) (string, error),
	newObject, _ func() runtime.Object, _ storage.AttrFunc, _ storage.IndexerFuncs, _ *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	return &store{codec: config.Codec, newObject: newObject}, func() {}, nil
}

func (*store) Versioner() storage.Versioner { return versioner }

func (s *store) encode(object runtime.Object) (*entry, error) {
	if err := versioner.PrepareObjectForStorage(object); err != nil {
		return nil, err
	}
	data, err := runtime.Encode(s.codec, object)
	if err == nil && len(data) > writepath.MaxStoredSize {
		err = errors.New("etcdserver: request is too large")
	}
	return &entry{data: data}, err
}

func (s *store) decodeInto(stored *entry, object runtime.Object) error {
	if _, _, err := s.codec.Decode(stored.data, nil, object); err != nil {
		return err
	}
	return versioner.UpdateObject(object, stored.resourceVersion)
}

// decode returns an empty object for a nil entry.
func (s *store) decode(stored *entry) (runtime.Object, error) {
	object := s.newObject()
	if stored == nil {
		return object, nil
	}
	return object, s.decodeInto(stored, object)
}

func (s *store) Create(ctx context.Context, key string, object, out runtime.Object, _ uint64) error {
	if version, err := versioner.ObjectResourceVersion(object); err == nil && version != 0 {
		return storage.ErrResourceVersionSetOnCreate
	}
	memory, replaced := memoryOf(ctx), (*entry)(nil)
	seed := seedOf(ctx)
	if seed != nil {
		if err := seed.restore(ctx, object.(*unstructured.Unstructured)); err != nil {
			return err
		}
	}
	created, err := s.encode(object)
	if err != nil {
		return err
	}
	if seed != nil {
		created.resourceVersion = seed.resourceVersion
		if seed.replaces {
			replaced = memory.get(key)
		}
	}
	if _, ok := memory.swap(key, replaced, created); !ok {
		return storage.NewKeyExistsError(key, 0)
	}
	return s.decodeInto(created, out)
}

func (s *store) Get(ctx context.Context, key string, options storage.GetOptions, out runtime.Object) error {
	switch stored := memoryOf(ctx).get(key); {
	case stored != nil:
		return s.decodeInto(stored, out)
	case options.IgnoreNotFound:
		return runtime.SetZeroValue(out)
	default:
		return storage.NewKeyNotFoundError(key, 0)
	}
}

// read returns an entry and its object, if that meets the preconditions.
func (s *store) read(
	ctx context.Context, key string, ignoreNotFound bool, preconditions *storage.Preconditions,
) (*entry, runtime.Object, error) {
	stored := memoryOf(ctx).get(key)
	if stored == nil && !ignoreNotFound {
		return nil, nil, storage.NewKeyNotFoundError(key, 0)
	}
	object, err := s.decode(stored)
	if err == nil {
		err = preconditions.Check(key, object)
	}
	return stored, object, err
}

func (s *store) GuaranteedUpdate(
	ctx context.Context, key string, out runtime.Object, ignoreNotFound bool, preconditions *storage.Preconditions,
	update storage.UpdateFunc, _ runtime.Object,
) error {
	for {
		before, object, err := s.read(ctx, key, ignoreNotFound, preconditions)
		if err != nil {
			return err
		}
		var current storage.ResponseMeta
		if before != nil {
			current.ResourceVersion = before.resourceVersion
		}
		if object, _, err = update(object, current); err != nil {
			return err
		}
		after, err := s.encode(object)
		if err != nil {
			return err
		}
		if before != nil && bytes.Equal(after.data, before.data) {
			return s.decodeInto(before, out)
		}
		if _, ok := memoryOf(ctx).swap(key, before, after); ok {
			return s.decodeInto(after, out)
		}
	}
}

func (s *store) Delete(
	ctx context.Context, key string, out runtime.Object, preconditions *storage.Preconditions,
	validate storage.ValidateObjectFunc, _ runtime.Object, _ storage.DeleteOptions,
) error {
	for {
		before, object, err := s.read(ctx, key, false, preconditions)
		if err == nil {
			err = validate(ctx, object)
		}
		if err != nil {
			return err
		}
		if revision, ok := memoryOf(ctx).swap(key, before, nil); ok {
			return s.decodeInto(&entry{before.data, revision}, out)
		}
	}
}

func (s *store) GetList(ctx context.Context, key string, options storage.ListOptions, list runtime.Object) error {
	wanted := selectionOf(key, options)
	at, firstKey, err := storage.ValidateListOptions(wanted.key, versioner, options)
	if err != nil {
		return err
	}
	entries, revision := memoryOf(ctx).snapshot(uint64(at))
	keys := slices.DeleteFunc(wanted.keysOf(entries), func(key string) bool { return key < firstKey })
	var items []runtime.Object
	read := 0
	for ; read < len(keys) && (options.Predicate.Limit <= 0 || int64(len(items)) < options.Predicate.Limit); read++ {
		item, err := s.selected(entries[keys[read]], wanted)
		if err != nil {
			return err
		}
		if item != nil {
			items = append(items, item)
		}
	}
	if err := meta.SetList(list, items); err != nil {
		return err
	}
	if read == len(keys) {
		return versioner.UpdateList(list, revision, "", nil)
	}
	next, remaining, err := storage.PrepareContinueToken(
		keys[read-1], wanted.key, int64(revision), int64(len(keys)), true, options)
	if err != nil {
		return err
	}
	return versioner.UpdateList(list, revision, next, remaining)
}

// selection is the objects that a list or a watch asks for.
type selection struct {
	storage.ListOptions
	// key is that of the one object, or with Recursive what the keys start with.
	key string
}

func selectionOf(key string, options storage.ListOptions) selection {
	if options.Recursive {
		key = strings.TrimSuffix(key, "/") + "/"
	}
	return selection{options, key}
}

func (s selection) has(key string) bool {
	return key == s.key || s.Recursive && strings.HasPrefix(key, s.key)
}

func (s selection) keysOf(entries map[string]*entry) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), func(key string) bool { return !s.has(key) })
}

// selected returns the object of an entry, or nil if there is none or the selectors do not match it.
func (s *store) selected(stored *entry, wanted selection) (runtime.Object, error) {
	if stored == nil {
		return nil, nil
	}
	object, err := s.decode(stored)
	if err != nil {
		return nil, err
	}
	if matches, err := wanted.Predicate.Matches(object); !matches {
		return nil, err
	}
	return object, nil
}
