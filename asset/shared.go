package asset

import (
	"io/fs"
	"reflect"
	"sync"
)

// Shared holds values that several stores of one file system have in common, as the rooms of a
// server do. It keeps them for as long as it is itself kept, and never reads a file again. Its
// zero value works, and it is safe for concurrent use.
type Shared struct{ values sync.Map }

type sharedKey struct {
	typ  reflect.Type
	name string
}

// Share makes the store take the values of each [SharedCacheOf] and [Once] from shared. Such a
// store must not be watched.
func (s *Store) Share(shared *Shared) { s.shared.Store(shared) }

// SharedCacheOf is [CacheOf] for a type whose loaded values never change, and may be used by
// several goroutines.
func SharedCacheOf[T any](s *Store, load Loader[T]) *Cache[T] { return CopiedCacheOf(s, load, nil) }

// CopiedCacheOf is [SharedCacheOf] for a type whose values may change. Each store that shares one
// gets a copy, which should be cheap.
func CopiedCacheOf[T any](s *Store, load Loader[T], copyOf func(T) T) *Cache[T] {
	return cacheOf(s, Cache[T]{load: load, shareable: true, copyOf: copyOf})
}

// loadOrShare runs the loader, unless another store has.
func (c *Cache[T]) loadOrShare(fsys fs.FS, name string) (T, error) {
	if !c.shareable || c.store.shared.Load() == nil {
		return c.load(fsys, name)
	}
	value, err := Once(c.store, name, func() (T, error) { return c.load(fsys, name) })
	if err == nil && c.copyOf != nil {
		value = c.copyOf(value)
	}
	return value, err
}

// Once returns the T that a store has in common with others under a name, and calls load if
// there is none yet. For a store that shares nothing, it only calls load. A failure is not kept.
func Once[T any](s *Store, name string, load func() (T, error)) (T, error) {
	shared := s.shared.Load()
	if shared == nil {
		return load()
	}
	key := sharedKey{reflect.TypeFor[T](), name}
	kept, ok := shared.values.Load(key)
	if !ok {
		value, err := load()
		if err != nil {
			return value, err
		}
		kept, _ = shared.values.LoadOrStore(key, value)
	}
	return kept.(T), nil
}
