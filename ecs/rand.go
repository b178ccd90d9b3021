package ecs

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
)

// stream is the random numbers of one scope. One that has not been drawn from
// counts as absent.
type stream struct {
	name string
	rand geom.Rand
}

func (s *stream) key() string { return s.name }

// RandOf returns the scope's own random numbers, which depend on the world's seed
// and the system's name. So systems never wait for each other's numbers, and a
// new system does not disturb the rest. Their state is part of the world. In the
// body of a parallel query, use [Task.Rand].
func RandOf(s Scope) *geom.Rand { return &enter(s).stream.rand }

// Seed returns the seed of the world's random numbers.
func (w *World) Seed() uint64 { return w.seed }

// Reseed replaces the seed, and starts the simulation's random numbers afresh from it. Call
// it between ticks, or from a system that has the whole world.
func (w *World) Reseed(seed uint64) {
	w.seed = seed
	for _, s := range w.streams {
		s.rand = w.streamStart(s.name)
	}
}

// streamStart returns the first state of the stream of a name.
func (w *World) streamStart(name string) geom.Rand {
	var key schema.Digest
	key.AddString(name)
	seed := geom.NewRand(w.seed)
	return seed.Fork(uint64(key))
}

func (w *World) stream(name string) *stream {
	if i, ok := findByName(w.streams, name); ok {
		return w.streams[i]
	}
	s := &stream{name, w.streamStart(name)}
	w.streams = insertByName(w.streams, s)
	return s
}
