package ecs

import "unsafe"

// TableStats describes the storage of one archetype or pool.
type TableStats struct {
	// Components has the names of an archetype's components, or that of a pool's.
	Components []string
	Storage    Storage
	Entities   int
	// Capacity is how many entities fit in the memory that is held.
	Capacity int
	// Chunks counts empty ones too. A pool has none.
	Chunks int
	// Bytes is the memory of the arrays, without what their values lead to.
	Bytes int
}

// Stats describes each archetype, in the order that queries visit them, and then
// each pool.
func (w *World) Stats() []TableStats {
	var tables []TableStats
	for _, a := range w.archetypes {
		t := TableStats{Entities: a.len()}
		for _, k := range a.chunks {
			t.Capacity += len(k.entities)
			t.Chunks += min(len(k.entities), 1)
		}
		tables = append(tables, t.of(a.components...))
	}
	for _, c := range w.pools {
		if !c.internal && !c.standIn {
			tables = append(tables, TableStats{Storage: Sparse, Entities: len(c.members), Capacity: cap(c.members)}.of(c))
		}
	}
	return tables
}

// Bytes returns the sum of the bytes in [World.Stats], and allocates nothing.
func (w *World) Bytes() (n int) {
	for _, a := range w.archetypes {
		n += len(a.chunks) * len(a.chunks[0].entities) * rowBytes(a.components...) // only a lone chunk is small
	}
	for _, c := range w.pools {
		if !c.internal && !c.standIn {
			n += cap(c.members) * rowBytes(c)
		}
	}
	return n
}

func rowBytes(components ...*component) int {
	row := unsafe.Sizeof(Entity{})
	for _, c := range components {
		row += c.Size
	}
	return int(row)
}

func (t TableStats) of(components ...*component) TableStats {
	for _, c := range components {
		t.Components = append(t.Components, c.name)
	}
	t.Bytes = t.Capacity * rowBytes(components...)
	return t
}
