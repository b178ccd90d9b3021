package ecs

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// HashPart is the hash of one part of a world.
type HashPart struct {
	// Kind is "entities", "component", "resource", "subsystem", "events", "prefabs" or "random";
	// or "data", from [World.AppendDataParts].
	Kind string
	// Name is the stable name of the type, or for "random" that of the system.
	Name string
	Sum  uint64
}

// Hash returns a number that changes with anything that can affect a later tick:
// entities and their order, every field of every component and resource, each
// [Subsystem], unread events, random state and the ids to come. It ignores padding, addresses, the
// bits of a NaN, fields tagged `ecs:"-"` and what was given to [Provide], and is
// the same on amd64, arm64 and wasm. It is not cryptographic.
//
// It panics inside a query or a system.
func (w *World) Hash() uint64 {
	w.mustBeIdle("Hash")
	w.parts = w.AppendHashParts(w.parts[:0])
	var d schema.Digest
	for _, p := range w.parts {
		d.AddString(p.Kind)
		d.AddString(p.Name)
		d.Add(p.Sum)
	}
	return uint64(d)
}

// AppendHashParts appends what [World.Hash] is made of, for finding where two
// worlds differ. Parts that are empty, or still zero, are left out.
func (w *World) AppendHashParts(parts []HashPart) []HashPart {
	defer w.hasher.Reset()

	// Hashing the entities fills in each component's digest.
	parts = append(parts, HashPart{"entities", "", uint64(w.hashEntities())})
	for _, c := range w.components {
		if c.hashed {
			parts = append(parts, HashPart{"component", c.name, uint64(c.digest)})
		}
		c.digest = 0
		c.hashed = false
	}

	// The kept lists are merged in by name, so the order is the same before and after they wake.
	kept := w.kept
	for _, r := range w.resources {
		parts = w.appendKeptParts(parts, ResourceList, &kept[ResourceList], r.name)
		if r.subsystem != nil {
			if sum := r.subsystem.Hash(); sum != 0 {
				parts = append(parts, HashPart{"subsystem", r.name, sum})
			}
		}
		if r.state == nil {
			continue
		}
		if d := w.hashResource(r); d != r.zero {
			parts = append(parts, HashPart{"resource", r.name, uint64(d)})
		}
	}
	parts = w.appendKeptParts(parts, ResourceList, &kept[ResourceList], lastName)
	for _, ch := range w.channels {
		parts = w.appendKeptParts(parts, EventList, &kept[EventList], ch.key())
		if d, present := ch.hash(w); present {
			parts = append(parts, HashPart{"events", ch.key(), uint64(d)})
		}
	}
	parts = w.appendKeptParts(parts, EventList, &kept[EventList], lastName)
	parts = w.appendKeptParts(parts, PrefabList, &kept[PrefabList], lastName)
	for _, s := range w.streams {
		if next := s.rand; next != w.streamStart(s.name) {
			parts = append(parts, HashPart{"random", s.name, next.Uint64()})
		}
	}
	return parts
}

func (w *World) hashResource(r *resource) (d schema.Digest) {
	w.hasher.Hash(&d, r.state, r.value, 1)
	return d
}

// hashEntities hashes which entities exist, where and with what. On the way it
// hashes their values into the digests of their components.
func (w *World) hashEntities() (d schema.Digest) {
	entityType := schema.For[Entity]()
	add := func(entities []Entity) {
		d.Add(uint64(len(entities)))
		w.hasher.Hash(&d, entityType, unsafe.Pointer(unsafe.SliceData(entities)), len(entities))
	}
	d.Add(w.seed)
	d.Add(uint64(w.ids.issued))
	add(w.ids.free)
	for _, a := range w.archetypes {
		for _, k := range a.usedChunks() {
			d.Add(uint64(a.signature))
			add(k.entities[:k.rows])
			for i, c := range a.sized {
				w.hashValues(c, k.arrays[i], k.rows)
			}
		}
	}
	for _, c := range w.pools {
		if len(c.members) > 0 {
			d.AddString(c.name)
			add(c.members)
			w.hashValues(c, c.values.base, len(c.members))
		}
	}
	return d
}

func (w *World) hashValues(c *component, values unsafe.Pointer, n int) {
	w.hasher.Hash(&c.digest, c.Type, values, n)
	c.hashed = c.Size > 0
}

// Differences names the parts that differ between two results of
// [World.AppendHashParts], as in "component Health", sorted.
func Differences(a, b []HashPart) (names []string) {
	if slices.Equal(a, b) {
		return nil
	}
	sides := map[HashPart]int{}
	for side, parts := range [...][]HashPart{a, b} {
		for _, p := range parts {
			sides[p] |= 1 << side
		}
	}
	for p, in := range sides {
		if in != 0b11 { // it is not on both sides
			names = append(names, strings.TrimSpace(p.Kind+" "+p.Name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
