package schema

import (
	"cmp"
	"slices"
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
	visited identities // the shared things that have been met
}

// Reset forgets the shared things that have been met.
func (h *Hasher) Reset() { h.visited.truncate(0) }

// Hash mixes the n values at p into d: first their own bytes, then each reference in turn.
func (h *Hasher) Hash(d *Digest, t *Type, p unsafe.Pointer, n int) {
	if len(t.data) > 0 && n > 0 {
		h.hashData(d, t, t.bytes(p, n))
	}
	for _, r := range t.refs {
		for i := range n {
			h.hashRef(d, r.Type, unsafe.Add(t.At(p, i), r.offset))
		}
	}
}

func (h *Hasher) hashData(d *Digest, t *Type, data []byte) {
	pattern := t.pattern.Load()
	if pattern == nil {
		pattern = newPattern(t)
		t.pattern.Store(pattern) // goroutines that race here store equal ones
	}
	size := len(pattern.keep)
	if len(h.block) < size {
		h.block = make([]byte, size)
	}
	for block := range slices.Chunk(data, size) {
		d.Add(xxh3.Hash(pattern.clean(h.block, block)))
	}
}

func (h *Hasher) hashRef(d *Digest, t *Type, p unsafe.Pointer) {
	switch first := *(*unsafe.Pointer)(p); {
	case t.Kind == String:
		d.AddString(*(*string)(p))
	case t.Kind == Slice:
		id := t.target(p)
		d.Add(uint64(id.len))
		if id.len > 0 && (t.Elem.IsFlat() || h.visit(d, id)) {
			h.Hash(d, t.Elem, first, id.len)
		}
	case first == nil:
		d.Add(0)
	case t.Kind == Pointer:
		d.Add(1)
		if t.Elem.Size > 0 && h.visit(d, t.target(p)) {
			h.Hash(d, t.Elem, first, 1)
		}
	case t.Kind == Map:
		n := t.Value(p).Len()
		d.Add(uint64(n))
		if n > 0 && h.visit(d, t.target(p)) {
			for _, e := range h.sortedEntries(t, p) {
				d.Add(uint64(e.digest))
				h.Hash(d, t.Elem, e.value, 1)
			}
		}
	case t.Kind == Interface:
		held, value := t.unbox(p)
		d.AddString(held.Name())
		h.Hash(d, held, value, 1)
	default:
		d.Add(1) // all that can be known of a func or a channel is that it is set
	}
}

// visit reports whether id is new. If not, it hashes which earlier thing it is.
func (h *Hasher) visit(d *Digest, id identity) bool {
	order, isNew := h.visited.add(id)
	if !isNew {
		d.Add(uint64(order))
	}
	return isNew
}

// entry is a shallow copy of one key and value of a map.
type entry struct {
	digest     Digest // of the key
	key, value unsafe.Pointer
}

// sortedEntries returns the entries of the map at p, in the order of their hashed keys.
func (h *Hasher) sortedEntries(t *Type, p unsafe.Pointer) []entry {
	m := t.Value(p)
	entries := make([]entry, 0, m.Len())
	for key, value := range m.Seq2() {
		e := entry{key: AddressOfCopy(key), value: AddressOfCopy(value)}
		h.hashAlone(&e.digest, t.Key, e.key)
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.digest, b.digest) })
	return entries
}

// hashAlone hashes a map's key and then forgets what it led to, so that the order
// in which keys come leaves no trace.
func (h *Hasher) hashAlone(d *Digest, t *Type, p unsafe.Pointer) {
	known := len(h.visited.met)
	h.Hash(d, t, p, 1)
	h.visited.truncate(known)
}
