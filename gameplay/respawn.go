package gameplay

import (
	"cmp"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/motion"
)

// Respawn is the component that brings an entity with [Health] back, at rest and
// with full health, some time after it dies. It stays where it is until then.
type Respawn struct {
	// At is where it comes back: move it at a checkpoint. If it is zero, the plugin
	// sets it to where the entity is.
	At geom.Vec2
	// Delay is how long it stays dead, and Grace how long it is then invulnerable.
	Delay, Grace float32
	// Lives is how many it has, this one included; the last death is final. Each
	// respawn takes one. Zero is no limit.
	Lives int
}

func (r *Respawn) again() bool { return r.Lives != 1 }

// Respawned is the event for an entity that [Respawn] has brought back.
type Respawned struct{ Entity ecs.Entity }

type revivable struct {
	Entity   ecs.Entity
	Health   *Health
	Respawn  *Respawn
	Position *motion.Position `ecs:"optional"`
	Velocity *motion.Velocity `ecs:"optional"`
}

func respawn(s *app.Setup) func() {
	all, step := ecs.NodesOf[revivable](s), stepOf(s)
	respawned, teleported := ecs.SenderOf[Respawned](s), ecs.SenderOf[motion.Teleported](s)
	return func() {
		for n := range all.All() {
			h, r := n.Health, n.Respawn
			if n.Position != nil {
				r.At = cmp.Or(r.At, geom.Vec2(*n.Position))
			}
			if !h.Dead || !r.again() || h.deadFor < max(ticks.In(r.Delay, step), 1) {
				continue
			}
			h.Current, h.Invulnerable, h.Dead, h.deadFor = h.Max, r.Grace, false, 0
			r.Lives = max(r.Lives-1, 0)
			if n.Position != nil {
				*n.Position = motion.Position(r.At)
				teleported.Send(motion.Teleported{Entity: n.Entity})
			}
			if n.Velocity != nil {
				*n.Velocity = motion.Velocity{}
			}
			respawned.Send(Respawned{n.Entity})
		}
	}
}
