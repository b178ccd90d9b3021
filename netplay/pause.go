package netplay

import (
	"log/slog"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

const keepAliveSystem = "netplay.pause"

// pauseEvery is how often an end that is not ticking says that it is still there.
const pauseEvery = time.Second

// keepAlive makes the per-frame system that keeps connections open while no tick runs.
// It calls idle on each such frame, with notify set once every pauseEvery. It also
// holds the speed at 1, since the other end goes by its own clock.
func keepAlive(log *slog.Logger, idle func(notify bool)) app.System {
	return func(s *app.Setup) func() {
		pace, frame := ecs.ResourceOf[app.Pace](s), ecs.ReadResource[app.FrameClock](s)
		ecs.ResourceOf[Session](s) // declares the write that idle makes
		var wait time.Duration
		warned := false
		return func() {
			if pace.Speed != 1 && !warned {
				log.Warn("the speed cannot change in a match", "speed", pace.Speed)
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
			idle(notify)
		}
	}
}

// idle also seats the clients that arrive during a pause, so that they wait with the rest.
func (s *server) idle(notify bool) {
	if s.cache != nil {
		s.admitClients()
	}
	for _, seat := range s.seats {
		p := seat.peer
		if p == nil {
			continue
		}
		flushLink(p.conn)
		if notify {
			p.window.toldOfPause = true
			_ = p.write([]byte{pauseMessage}) // the next read meets the fault too
		}
	}
}

func (c *client) idle(notify bool) {
	flushLink(c.conn)
	if notify && c.session.Connected {
		c.write([]byte{pauseMessage})
	}
}
