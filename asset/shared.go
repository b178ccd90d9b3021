package asset

import (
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
func SharedCacheOf[T any](s *Store, load Loader[T]) *Cache[T] {
	c := CacheOf(s, load)
	c.shareable.Store(true)
	return c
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
