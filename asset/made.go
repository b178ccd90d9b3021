package asset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/internal/wire"
)

// Codec says how the values of a cache are kept in a save.
type Codec[T any] struct {
	// Kind names the cache in saves.
	Kind   string
	Encode func(T) ([]byte, error)
	// Decode gets bytes from a file, which may be damaged.
	Decode func([]byte) (T, error)
	// Needs, unless nil, returns the asset that a value is of no use without, as a sheet's image.
	Needs func(T) ID
}

// Made is the values that ticks have Put in the caches that have a [Codec]. They are state,
// so it is an ecs.Subsystem, which the engine's plugins provide. A snapshot shares the
// values, a save encodes them as they then are, and a hash covers them as they were Put.
type Made struct {
	store *Store
	// The rest is guarded by store.mu.
	ticking func() bool
	kinds   map[string]keptCache
	values  MadeValues
	unsaved error // from the last Encode
	// hidden are the entries, of any type, that the game had put under the same names.
	hidden map[madeKey]any
}

// MadeValues is a copy of a [Made]. It is in order of key, and never changed in place.
type MadeValues struct{ list []madeValue }

type madeKey struct {
	kind string
	id   ID
}

func (k madeKey) compare(other madeKey) int {
	return cmp.Or(cmp.Compare(k.kind, other.kind), cmp.Compare(k.id, other.id))
}

type madeValue struct {
	madeKey
	name  string
	sum   uint64 // of the value's bytes when it was Put
	entry any    // an *entry of the cache's type
}

// keptCache is a [Cache] with a codec, of any type.
type keptCache interface {
	encode(entry any) ([]byte, error)
	decode(data []byte) (entry any, err error)
	needs(entry any) ID
	declare(name string, data []byte) error
	forget(id ID)
	hide(id ID)
	// swap gives an id an entry, or with nil none. The caller holds the lock.
	swap(id ID, entry any)
}

// Made returns the store's one [Made]. From now on, what is Put while ticking reports true
// belongs to it.
func (s *Store) Made(ticking func() bool) *Made {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.made.ticking = ticking
	return &s.made
}

// Keep makes the values that ticks Put in the cache part of the world's state.
func (c *Cache[T]) Keep(codec Codec[T]) {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	c.codec = codec
	c.store.made.kinds[codec.Kind] = c
}

func (c *Cache[T]) encode(e any) ([]byte, error) { return c.codec.Encode(e.(*entry[T]).value) }

func (c *Cache[T]) decode(data []byte) (any, error) {
	value, err := c.codec.Decode(data)
	return &entry[T]{value: value, entryState: entryState{inMemory: true, putAt: 1}}, err
}

// sumIfMade returns the hash of a value that a tick is putting, or else 0. One that cannot
// be encoded fails the save that needs it.
func (c *Cache[T]) sumIfMade(value T) uint64 {
	c.store.mu.Lock()
	encode, ticking := c.codec.Encode, c.store.made.ticking
	c.store.mu.Unlock()
	if encode == nil || ticking == nil || !ticking() {
		return 0
	}
	data, _ := encode(value)
	return xxh3.Hash(data)
}

func (c *Cache[T]) swap(id ID, e any) {
	if e == nil {
		delete(c.entries, id)
	} else {
		c.entries[id] = e.(*entry[T])
	}
}

// noteChange tells the store's Made that the entry of an id is about to become now, which
// may be nil. The caller holds the lock.
func (c *Cache[T]) noteChange(id ID, now *entry[T]) {
	m := &c.store.made
	if c.codec.Kind == "" || m.ticking == nil {
		return
	}
	key := madeKey{c.codec.Kind, id}
	i, wasMade := m.values.find(key)
	isMade := now != nil && now.putAt != 0 && m.ticking()
	if isMade && !wasMade {
		c.hide(id)
	}
	if !wasMade && !isMade {
		delete(m.hidden, key)
		return
	}
	list := slices.Clone(m.values.list)
	if wasMade {
		list = slices.Delete(list, i, i+1)
	}
	if isMade {
		list = slices.Insert(list, i, madeValue{key, c.store.names[id], now.sum, now})
	}
	m.values.list = list
}

