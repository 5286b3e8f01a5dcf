package fakeserver

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"sync"
)

// memory stands in for etcd. It keeps every change, so that a list or a watch can start at any revision.
type memory struct {
	lock     sync.Mutex
	revision uint64
	entries  map[string]*entry
	changes  []change
	// changed is closed and replaced at each change.
	changed chan struct{}
}

// entry is an object in its storage version. It never changes.
type entry struct {
	data            []byte
	resourceVersion uint64
}

// change replaces one entry with another. Either is nil where there is no object.
type change struct {
	key           string
	revision      uint64
	before, after *entry
}

type memoryKey struct{}

func newMemory() *memory {
	// A resource version of zero means "any".
	return &memory{revision: 1, entries: map[string]*entry{}, changed: make(chan struct{})}
}

// memoryOf returns the memory of the server that a request is for.
func memoryOf(ctx context.Context) *memory { return ctx.Value(memoryKey{}).(*memory) }

func (m *memory) get(key string) *entry {
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.entries[key]
}

// swap replaces before with after, and returns the new revision. It does nothing if the key no longer has before.
// after gets the revision as its resource version, unless it has one.
func (m *memory) swap(key string, before, after *entry) (revision uint64, ok bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.entries[key] != before {
		return 0, false
	}
	m.revision++
	if after != nil {
		after.resourceVersion = cmp.Or(after.resourceVersion, m.revision)
		m.revision = max(m.revision, after.resourceVersion)
	}
	set(m.entries, key, after)
	m.changes = append(m.changes, change{key, m.revision, before, after})
	close(m.changed)
	m.changed = make(chan struct{})
	return m.revision, true
}

// snapshot returns the entries at a revision, or for zero the latest, and the revision that they are from.
func (m *memory) snapshot(revision uint64) (map[string]*entry, uint64) {
	m.lock.Lock()
	defer m.lock.Unlock()
	revision = min(cmp.Or(revision, m.revision), m.revision)
	entries := maps.Clone(m.entries)
	for _, undone := range slices.Backward(m.after(revision)) {
		set(entries, undone.key, undone.before)
	}
	return entries, revision
}

// since returns the changes after a revision, and a channel that is closed when there are more.
func (m *memory) since(revision uint64) ([]change, <-chan struct{}) {
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.after(revision), m.changed
}

func (m *memory) after(revision uint64) []change {
	return m.changes[sort.Search(len(m.changes), func(i int) bool { return m.changes[i].revision > revision }):]
}

func set(entries map[string]*entry, key string, value *entry) {
	if value == nil {
		delete(entries, key)
	} else {
		entries[key] = value
	}
}
