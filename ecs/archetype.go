package ecs

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// archetype holds the entities that have exactly one set of chunked components.
//
// Invariants:
//   - Rows are dense. Every chunk before tail is full, and those after it are empty
//     and kept for reuse. Removing a row moves the archetype's last row into the hole.
//   - tail holds at least one row, unless the archetype is empty.
//   - Only the first chunk is ever smaller than the world's chunkRows; it doubles.
type archetype struct {
	tail           *chunk
	chunks         []*chunk
	components     []*component // in name order
	sized          []*component // those of them that take room: one for each array of a chunk
	smallSizes     []uintptr    // the smallSize of each of those
	largeSlots     []int        // the indexes of those that are not small
	hasAddHooks    bool
	hasRemoveHooks bool
	edges          map[*component]*edge
	signature      schema.Digest
	world          *World
}

// edge is a cached transition between two archetypes: where each array of a row goes.
type edge struct {
	from, to *archetype
	slots    []int // for each array of from, its index in to, or -1
}

// destination returns where the value in an array of from goes in a row of to: nil if nowhere.
func (edge *edge) destination(k *chunk, slot, row int) unsafe.Pointer {
	if to := edge.slots[slot]; to >= 0 {
		return k.value(to, row)
	}
	return nil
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

	// A new one: it starts with an empty first chunk.
	a := &archetype{components: slices.Clone(components), world: w}
	for _, c := range components {
		a.signature.AddString(c.name)
		a.hasAddHooks = a.hasAddHooks || c.added != nil
		a.hasRemoveHooks = a.hasRemoveHooks || c.removed != nil
		if c.Size > 0 {
			a.sized = append(a.sized, c)
		}
	}
	a.noteSizes()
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

// noteSizes works out smallSizes and largeSlots.
func (a *archetype) noteSizes() {
	a.smallSizes = nil
	a.largeSlots = nil
	for slot, c := range a.sized {
		a.smallSizes = append(a.smallSizes, c.smallSize)
		if c.smallSize == 0 {
			a.largeSlots = append(a.largeSlots, slot)
		}
	}
}

func compareNames(a, b *component) int { return strings.Compare(a.name, b.name) }

func (a *archetype) has(c *component) bool { return slices.Contains(a.components, c) }

// usedChunks returns the chunks that hold rows.
func (a *archetype) usedChunks() []*chunk {
	if a.tail.rows == 0 {
		return nil
	}
	return a.chunks[:a.tail.index+1]
}

func (a *archetype) len() int { return a.tail.index*a.world.chunkRows + a.tail.rows }

// toggleEdge returns the edge that adds c, or removes it if a has it.
func (a *archetype) toggleEdge(c *component) *edge {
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

// edgeTo returns the edge to the archetype with more or fewer components.
func (a *archetype) edgeTo(add, remove []*component) *edge {
	components := slices.DeleteFunc(slices.Clone(a.components), func(c *component) bool {
		return slices.Contains(remove, c) || slices.Contains(add, c)
	})
	e := &edge{from: a, to: a.world.archetypeOf(append(components, add...))}
	for _, c := range a.sized {
		e.slots = append(e.slots, slices.Index(e.to.sized, c))
	}
	return e
}

// tailWithRoom returns the chunk that the next row goes in, with room for at least
// one. If it must grow, it grows for want more.
func (a *archetype) tailWithRoom(want int) *chunk {
	if k := a.tail; k.rows < len(k.entities) {
		return k
	}
	return a.grow(want)
}

// grow makes room after a full tail, and returns the new tail.
func (a *archetype) grow(want int) *chunk {
	k := a.tail
	fullSize := a.world.chunkRows
	switch {
	case k.rows < fullSize: // the first chunk is still doubling
		k.resize(min(max(2*k.rows, k.rows+want, 4), fullSize))
	case k.index+1 < len(a.chunks): // an empty chunk was kept
		a.tail = a.chunks[k.index+1]
	default:
		a.tail = a.addChunks(fullSize)
	}
	return a.tail
}

// addChunks adds empty chunks of a size, and returns the first. A large archetype gets
// up to 8 in one allocation, but never more than a quarter of what it has.
func (a *archetype) addChunks(rows int) *chunk {
	had := len(a.chunks)
	for range 1 << min(bits.Len(uint(had/8)), 3) {
		k := a.world.newChunk()
		k.archetype = a
		k.index = len(a.chunks)
		k.arrays = make([]unsafe.Pointer, len(a.sized))
		a.chunks = append(a.chunks, k)
	}
	a.world.layoutVersion++
	allocateChunks(a.chunks[had:], rows)
	return a.chunks[had]
}

// empty drops every row, and leaves the records to the caller.
func (a *archetype) empty() {
	for _, k := range a.usedChunks() {
		for slot, c := range a.sized {
			c.Release(k.arrays[slot], k.rows)
		}
		k.rows = 0
	}
	a.tail = a.chunks[0]
}

// shrink frees the chunks after the tail, and the unused rows of a lone first chunk.
func (a *archetype) shrink() {
	keep := a.tail.index + 1

	// Chunks that stay may share a slab with chunks that go. Move them to their own.
	if keep < len(a.chunks) && a.chunks[keep].firstInSlab < keep {
		allocateChunks(a.chunks[a.chunks[keep].firstInSlab:keep], a.world.chunkRows)
	}

	// The world keeps the empty headers, to reuse their numbers.
	for _, k := range a.chunks[keep:] {
		k.resize(0)
		k.archetype = nil
		k.arrays = nil
		a.world.spareChunks = append(a.world.spareChunks, k)
	}
	a.chunks = slices.Clone(a.chunks[:keep])
	if k := a.tail; k.index == 0 && k.rows < len(k.entities) {
		k.resize(k.rows)
	}
}
