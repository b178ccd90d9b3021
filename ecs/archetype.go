package ecs

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
)

// archetype holds the entities that have exactly one set of chunked components.
//
// Its rows are dense: every chunk before tail is full, and those after it are
// empty and kept for reuse. Removing a row moves the very last into its place.
// Only the first chunk is ever smaller than the world's chunkRows; it doubles.
type archetype struct {
	tail        *chunk
	chunks      []*chunk
	components  []*component // in name order
	sized       []*component // one for each array of a chunk, by class (see appendClass)
	end16, end8 int          // where the classes 16 and 8 end in sized
	// quickAbove is 1 if those are all, and else maxRows. So one comparison
	// says that the last row can be moved with no call, and that its chunk stays.
	quickAbove  int
	hasAddHooks bool
	edges       map[*component]*edge
	signature   layout.Digest
	world       *World
}

// edge is the way from one archetype to another.
type edge struct {
	from, to  *archetype
	slots     []int // for each array of from, its index in to, or -1
	added     int   // the index in to of an array that from lacks, or -1
	addedSize uintptr
}

// archetypeOf returns the archetype of a set of components, and may sort them.
func (w *World) archetypeOf(components []*component) *archetype {
	slices.SortFunc(components, compareNames)
	var ids []byte
	for _, c := range components {
		ids = binary.AppendUvarint(ids, uint64(c.id))
	}
	if a := w.bySignature[string(ids)]; a != nil {
		return a
	}
	a := &archetype{components: slices.Clone(components), world: w}
	for _, c := range components {
		a.signature.AddString(c.name)
		a.hasAddHooks = a.hasAddHooks || c.added != nil
	}
	a.sized = appendClass(nil, components, 16)
	a.end16 = len(a.sized)
	a.sized = appendClass(a.sized, components, 8)
	a.end8 = len(a.sized)
	a.sized = appendClass(a.sized, components, 0)
	if a.quickAbove = 1; len(a.sized) > a.end8 {
		a.quickAbove = maxRows
	}
	a.tail = a.addChunks(0)
	w.bySignature[string(ids)] = a

	// The order is by content, not by age, so that a world iterates alike however
	// it came by its entities: played, restored or loaded.
	at, _ := slices.BinarySearchFunc(w.archetypes, a, func(a, b *archetype) int {
		return cmp.Or(len(a.components)-len(b.components), slices.CompareFunc(a.components, b.components, compareNames))
	})
	w.archetypes = slices.Insert(w.archetypes, at, a)
	return a
}

// appendClass appends the components of 16, or 8, bytes and no pointers; or for 0,
// all the rest that have a size.
func appendClass(dst, components []*component, class uintptr) []*component {
	for _, c := range components {
		is := c.Size
		if c.HasPointers() || is != 16 && is != 8 {
			is = 0
		}
		if is == class && c.Size > 0 {
			dst = append(dst, c)
		}
	}
	return dst
}

func compareNames(a, b *component) int { return strings.Compare(a.name, b.name) }

func (a *archetype) has(c *component) bool { return slices.Contains(a.components, c) }

// live returns the chunks that hold rows.
func (a *archetype) live() []*chunk {
	if a.tail.rows == 0 {
		return nil
	}
	return a.chunks[:a.tail.index+1]
}

func (a *archetype) len() int { return a.tail.index*a.world.chunkRows + a.tail.rows }

// toggle returns the edge that adds c, or removes it if a has it.
func (a *archetype) toggle(c *component) *edge {
	e := a.edges[c]
	if e == nil {
		if a.has(c) {
			e = a.edgeTo(nil, []*component{c})
		} else {
			e = a.edgeTo([]*component{c}, nil)
		}
		if a.edges == nil {
			a.edges = map[*component]*edge{}
		}
		a.edges[c] = e
	}
	return e
}

// edgeTo returns the way to the archetype with more or fewer components.
func (a *archetype) edgeTo(add, remove []*component) *edge {
	components := slices.DeleteFunc(slices.Clone(a.components), func(c *component) bool {
		return slices.Contains(remove, c) || slices.Contains(add, c)
	})
	e := &edge{from: a, to: a.world.archetypeOf(append(components, add...))}
	for _, c := range a.sized {
		e.slots = append(e.slots, slices.Index(e.to.sized, c))
	}
	e.added = slices.IndexFunc(e.to.sized, func(c *component) bool { return !a.has(c) })
	if e.added >= 0 {
		e.addedSize = e.to.sized[e.added].Size
	}
	return e
}

// room returns the chunk that the next row goes in, with room for one at least.
// If it must grow, it grows for want more.
func (a *archetype) room(want int) *chunk {
	if k := a.tail; k.rows < len(k.entities) {
		return k
	}
	return a.grow(want)
}

func (a *archetype) grow(want int) *chunk {
	switch k, most := a.tail, a.world.chunkRows; {
	case k.rows < most:
		k.resize(min(max(2*k.rows, k.rows+want, 4), most))
	case k.index+1 < len(a.chunks):
		a.tail = a.chunks[k.index+1]
	default:
		a.tail = a.addChunks(most)
	}
	return a.tail
}

// addChunks adds one chunk, or to a large archetype up to 8, which is never more than
// a quarter of what it has. It returns the first.
func (a *archetype) addChunks(rows int) *chunk {
	had := len(a.chunks)
	for range 1 << min(bits.Len(uint(had/8)), 3) {
		k := a.world.newChunk()
		k.archetype, k.index, k.arrays = a, len(a.chunks), make([]unsafe.Pointer, len(a.sized))
		a.chunks = append(a.chunks, k)
	}
	a.world.layout++
	allot(a.chunks[had:], rows)
	return a.chunks[had]
}

// empty drops every row, and leaves the records to the caller.
func (a *archetype) empty() {
	for _, k := range a.live() {
		for slot, c := range a.sized {
			c.Release(k.arrays[slot], k.rows)
		}
		k.rows = 0
	}
	a.tail = a.chunks[0]
}

func (a *archetype) shrink() {
	keep := a.tail.index + 1
	if keep < len(a.chunks) && a.chunks[keep].eldest < keep { // those that stay would hold the memory of those that go
		allot(a.chunks[a.chunks[keep].eldest:keep], a.world.chunkRows)
	}
	for _, k := range a.chunks[keep:] {
		k.resize(0)
		k.archetype, k.arrays = nil, nil
		a.world.spareChunks = append(a.world.spareChunks, k)
	}
	a.chunks = slices.Clone(a.chunks[:keep])
	if k := a.tail; k.index == 0 && k.rows < len(k.entities) {
		k.resize(k.rows)
	}
}
