package netplay

import (
	"time"

	"github.com/shoal/shoal/internal/wire"
)

const (
	pingEvery    = time.Second
	maxRoundTrip = time.Minute // that a client may claim
)

// pinger measures a client's round trip, with one ping on its way at a time. Times are values
// of client.now.
type pinger struct {
	sentAt  int
	waiting bool
	spoiled bool // an end has paused since, and so has not been reading
}

// ping sends a ping if one is due. It tells the server the last round trip.
func (c *client) ping() {
	if c.pinger.waiting || !c.isPlaying() || c.now-c.pinger.sentAt < c.ticks(pingEvery) && c.session.RoundTrip > 0 {
		return
	}
	c.pinger = pinger{sentAt: c.now, waiting: true}
	c.out = append(c.out[:0], pingMessage)
	c.out.Len(int(min(c.session.RoundTrip, maxRoundTrip).Milliseconds()))
	c.write(c.out)
}

// readPong takes the answer, and evens the round trip out over the last few.
func (c *client) readPong(r *wire.Reader) error {
	r.Check(c.pinger.waiting)
	c.pinger.waiting = false
	took := time.Duration(max(c.now-c.pinger.sentAt, 1)) * time.Second / time.Duration(c.app.TickRate())
	switch {
	case c.pinger.spoiled:
	case c.session.RoundTrip == 0:
		c.session.RoundTrip = took
	default:
		c.session.RoundTrip += (took - c.session.RoundTrip) / 2
	}
	return r.End()
}

func (p *peer) readPing(r *wire.Reader) error {
	p.roundTrip = time.Duration(r.Below(int(maxRoundTrip.Milliseconds())+1)) * time.Millisecond
	if r.End() == nil {
		p.out = append(p.out[:0], pingMessage)
		_ = p.write(p.out) // the next read meets the fault too
	}
	return r.Err
}
