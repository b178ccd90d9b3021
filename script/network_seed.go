package script

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

// seedSystem runs before "start". A client has loaded its scripts before it knew the
// server's seed, so if their top level drew random numbers, it loads them again.
func (h *host) seedSystem(s *app.Setup) func() {
	s.World()
	return func() {
		if !h.takeSeed() {
			return
		}
		p, err := h.load()
		if err == nil {
			err = cmp.Or(p.rehearse()...)
		}
		if err == nil {
			err = h.adopt(p)
		}
		s.Fail(h.absorb(err))
	}
}

// takeSeed has the top level draw from the world's seed, and reports whether it must run again.
func (h *host) takeSeed() bool {
	n := h.network
	h.topLevelDrew = h.topLevelDrew || !h.started && h.fault == nil && h.program.rand != h.loadRand
	if n.seed == h.world.Seed() {
		return false
	}
	n.seed = h.world.Seed()
	h.loadRand = ecs.RandOf(h.world).Fork(1)
	return h.topLevelDrew
}

// reseed is seedSystem for a game that starts again, as when a menu joins a server.
func (h *host) reseed() error {
	if !h.takeSeed() {
		return nil
	}
	h.files.seed = h.world.Seed()
	return h.reload()
}

// useSceneRand makes math.random draw the numbers that package scene gives to an Enter,
// which in a match are the same on every machine. It returns the function that ends this.
func (h *host) useSceneRand() (restore func()) {
	before := h.tickRand
	if h.network != nil {
		h.tickRand = ecs.RandOf(h.world)
	}
	return func() { h.tickRand = before }
}
