package asset

import (
	"errors"
	"io/fs"
	"maps"
	"reflect"
	"slices"

	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
)

// Loader makes a value from a file. When any file that it opened through fsys
// changes, a watching store calls it again.
type Loader[T any] func(fsys fs.FS, name string) (T, error)

// Cache is the part of a [Store] that holds values of type T.
type Cache[T any] struct {
	store     *Store
	load      Loader[T]
	entries   map[ID]*entry[T]
	onRelease []func(T)
	codec     Codec[T]  // zero unless it is kept
	shareable bool      // see Shared
	copyOf    func(T) T // or nil
}

type entry[T any] struct {
	value T
	entryState
}

// entryState is what the store knows about a value of any type.
type entryState struct {
	err      error    // why there is no value
	files    []string // all that the loader tried to open
	inMemory bool     // it came from Put
	putAt    uint64   // see Cache.PutAt
	sum      uint64   // see Cache.sumIfMade
	used     bool     // since the last sweep
}

// CacheOf returns the store's one cache of type T. The first call for a type
// decides its loader.
func CacheOf[T any](s *Store, load Loader[T]) *Cache[T] { return cacheOf(s, Cache[T]{load: load}) }

func cacheOf[T any](s *Store, settings Cache[T]) *Cache[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := reflect.TypeFor[T]()
	if c, ok := s.byType[t]; ok {
		return c.(*Cache[T])
	}
	c := new(settings)
	c.store = s
	c.entries = map[ID]*entry[T]{}
	s.byType[t] = c
	s.caches = append(s.caches, c)
	return c
}

// Load is [Cache.Get] by name.
func (c *Cache[T]) Load(name string) (T, error) { return c.Get(c.store.ID(name)) }

// Get returns the value of an id, and loads it on first use. After that it does
// not allocate. A failure is kept too, until the file changes or the id is
// released, so it is cheap to ask on every frame for a file that is missing.
func (c *Cache[T]) Get(id ID) (T, error) {
	s := c.store
	s.mu.Lock()
	defer s.mu.Unlock()
	e := c.entries[id]
	if e == nil {
		fresh := c.read(id)
		e = c.entries[id]
		if e == nil { // otherwise another goroutine loaded it meanwhile
			e = fresh
			c.entries[id] = e
		}
	}
	e.used = true
	return e.value, e.err
}

// read runs the loader. The caller holds the lock, which is released while the loader runs.
func (c *Cache[T]) read(id ID) *entry[T] {
	s := c.store
	e := &entry[T]{}
	name, aliased := s.aliases[id]
	if !aliased {
		name = s.name(id)
	}
	if name == "" {
		e.err = Errorf("asset "+id.String(), 0, "%w", notFound{" (get the id from Store.ID to see its name here)"})
		return e
	}
	files := &recorder{FS: s.fsys, watcher: s.watcher}
	func() {
		s.mu.Unlock()
		defer s.mu.Lock()
		e.value, e.err = c.loadOrShare(files, name)
	}()
	e.files = files.stop()
	if !aliased && tidy.Ext(name) == "" && errors.Is(e.err, fs.ErrNotExist) {
		e.err = c.unknownName(name, e.err)
	}
	return e
}

// unknownName explains a missing name that looks like an alias, not like a file.
func (c *Cache[T]) unknownName(name string, err error) error {
	var known []string
	for id := range c.store.aliases {
		known = append(known, c.store.names[id])
	}
	for id, e := range c.entries {
		if e.inMemory {
			known = append(known, c.store.names[id])
		}
	}
	if len(known) == 0 {
		return err
	}
	return &Error{File: name, Err: notFound{suggest.Hint(name, known)}}
}

// Put stores a value made in memory under a name, in place of any other, and
// returns its id. Of all that releases or reloads, only [Store.Release] and
// [Store.Close] touch such a value. One that a tick puts is state: see [Made].
func (c *Cache[T]) Put(name string, value T) ID { return c.put(name, value, c.store.version.Add(1)) }

// Declare is [Cache.Put] for a value that the game makes alike in every run and on every
// machine, as if it were a file. Saves and packets only name it.
func (c *Cache[T]) Declare(name string, value T) ID { return c.put(name, value, 0) }

// PutAt returns the [Store.Version] at which the value of an id was Put, or 0 if it was not.
func (c *Cache[T]) PutAt(id ID) uint64 {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	if e := c.entries[id]; e != nil {
		return e.putAt
	}
	return 0
}

// IsInMemory reports whether the value of an id came from Put or Declare, and so is never reloaded.
func (c *Cache[T]) IsInMemory(id ID) bool {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	return c.wasPut(id)
}

func (c *Cache[T]) put(name string, value T, version uint64) ID {
	id := c.store.ID(name)
	now := &entry[T]{value: value, entryState: entryState{inMemory: true, putAt: version}}
	if version != 0 {
		now.sum = c.sumIfMade(value)
	}
	c.store.mu.Lock()
	old := c.entries[id]
	c.noteChange(id, now)
	c.entries[id] = now
	c.store.mu.Unlock()
	c.retire(old)
	return id
}

// OnRelease adds a function that is called with each value that leaves the
// cache, released or replaced, on the goroutine that caused it.
func (c *Cache[T]) OnRelease(hook func(T)) {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	c.onRelease = append(c.onRelease, hook)
}

// retire announces that an entry, which may be nil, has left the cache.
func (c *Cache[T]) retire(old *entry[T]) {
	c.store.version.Add(1)
	if old == nil || old.err != nil {
		return
	}
	c.store.mu.Lock()
	hooks := c.onRelease
	c.store.mu.Unlock()
	for _, hook := range hooks {
		hook(old.value)
	}
}

func (c *Cache[T]) each(visit func(*entryState)) {
	for _, e := range c.entries {
		visit(&e.entryState)
	}
}

// release drops the entries that which picks, and returns how many. Hooks run without the lock.
func (c *Cache[T]) release(which func(ID, *entryState) bool) int {
	var gone []*entry[T]
	c.store.mu.Lock()
	maps.DeleteFunc(c.entries, func(id ID, e *entry[T]) bool {
		drop := which(id, &e.entryState)
		if drop {
			c.noteChange(id, nil)
			gone = append(gone, e)
		}
		return drop
	})
	c.store.mu.Unlock()
	for _, e := range gone {
		c.retire(e)
	}
	return len(gone)
}

// reload runs the loader again for each stale entry, in order of id.
func (c *Cache[T]) reload(stale func(ID, *entryState) bool) []Change {
	var changes []Change
	var gone []*entry[T]
	s := c.store
	s.mu.Lock()
	for _, id := range slices.Sorted(maps.Keys(c.entries)) {
		old := c.entries[id]
		if old == nil || old.inMemory || !stale(id, &old.entryState) {
			continue
		}
		fresh := c.read(id)
		if c.entries[id] != old { // released or replaced meanwhile
			continue
		}
		changes = append(changes, Change{ID: id, Name: s.names[id], Err: fresh.err})
		if fresh.err != nil && old.err == nil {
			// Keep the good value, and watch the files of both attempts: a save of any may mend it.
			old.files = append(old.files, fresh.files...)
			slices.Sort(old.files)
			old.files = slices.Compact(old.files)
			continue
		}
		fresh.used = old.used
		c.entries[id] = fresh
		gone = append(gone, old)
	}
	s.mu.Unlock()
	for _, e := range gone {
		c.retire(e)
	}
	return changes
}
