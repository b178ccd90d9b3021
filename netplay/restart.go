package netplay

import "github.com/shoal/shoal/internal/wire"

// startError is why a client cannot start from its server's seed.
type startError struct{ error }

func (e startError) Unwrap() error { return e.error }

// restartForSeed makes a replicated client that a menu has started begin as any other does: from
// the seed in a message, which it leaves unread.
func (c *client) restartForSeed(message wire.Reader) error {
	seed := message.Uint()
	if c.seeded || !c.begun || c.rollback != nil || message.End() != nil {
		return nil //nolint:nilerr // readSeed reports a malformed message
	}
	if err := c.app.Restart(seed); err != nil {
		return startError{err}
	}
	c.noteStart()
	c.seeded = true
	return nil
}

// noteStart notes whether what the game has made as it started depends on its seed.
func (m *match) noteStart() {
	m.startSeed = m.world.Seed()
	m.startWasRandom = hasDrawn(m.world)
}
