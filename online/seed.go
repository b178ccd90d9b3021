package online

import "github.com/shoal/shoal/ecs"

// seeds is the resource that keeps the seed which a server started from, once its world
// has a secret one.
type seeds struct {
	Level  uint64
	Hidden bool
}

// StableName keeps the name clear of a game's own.
func (seeds) StableName() string { return "online.seeds" }

// Seeds tells apart a server's two seeds. Clients are told the level seed, from which every
// machine makes the same start and the same scenes. Ticks draw from a secret one.
type Seeds struct {
	world *ecs.World
	state *seeds
}

// SeedsOf returns a world's seeds. Use it between ticks, or from an exclusive system.
func SeedsOf(w *ecs.World) Seeds { return Seeds{w, ecs.ResourceOf[seeds](w)} }

// Level returns the seed that all the machines of a match share.
func (s Seeds) Level() uint64 {
	if s.state.Hidden {
		return s.state.Level
	}
	return s.world.Seed()
}

// Hidden reports whether the world's seed is a secret.
func (s Seeds) Hidden() bool { return s.state.Hidden }

// Hide reseeds the world with a secret. The level seed stays as it is.
func (s Seeds) Hide(secret uint64) {
	*s.state = seeds{Level: s.Level(), Hidden: true}
	s.world.Reseed(secret)
}
