package asset

// Scope holds assets for a part of a game, such as a scene, and releases them
// when that part ends.
type Scope struct {
	store *Store
	held  map[ID]bool // guarded by store.mu
}

// NewScope returns a scope that holds nothing yet.
func (s *Store) NewScope() *Scope { return &Scope{store: s, held: map[ID]bool{}} }

// Hold keeps the values of the ids, whether loaded now or later, from being
// swept or released by another scope.
func (sc *Scope) Hold(ids ...ID) {
	sc.store.mu.Lock()
	defer sc.store.mu.Unlock()
	for _, id := range ids {
		if !sc.held[id] {
			sc.held[id] = true
			sc.store.holds[id]++
		}
	}
}

// Close releases what the scope holds and no other does, and leaves it empty. A value
// from [Cache.Put] stays, since nothing could load it again.
func (sc *Scope) Close() {
	s := sc.store
	s.mu.Lock()
	held := sc.held
	sc.held = map[ID]bool{}
	for id := range held {
		s.holds[id]--
		if s.holds[id] == 0 {
			delete(s.holds, id)
		}
	}
	s.mu.Unlock()
	s.release(func(id ID, e *entryState) bool { return held[id] && s.holds[id] == 0 && !e.inMemory })
}

// Release drops the values of an id, held or not. The id stays good: a file is
// loaded again on its next use.
func (s *Store) Release(id ID) {
	s.release(func(other ID, _ *entryState) bool { return other == id })
}

// Sweep releases each loaded value that no scope holds and that nobody has asked
// for since the sweep before, and returns how many there were.
func (s *Store) Sweep() int {
	return s.release(func(id ID, e *entryState) bool {
		idle := !e.used
		e.used = false
		return idle && !e.inMemory && s.holds[id] == 0
	})
}

// release drops the entries that which picks. It calls which with the lock held.
func (s *Store) release(which func(ID, *entryState) bool) int {
	n := 0
	for _, c := range s.allCaches() {
		n += c.release(which)
	}
	return n
}
