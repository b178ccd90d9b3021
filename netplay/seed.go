package netplay

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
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
	switch {
	case !c.begun:
		c.world.Reseed(seed)
		if c.defaults.OnSeed != nil {
			c.defaults.OnSeed(seed)
		}
	case c.rollback != nil: // the server's snapshot replaces all that was made
	case c.startWasRandom && seed != c.startSeed:
		return errOtherSeed
	}
	c.seeded = true
	c.mayGreet = true
	return nil
}

// hasDrawn reports whether any of a world's random numbers have been used.
func hasDrawn(w *ecs.World) bool {
	return slices.ContainsFunc(w.AppendHashParts(nil), func(p ecs.HashPart) bool { return p.Kind == "random" })
}

// secret is the command that gives a server's world a seed which no client is told. It is
// part of a tick's input, so a recording plays back with the same numbers.
// It also brings the match's properties, and may bring only those.
type secret struct {
	Seed       uint64
	KeepsSeed  bool       `json:",omitempty"`
	Properties []Property `json:",omitempty"`
}

func (secret) StableName() string { return "netplay.secret" }

// supplySecret adds a secret to the input of a world that has none: in the first tick, and
// after the load of a game that was played alone. A rollback match can keep no secret.
func (s *server) supplySecret(in *input.Tick) {
	given := secret{KeepsSeed: s.relay != nil || s.seeds.Hidden(), Properties: s.Properties}
	switch {
	case given.KeepsSeed && slices.Equal(s.Properties, s.roster.Properties):
		return
	case given.KeepsSeed:
	case s.Repeatable:
		given.Seed = ^s.world.Seed()
	default:
		var random [8]byte
		_, _ = rand.Read(random[:]) // it never fails
		given.Seed = binary.LittleEndian.Uint64(random[:])
	}
	data, _ := json.Marshal(given) // numbers and strings cannot fail
	resizePlayers(in, len(in.Players), max(len(in.Players), 1))
	first := &in.Players[0]
	first.Commands = append(first.Commands, input.Command{Type: secret{}.StableName(), JSON: string(data)})
}

func hasSecret(s *app.Setup) func() bool {
	state := ecs.ReadResource[input.State](s)
	isSecret := func(c input.Command) bool { return c.Type == secret{}.StableName() }
	return func() bool {
		return len(state.Now.Players) > 0 && slices.ContainsFunc(state.Now.Players[0].Commands, isSecret)
	}
}

func (m *match) hideSeed(s *app.Setup) func() {
	s.World() // it restarts the numbers of every system
	secrets := input.CommandsOf[secret](s)
	return func() {
		for _, given := range secrets.All() {
			if !given.KeepsSeed {
				m.seeds.Hide(given.Seed)
			}
			m.roster.Properties = slices.Clone(given.Properties)
		}
	}
}
