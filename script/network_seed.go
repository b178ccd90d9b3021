package script

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay"
)

// seedSystem runs before "start". A client has loaded its scripts before it knew the
// server's seed, so if their top level drew random numbers, it loads them again.
func (h *host) seedSystem(s *app.Setup) func() {
	w := s.World()
	return func() {
		if h.network.session.Role != netplay.Client || h.network.seed == w.Seed() {
			return
		}
		drew := h.fault == nil && h.program.rand != h.loadRand
		h.loadRand = ecs.RandOf(w).Fork(1)
		if !drew {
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

// useSceneRand makes math.random draw the numbers that package scene gives to an Enter,
// which in a match are the same on every machine. It returns the function that ends this.
func (h *host) useSceneRand() (restore func()) {
	before := h.tickRand
	if h.network != nil {
		h.tickRand = ecs.RandOf(h.world)
	}
	return func() { h.tickRand = before }
}
