package ecs

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// Subsystem is a resource that keeps its state in memory of its own, such as a script's heap
// or a solver's arrays, and copies, hashes and encodes that itself. Given to
// [ProvideSubsystem], it is part of every hash, snapshot and save of the world.
//
// S holds one copy of the state. The zero S stands for the empty state, which is that of a
// subsystem that has never been used. The world calls these methods on one goroutine, while
// no system runs.
type Subsystem[S any] interface {
	// Snapshot copies the state into dst, which is zero or holds an earlier copy. It
	// reuses dst's memory, so that it allocates only when the state has grown.
	Snapshot(dst *S)
	// Restore replaces the state with a copy of src, which it neither changes nor keeps.
	// src may be zero, or come from another instance or from Decode. The world's entities
	// and other resources have been restored already.
	Restore(src *S)
	// Bytes returns about how much memory a copy holds.
	Bytes(copied *S) int
	// Hash returns a hash of the state that is the same on every CPU, and 0 if it is empty.
	Hash() uint64
	// Encode returns the state for a save, in new memory; no bytes if it is empty.
	Encode() []byte
	// Decode undoes Encode into dst, which is zero, and leaves the subsystem as it is. The
	// data is not empty, and comes from a file: Decode must refuse whatever Restore could
	// not take, and use memory only in proportion to its length.
	Decode(dst *S, data []byte) error
}

// DataHasher is a [Subsystem] whose state holds some of the game's code, as a script's heap does.
// Its hash changes with any edit of that, so it has a second one, of its data alone.
type DataHasher interface{ HashData() uint64 }

// AppendDataParts appends a part of kind "data" for each [DataHasher]. They are no part of
// [World.Hash], and serve to compare worlds that run different versions of a game.
func (w *World) AppendDataParts(parts []HashPart) []HashPart {
	for _, r := range w.resources {
		if r.dataHasher != nil {
			parts = append(parts, HashPart{"data", r.name, r.dataHasher.HashData()})
		}
	}
	return parts
}

// ProvideSubsystem is [Provide] for a [Subsystem], which is inside the simulation. Systems
// reach it with [ResourceOf] and [ReadResource]. It goes by the stable name of T, and
// panics if another resource has that name.
func ProvideSubsystem[T, S any, P interface {
	*T
	Subsystem[S]
}](w *World, value P) {
	typ := schema.For[T]().Go
	w.provide(typ, unsafe.Pointer(value), &typedSubsystem[S]{Subsystem: value})
	w.findResource(typ).dataHasher, _ = any(value).(DataHasher)
}

// subsystem is a Subsystem of any S. Each state is an *S.
type subsystem interface {
	Hash() uint64
	Encode() []byte
	snapshot(reuse any) (state any)
	restore(state any) // nil for the empty one
	bytes(state any) int
	decode(data []byte) (state any, err error)
}

type typedSubsystem[S any] struct {
	Subsystem[S]
	empty S
}

func (t *typedSubsystem[S]) snapshot(reuse any) any {
	state, ok := reuse.(*S)
	if !ok {
		state = new(S)
	}
	t.Snapshot(state)
	return state
}

func (t *typedSubsystem[S]) restore(state any) {
	if state == nil {
		state = &t.empty
	}
	t.Restore(state.(*S))
}

func (t *typedSubsystem[S]) bytes(state any) int { return t.Bytes(state.(*S)) }

func (t *typedSubsystem[S]) decode(data []byte) (any, error) {
	state := new(S)
	return state, t.Decode(state, data)
}

// savedSubsystem is a copy of the state of a resource, which may be another world's.
type savedSubsystem struct {
	*resource
	copied any
}

// restoreSubsystems restores each subsystem once: to its copy, or else to empty.
func (w *World) restoreSubsystems(saved []savedSubsystem) {
	for _, r := range w.resources {
		if r.subsystem == nil {
			continue
		}
		var state any
		if i := slices.IndexFunc(saved, func(s savedSubsystem) bool { return s.typ == r.typ }); i >= 0 {
			state = saved[i].copied
		}
		r.subsystem.restore(state)
	}
}

// decodeSubsystems decodes those of the checked lists that are subsystems'.
func (w *World) decodeSubsystems(lists []List) (saved []savedSubsystem, err error) {
	for _, list := range lists {
		i, _ := findByName(w.resources, list.Name)
		r := w.resources[i]
		if r.subsystem == nil || list.Values.Index(0).Len() == 0 {
			continue
		}
		state, err := r.subsystem.decode(list.Values.Index(0).Bytes())
		if err != nil {
			return nil, fmt.Errorf("resource %s: %w", r.name, err)
		}
		saved = append(saved, savedSubsystem{r, state})
	}
	return saved, nil
}
