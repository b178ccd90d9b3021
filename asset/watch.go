package asset

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/shoal/shoal/internal/tidy"
)

// debounce is how long a file must be left alone before it is read again, since
// editors save in several steps.
const debounce = 50 * time.Millisecond

// Change is one asset that [Store.Reload] loaded again.
type Change struct {
	ID   ID
	Name string
	Err  error // if not nil, the old value is still in use
}

// Watch starts to notice changes to the store's files, for [Store.Reload] to
// act on. It does nothing unless the file system is a [Dir]. It fails where the
// system cannot watch files, as in a browser. [Store.Close] ends it.
func (s *Store) Watch() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir, onDisk := s.fsys.(Dir)
	if !onDisk || s.watcher != nil {
		return nil
	}
	w, err := newWatcher(dir)
	if err != nil {
		return fmt.Errorf("cannot watch %s for changes: %w", dir, err)
	}
	s.watcher = w
	for _, c := range s.caches {
		c.each(func(e *entryState) { w.add(e.files...) })
	}
	return nil
}

// Reload loads again the assets whose files have changed, and returns them. An
// asset that fails to load keeps its old value. Call it between frames: while
// nothing has changed it is cheap and does not allocate.
func (s *Store) Reload() []Change {
	s.mu.Lock()
	w := s.watcher
	s.mu.Unlock()
	changed := w.settled()
	if len(changed) == 0 {
		return nil
	}
	s.mu.Lock()
	s.indexed = false
	s.mu.Unlock()
	stale := func(id ID, e *entryState) bool {
		if len(e.files) == 0 { // an id without a name, whose file may have come
			return e.err != nil && s.name(id) != ""
		}
		return slices.ContainsFunc(e.files, func(file string) bool { return w.affected(file, changed) })
	}
	var changes []Change
	for _, c := range s.allCaches() {
		changes = append(changes, c.reload(stale)...)
	}
	return changes
}

// watcher gathers the paths that change. It watches folders rather than files,
// because a file that is saved by renaming another over it is a new file.
type watcher struct {
	root   Dir // absolute
	notify *fsnotify.Watcher
	done   chan struct{}

	mu      sync.Mutex
	changed map[string]time.Time // by canonical absolute path
}

func newWatcher(dir Dir) (*watcher, error) {
	root, err := filepath.Abs(string(dir))
	if err != nil {
		return nil, err
	}
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := notify.Add(root); err != nil {
		notify.Close()
		return nil, err
	}
	w := &watcher{root: Dir(root), notify: notify, done: make(chan struct{}), changed: map[string]time.Time{}}
	go w.listen()
	return w, nil
}

func (w *watcher) listen() {
	defer close(w.done)
	for {
		var changed string
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			if event.Op == fsnotify.Chmod {
				continue
			}
			changed = event.Name
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			changed = string(w.root) // events were lost, so anything may have changed
		}
		w.mu.Lock()
		w.changed[canonical(changed)] = time.Now()
		w.mu.Unlock()
	}
}

// add watches the folders that lead to the files. One that is missing is skipped:
// its parent reports when it comes. A nil watcher does nothing.
func (w *watcher) add(files ...string) {
	if w == nil {
		return
	}
	for _, file := range files {
		for dir := tidy.Dir(file); dir != "."; dir = tidy.Dir(dir) {
			_ = w.notify.Add(w.root.path(dir))
			if isAbsolute(dir) || path.Base(dir) == ".." {
				break
			}
		}
	}
}

// settled removes and returns the paths that last changed at least debounce ago. A nil
// watcher has none.
func (w *watcher) settled() []string {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	var paths []string
	for p, at := range w.changed {
		if time.Since(at) >= debounce {
			paths = append(paths, p)
			delete(w.changed, p)
		}
	}
	return paths
}

// affected reports whether a file, or a folder above it, is one of the paths. A folder that
// a loader has opened is affected by its files too.
func (w *watcher) affected(file string, paths []string) bool {
	full := canonical(w.root.path(file))
	return slices.ContainsFunc(paths, func(p string) bool {
		return full == p || strings.HasPrefix(full, p+"/") || full == path.Dir(p)
	})
}

func (w *watcher) close() error {
	err := w.notify.Close()
	<-w.done
	return err
}
