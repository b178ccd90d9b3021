package netplay

import (
	"errors"
	"slices"
	"time"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
)

var errOtherSeed = errors.New("the server now has another seed than the one that this game was set up from: start it again")

// awaitSeed holds a client back until it has the server's seed, so that what both ends
// make from random numbers at the start is the same. The client asks on the connection
// that it then joins on, and takes a seat only once it has started.
func (c *client) awaitSeed(elapsed time.Duration) (bool, error) {
	c.waited += elapsed
	c.now = 1 + c.ticks(c.waited)
	if c.failure == nil {
		c.redial()
		if err := c.readAll(); err != nil {
			c.handleLoss(err)
		}
	}
	return c.seeded, c.failure
}

// readSeed takes the server's answer. It comes on every connection, before the hello.
func (c *client) readSeed(r *wire.Reader) error {
	seed := r.Uint()
	if err := r.End(); err != nil {
		return err
	}
	if c.seeded && c.startWasRandom && seed != c.world.Seed() {
		return errOtherSeed
	}
	if !c.seeded {
		c.world.Reseed(seed)
	}
	c.seeded = true
	c.mayGreet = true
	return nil
}

// hasDrawn reports whether any of a world's random numbers have been used.
func hasDrawn(w *ecs.World) bool {
	return slices.ContainsFunc(w.AppendHashParts(nil), func(p ecs.HashPart) bool { return p.Kind == "random" })
}
