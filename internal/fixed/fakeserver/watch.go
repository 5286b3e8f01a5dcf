package fakeserver

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/apiserver/pkg/storage"
)

// watcher sends the changes of a memory as events.
type watcher struct {
	store  *store
	wanted selection
	events chan watch.Event
	stop   context.CancelFunc
}

func (w *watcher) ResultChan() <-chan watch.Event { return w.events }

func (w *watcher) Stop() { w.stop() }

func (s *store) Watch(ctx context.Context, key string, options storage.ListOptions) (watch.Interface, error) {
	revision, err := versioner.ParseResourceVersion(options.ResourceVersion)
	if err != nil {
		return nil, err
	}
	entries, latest := memoryOf(ctx).snapshot(0)
	sendsInitial := revision == 0
	if options.SendInitialEvents != nil {
		sendsInitial = *options.SendInitialEvents
	}
	if sendsInitial || revision == 0 {
		revision = latest
	}
	ctx, stop := context.WithCancel(ctx)
	w := &watcher{store: s, wanted: selectionOf(key, options), events: make(chan watch.Event), stop: stop}
	go func() {
		defer close(w.events)
		var err error
		if sendsInitial {
			err = w.sendInitial(ctx, entries, revision)
		}
		if err == nil {
			err = w.follow(ctx, revision)
		}
		if ctx.Err() == nil {
			w.send(ctx, watch.Error, &apierrors.NewInternalError(err).ErrStatus)
		}
	}()
	return w, nil
}

func (w *watcher) send(ctx context.Context, what watch.EventType, object runtime.Object) {
	select {
	case w.events <- watch.Event{Type: what, Object: object}:
	case <-ctx.Done():
	}
}

// sendInitial sends the objects that exist, and then the bookmark that an informer waits for.
func (w *watcher) sendInitial(ctx context.Context, entries map[string]*entry, revision uint64) error {
	for _, key := range w.wanted.keysOf(entries) {
		if err := w.sendChange(ctx, change{key: key, after: entries[key]}); err != nil {
			return err
		}
	}
	if w.wanted.SendInitialEvents == nil || !w.wanted.Predicate.AllowWatchBookmarks {
		return nil
	}
	bookmark := w.store.newObject()
	if err := versioner.UpdateObject(bookmark, revision); err != nil {
		return err
	}
	if err := storage.AnnotateInitialEventsEndBookmark(bookmark); err != nil {
		return err
	}
	w.send(ctx, watch.Bookmark, bookmark)
	return nil
}

// follow sends the changes after a revision, until it fails or the watch ends.
func (w *watcher) follow(ctx context.Context, revision uint64) error {
	for {
		changes, more := memoryOf(ctx).since(revision)
		for _, next := range changes {
			if err := w.sendChange(ctx, next); err != nil {
				return err
			}
			revision = next.revision
		}
		select {
		case <-more:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// sendChange reports an object that enters the selection as added, and one that leaves it as deleted.
func (w *watcher) sendChange(ctx context.Context, c change) error {
	if !w.wanted.has(c.key) {
		return nil
	}
	before, err := w.store.selected(c.before, w.wanted)
	if err != nil {
		return err
	}
	after, err := w.store.selected(c.after, w.wanted)
	switch {
	case err != nil:
	case before != nil && after != nil:
		w.send(ctx, watch.Modified, after)
	case after != nil:
		w.send(ctx, watch.Added, after)
	case before != nil:
		err = versioner.UpdateObject(before, c.revision)
		w.send(ctx, watch.Deleted, before)
	}
	return err
}
