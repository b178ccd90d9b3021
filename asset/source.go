package asset

import (
	"github.com/shoal/shoal/internal/filekind"
)

// Source says where the values of an id come from: the file that it names or is an alias
// of, if that is there, or else whether [Cache.Put] has given it one. It loads nothing.
func (s *Store) Source(id ID) (file string, inMemory bool) {
	s.mu.Lock()
	file, aliased := s.aliases[id]
	if !aliased {
		file = s.name(id)
	}
	for _, c := range s.caches {
		inMemory = inMemory || c.wasPut(id)
	}
	s.mu.Unlock()
	if inMemory || file == "" {
		return "", inMemory
	}
	whole, _ := filekind.Split(file)
	f, err := Open(s.fsys, whole)
	if err != nil {
		return "", false
	}
	_ = f.Close() // it was only opened
	return file, false
}

func (c *Cache[T]) wasPut(id ID) bool {
	e := c.entries[id]
	return e != nil && e.inMemory
}