func (v MadeValues) find(key madeKey) (int, bool) {
	return slices.BinarySearchFunc(v.list, key, func(v madeValue, key madeKey) int { return v.compare(key) })
}

// StableName names the resource in saves.
func (*Made) StableName() string { return "asset.Made" }

// Snapshot is part of ecs.Subsystem.
func (m *Made) Snapshot(dst *MadeValues) {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	*dst = m.values
}

// Restore is part of ecs.Subsystem. It calls no hook of [Cache.OnRelease], since a snapshot
// may bring a value back.
func (m *Made) Restore(src *MadeValues) {
	s := m.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Equal(m.values.list, src.list) {
		return
	}
	for _, v := range m.values.list {
		m.kinds[v.kind].swap(v.id, m.hidden[v.madeKey])
	}
	for _, v := range src.list {
		if cache := m.kinds[v.kind]; cache != nil {
			s.names[v.id] = v.name
			cache.hide(v.id)
			cache.swap(v.id, v.entry)
		}
	}
	m.values = *src
	s.version.Add(1)
}

// hide remembers the value that the game has put under an id, before a made one replaces it.
// The caller holds the lock.
func (c *Cache[T]) hide(id ID) {
	if e := c.entries[id]; e != nil && e.inMemory {
		c.store.made.hidden[madeKey{c.codec.Kind, id}] = e
	}
}

// Bytes is part of ecs.Subsystem. A copy shares all that it holds.
func (m *Made) Bytes(*MadeValues) int { return 0 }

// Hash is part of ecs.Subsystem.
func (m *Made) Hash() (sum uint64) {
	var now MadeValues
	m.Snapshot(&now)
	for _, v := range now.list {
		sum += xxh3.HashStringSeed(v.kind, uint64(v.id)^v.sum)
	}
	return sum
}

// Encode is part of ecs.Subsystem. Each value is its kind, its name, its hash and its bytes.
// Ask [Made.Unsaved] afterwards.
func (m *Made) Encode() []byte {
	values, kinds := m.contents()
	var w wire.Writer
	var unsaved error
	for _, v := range values.list {
		data, err := kinds[v.kind].encode(v.entry)
		if err != nil {
			unsaved = fmt.Errorf("the %s %q, which was made in play, cannot be saved: %w", v.kind, v.name, err)
			continue
		}
		w.Text(v.kind)
		w.Text(v.name)
		w.Uint(v.sum)
		w.Text(string(data))
	}
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	m.unsaved = unsaved
	return w
}

// Unsaved returns why the last [Made.Encode] left a value out, or nil.
func (m *Made) Unsaved() error {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	return m.unsaved
}

// Decode is part of ecs.Subsystem.
func (m *Made) Decode(dst *MadeValues, data []byte) error {
	_, kinds := m.contents()
	for r := (wire.Reader{Data: data}); len(r.Data) > 0; {
		var v madeValue
		v.kind = r.Text()
		v.name = r.Text()
		v.id = IDOf(v.name)
		v.sum = r.Uint()
		encoded := r.Text()
		r.Check(len(dst.list) == 0 || dst.list[len(dst.list)-1].compare(v.madeKey) < 0)
		if r.Err != nil {
			return r.Err
		}
		if kinds[v.kind] == nil {
			return fmt.Errorf("%q is of the kind %q, which this game does not use", v.name, v.kind)
		}
		var err error
		v.entry, err = kinds[v.kind].decode([]byte(encoded))
		if err != nil {
			return fmt.Errorf("%s %q: %w", v.kind, v.name, err)
		}
		dst.list = append(dst.list, v)
	}
	return nil
}

// contents returns what codecs need, which run without the lock.
func (m *Made) contents() (MadeValues, map[string]keptCache) {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	return m.values, maps.Clone(m.kinds)
}
