package netplay

import (
	"log/slog"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

// pauseEvery is how often an end that is not ticking says that it is still there.
const pauseEvery = time.Second

// keepAlive is the per-frame system that keeps connections open while no tick runs.
// It calls idle on each such frame, with notify set once every pauseEvery. It also
// holds the speed at 1, since the other end goes by its own clock.
func (m *match) keepAlive(s *app.Setup) func() {
	pace, frame := ecs.ResourceOf[app.Pace](s), ecs.ReadResource[app.FrameClock](s)
	ecs.ResourceOf[Session](s) // declares the write that idle makes
	var wait time.Duration
	warned := false
	return func() {
		if m.session.Role == Alone {
			return
		}
		if pace.Speed != 1 && !warned {
			m.log().Warn("the speed cannot change in a match", "speed", pace.Speed)
			warned = true
		}
		pace.Speed = 1
		if frame.Ticks > 0 || !pace.Paused && !pace.Hold {
			wait = 0
			return
		}
		notify := wait <= 0
		wait -= frame.Delta
		if notify {
			wait = pauseEvery
		}
		if m.server != nil {
			m.server.idle(notify)
		} else {
			m.client.idle(notify)
		}
	}
}

// log returns that of the server or the client.
func (m *match) log() *slog.Logger {
	if m.server != nil {
		return m.server.Log
	}
	return m.client.Log
}

// idle also seats the clients that arrive during a pause, so that they wait with the rest.
func (s *server) idle(notify bool) {
	if s.isOpen() {
		s.kickPlayers()
		s.admitClients()
	}
	for p := range s.peers() {
		flushLink(p.conn)
		if notify {
			p.window.toldOfPause = true
			_ = p.write([]byte{pauseMessage}) // the next read meets the fault too
		}
	}
}

func (c *client) idle(notify bool) {
	flushLink(c.conn)
	c.pinger.spoiled = true
	if notify && c.session.Connected {
		c.flushInputs()
		c.write([]byte{pauseMessage})
	}
}
