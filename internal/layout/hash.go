package layout

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Digest is a running hash.
type Digest uint64

// Add mixes in a number.
func (d *Digest) Add(n uint64) {
	z := (uint64(*d) + 0x9e3779b97f4a7c15) ^ n
	z = (z ^ z>>32) * 0xd6e8feb86659fd93
	z = (z ^ z>>32) * 0xd6e8feb86659fd93
	*d = Digest(z ^ z>>32)
}

// AddString mixes in a string.
func (d *Digest) AddString(s string) { d.Add(xxh3.HashString(s)) }

// Hasher hashes values by what they hold and lead to, never by an address or by
// padding, and takes one NaN for all. The zero value is ready.
type Hasher struct {
	block   []byte
	visited map[identity]int // the order in which shared things were first met
}

// Reset forgets the shared things that have been met.
func (h *Hasher) Reset() { clear(h.visited) }

// Hash mixes the n values at p into d.
func (h *Hasher) Hash(d *Digest, t *Type, p unsafe.Pointer, n int) {
	if len(t.data) > 0 && n > 0 {
		h.hashData(d, t, t.bytes(p, n))
	}
	for _, r := range t.refs {
		for i := range n {
			h.hashRef(d, t.registry, r.typ, unsafe.Add(t.At(p, i), r.offset))
		}
	}
}

func (h *Hasher) hashData(d *Digest, t *Type, data []byte) {
	if t.pattern == nil {
		t.pattern = newPattern(t)
	}
	size := len(t.pattern.keep)
	if len(h.block) < size {
		h.block = make([]byte, size)
	}
	for block := range slices.Chunk(data, size) {
		d.Add(xxh3.Hash(t.pattern.clean(h.block, block)))
	}
}

func (h *Hasher) hashRef(d *Digest, types *Registry, typ reflect.Type, p unsafe.Pointer) {
	switch first := *(*unsafe.Pointer)(p); {
	case typ.Kind() == reflect.String:
		d.AddString(*(*string)(p))
	case typ.Kind() == reflect.Slice:
		s, elem := (*Slice)(p), types.Of(typ.Elem())
		d.Add(uint64(s.Len))
		if s.Len > 0 && (len(elem.refs) == 0 || h.visit(d, identity{first, s.Len, elem.Go})) {
			h.Hash(d, elem, first, s.Len)
		}
	case first == nil:
		d.Add(0)
	case typ.Kind() == reflect.Pointer:
		d.Add(1)
		if elem := types.Of(typ.Elem()); elem.Size > 0 && h.visit(d, identity{first, 1, elem.Go}) {
			h.Hash(d, elem, first, 1)
		}
	case typ.Kind() == reflect.Map:
		m := reflect.NewAt(typ, p).Elem()
		d.Add(uint64(m.Len()))
		if m.Len() > 0 && h.visit(d, identity{first, -1, typ}) {
			h.hashMap(d, types, m)
		}
	case typ.Kind() == reflect.Interface:
		v := reflect.NewAt(typ, p).Elem().Elem()
		d.AddString(Name(v.Type()))
		h.Hash(d, types.Of(v.Type()), boxed(v), 1)
	default:
		d.Add(1) // all that can be known of a func or a channel is that it is set
	}
}

// visit reports whether id is new. If not, it hashes which earlier thing it is.
func (h *Hasher) visit(d *Digest, id identity) bool {
	if order, ok := h.visited[id]; ok {
		d.Add(uint64(order))
		return false
	}
	if h.visited == nil {
		h.visited = map[identity]int{}
	}
	h.visited[id] = len(h.visited)
	return true
}

// hashMap takes entries in the order of their hashed keys.
func (h *Hasher) hashMap(d *Digest, types *Registry, m reflect.Value) {
	type entry struct {
		key   Digest
		value unsafe.Pointer
	}
	keyType, valueType := types.Of(m.Type().Key()), types.Of(m.Type().Elem())
	entries := make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		e := entry{value: boxed(value)}
		h.hashAlone(&e.key, keyType, boxed(key))
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	for _, e := range entries {
		d.Add(uint64(e.key))
		h.Hash(d, valueType, e.value, 1)
	}
}

// hashAlone hashes a map's key and then forgets what it led to, so that the order
// in which keys come leaves no trace.
func (h *Hasher) hashAlone(d *Digest, t *Type, p unsafe.Pointer) {
	known := len(h.visited)
	h.Hash(d, t, p, 1)
	if len(h.visited) > known {
		maps.DeleteFunc(h.visited, func(_ identity, order int) bool { return order >= known })
	}
}

// Name returns a type's name without any package, so that it stays the same when
// the package moves: "Timer[Enemy]" for game.Timer[example.com/game/foes.Enemy].
func Name(typ reflect.Type) string {
	var name []byte
	start := 0 // of the qualified identifier being read
	for _, c := range []byte(typ.String()) {
		if c == '.' {
			name = name[:start]
			continue
		}
		name = append(name, c)
		if strings.IndexByte("[]*,(){}; ", c) >= 0 {
			start = len(name)
		}
	}
	return string(name)
}
